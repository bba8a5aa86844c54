"""Tells cardref's own outputs from other people's files, by what is in them."""

import csv
import json
import re
import zipfile
from contextlib import suppress
from pathlib import Path

from cardref.messages.errors import InputError
from cardref.referee.head import FIRST_LINE
from cardref.storage.home import games_folder
from cardref.storage.problems import ABOUT, RECORD
from cardref.storage.records import load_record
from cardref.storage.scratch import CLIP
from cardref.umpire.changes import with_results_logged

SHEET_COLUMNS = ("game", "t", "type", "seat", "player", "card", "onto", "verdict", "rule")
_TRACE_FIELDS = frozenset({"t", "decided", "step", "probability"})
_REPORT_HEAD = re.compile(
    rb"\s*<!doctype html>\s+<html lang=\"en\">\s+(<meta [^>]*>\s+){3}"
    rb"<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; [^>]*>\s+"
    rb"<title>[^<]* \xc2\xb7 cardref</title>"
)
_FIRST_BYTES = 4096


def is_own_record(path: Path) -> bool:
    """One that a camera wrote and nobody has added to. A saved game is no output."""
    with suppress(InputError):
        record, lines = load_record(path), path.read_text("utf-8", "replace").splitlines()
        is_bare = not any("#" in line for line in lines if '"' not in line)
        is_changed = any(
            each.edits or each.overruled for each in with_results_logged(record).actions
        )
        is_saved = "date" in record.details and path.resolve().parent == games_folder().resolve()
        is_ours = FIRST_LINE.fullmatch(lines[0]) and not record.exact and not record.cut_short
        return bool(is_ours and is_bare and not is_changed and not is_saved)
    return False


def is_own_report(path: Path) -> bool:
    with path.open("rb") as file:
        return _REPORT_HEAD.match(file.read(_FIRST_BYTES)) is not None


def is_own_sheet(path: Path) -> bool:
    """One with no column or row of anybody's own."""
    with suppress(ValueError, csv.Error), path.open(encoding="utf-8-sig", newline="") as file:
        rows = csv.reader(file)
        return tuple(next(rows, ())) == SHEET_COLUMNS and all(
            len(row) == len(SHEET_COLUMNS) and row[0].isdecimal() for row in rows
        )
    return False


def is_own_trace(path: Path) -> bool:
    with suppress(ValueError, TypeError, RecursionError), path.open("rb") as file:
        return all(_TRACE_FIELDS.issubset(json.loads(line)) for line in file)
    return False


def is_own_problem(path: Path) -> bool:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return set(archive.namelist()) == {ABOUT, CLIP, RECORD}
    return False
