"""Reads a game record, as people save and type them."""

import re
from os import PathLike
from pathlib import Path
from typing import BinaryIO

from cardref.catalogue import tr
from cardref.referee.actions import Action, Move
from cardref.referee.changes import as_logged
from cardref.referee.errors import RecordError, RefereeError
from cardref.referee.head import Head, words_for
from cardref.referee.notation import NOTHING, ActionReader
from cardref.referee.notes import is_number
from cardref.referee.record import Record
from cardref.referee.text import composed, decoded, name_key

MOST_MEGABYTES, MOST_ACTIONS, MOST_WORDS = 32, 1_500_000, 200
UNTIMED_STEP = 2.0
"""Seconds between lines that have no time: too long for a race."""
_CLOCK = re.compile(r"(?:(?:(\d{1,3}):)?(\d{1,4}):)?(\d{1,7}(?:[.,]\d{1,9})?)s?")
_DECIMAL_COMMA = re.compile(r"^(\s*[\d:]+),(?=\d+\s)")
_SPACED_NUMBER = re.compile(
    r"\s(?:(?<=\bcentre\s)|(?<=\bcenter\s)|(?<=\brow\s)|(?<=\bside\s))\s*(?=\d)"
)
_EMPTY_DEAL = re.compile(r"^( *\d+\.\d\d  \S+ deals )(?=\n)", re.MULTILINE)
"""As versions 1 and 2 have the deal of a player with no cards."""
_DECORATION = str.maketrans("\u2013\u2014\u2011,;", "---  ", "\ufe0e\ufe0f\u200b\ufeff")


def read_record(path: str | PathLike[str]) -> Record:
    """Raises OSError if the file cannot be opened, and RecordError if it is no record."""
    with Path(path).open("rb") as file:
        return parse_record(record_text(file))


def record_text(file: BinaryIO) -> str:
    if len(data := file.read(MOST_MEGABYTES * 10**6 + 1)) > MOST_MEGABYTES * 10**6:
        raise RecordError(tr("record.too_large", most=MOST_MEGABYTES))
    return decoded(data)


def parse_record(text: str) -> Record:
    if "\0" in text:
        raise RecordError(tr("record.no_text"))
    lines = _EMPTY_DEAL.sub(rf"\1{NOTHING}", text).split("\n")
    head = Head()
    start = next((n for n, line in enumerate(lines) if not head.takes(line, n + 1)), len(lines))
    record = head.record()
    players = words_for(record.players)
    reader = ActionReader({name_key(_plain(w)): seat for w, seat in players.items()} | players)
    t = -UNTIMED_STEP
    for number, line in enumerate(lines[start:], start + 1):
        try:
            actions = _actions(reader, line, t, record)
        except RefereeError as error:
            if number < len(lines):
                raise RecordError(str(error), number) from None
            record.cut_short = number
            break
        for action in actions:
            t = action.t
            record.actions.append(action)
            record.lines.append(number)
        if len(record.actions) > MOST_ACTIONS:
            raise RecordError(tr("record.most_actions", most=MOST_ACTIONS), number)
    _drop_unfinished(record, len(lines))
    return record


def _drop_unfinished(record: Record, last_line: int) -> None:
    """A camera ends each line. One that it did not end may have lost its `unsure`."""
    if not record.exact and record.lines[-1:] == [last_line]:
        last = record.actions[-1]
        if isinstance(last, Move) and last.odds is None:
            record.cut_short = record.lines.pop()
            record.actions.pop()


def _actions(reader: ActionReader, line: str, last_t: float, record: Record) -> list[Action]:
    if not (line := line.partition("#")[0]).strip():
        return []
    t, words, notes = _parts(_plain(line))
    actions = [
        as_logged(reader.read(last_t + number * UNTIMED_STEP if t is None else t, statement, notes))
        for number, statement in enumerate(reader.statements(words), 1)
    ]
    record.timed &= t is not None
    return actions


def _plain(text: str) -> str:
    """In lower case, and without the punctuation and the spaces that people add."""
    text = _DECIMAL_COMMA.sub(r"\1.", composed(text.casefold()))
    return _SPACED_NUMBER.sub("", text.translate(_DECORATION)).rstrip(" .")


def _parts(line: str) -> tuple[float | None, list[str], list[str]]:
    """A line's time, its words and its notes."""
    statement, bracket, notes = line.partition("(")
    if bracket and not notes.rstrip().endswith(")"):
        raise RefereeError(tr("record.open_bracket"))
    words = statement.split()
    t = _time_in(words[0]) if words else None
    if t is not None:
        del words[0]
    if not words:
        raise RefereeError(tr("record.empty_line"))
    if len(words) > MOST_WORDS:
        raise RefereeError(tr("record.most_words", most=MOST_WORDS))
    return t, words, notes.rstrip()[:-1].split()


def _time_in(word: str) -> float | None:
    """A camera may date a card to just before its first frame."""
    return float(word) if is_number(word) else seconds_in(word)


def seconds_in(word: str) -> float | None:
    if len(word) < 12 and word.replace(".", "", 1).isdecimal():
        return float(word)
    if clock := _CLOCK.fullmatch(word):
        hours, minutes, seconds = (float(part.replace(",", ".")) for part in clock.groups("0"))
        return 3600 * hours + 60 * minutes + seconds
    return None
