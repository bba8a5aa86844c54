"""The events as CSV."""

import csv
import io
from collections.abc import Sequence

from cardref.events import event_json
from cardref.referee import Record, Seat
from cardref.storage.outputs import SHEET_COLUMNS


def events_csv(records: Sequence[Record]) -> bytes:
    """With a byte-order mark, without which Excel garbles accents."""
    text = io.StringIO()
    writer = csv.DictWriter(text, SHEET_COLUMNS, extrasaction="ignore")
    writer.writeheader()
    for number, record in enumerate(records, 1):
        for event in (event for events in record.judged() for event in events):
            row = event_json(event, event.t)
            name = record.players[Seat(str(row["seat"]))] if row.get("seat") else ""
            writer.writerow({"game": number, "player": _as_text(name), **row})
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _as_text(name: str) -> str:
    """A spreadsheet would take `=A1`, `007`, `May 4` or `true` for a formula or a value."""
    is_plain = name[:1].isalpha() and not any(map(str.isdigit, name))
    return name if not name or (is_plain and name.lower() not in {"true", "false"}) else f"'{name}"
