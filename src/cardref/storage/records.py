"""Reads game records from the disk, and finds the files that they name."""

import os
import time
from contextlib import suppress
from mimetypes import guess_type
from pathlib import Path
from typing import NamedTuple

from cardref.catalogue import tr
from cardref.errors import InputError, blamed_on, readable
from cardref.referee import Record, read_record
from cardref.referee.actions import Move
from cardref.referee.corrections import with_results_logged
from cardref.referee.scoresheet import Scoresheet
from cardref.sources.video import Recording

FEWEST_MOVES = 6
DATE = "%Y-%m-%d %H:%M"
"""As a record's head has it."""


def load_record(name: str | Path) -> Record:
    if (guess_type(name)[0] or "").startswith("video/"):
        raise InputError(name, tr("record.is_a_video"))
    with blamed_on(name):
        return read_record(readable(name))


def video_of(record: Record, record_file: str | Path) -> Path | None:
    """The video that a record names, if it is still there."""
    return beside_record(record_file, record.details.get("video"))


def beside_record(record_file: str | Path, name: str | None) -> Path | None:
    path = Path(record_file).parent / name if name else None
    return path if path and os.path.isfile(path) else None  # noqa: PTH113 - takes any text


def as_seen_from(folder: Path, path: Path) -> str:
    """How a record in this folder names a file."""
    try:
        return os.path.relpath(path.resolve(), folder.resolve())
    except ValueError:  # on another drive
        return str(path.resolve())


def own_video(record: Record, path: Path | None) -> tuple[Recording | None, list[str]]:
    """The video that a record names, or else a remark on why it cannot be played."""
    try:
        return Recording([name]) if (name := path and video_of(record, path)) else None, []
    except InputError as error:
        return None, [tr("report.no_pictures", error=error)]


def cut_short_notes(name: object, line: int | None) -> list[str]:
    return [tr("record.cut_short", file=name, line=line)] if line else []


class Stamp(NamedTuple):
    """Changes whenever a file does."""

    inode: int
    size: int
    written_ns: int
    changed_ns: int


def stamp_of(path: Path) -> Stamp | None:
    with suppress(OSError, ValueError):
        status = path.stat()
        return Stamp(status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return None


class SavedRecord:
    """A saved game as its file has it now. It is read again only when that has changed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._stamp: Stamp | None = None
        self._sheet: Scoresheet | None = None

    @property
    def sheet(self) -> Scoresheet | None:
        """None if it has been deleted or damaged."""
        if (stamp := stamp_of(self.path)) != self._stamp:
            self._stamp, self._sheet = stamp, None
            with suppress(InputError), blamed_on(self.path):
                record = with_results_logged(load_record(self.path))
                self._sheet = Scoresheet(record, saved_as=self.path)
        return self._sheet

    @property
    def age(self) -> float:
        """The seconds since it was last played."""
        return time.time() - (self._stamp.written_ns / 1e9 if self._stamp else 0)


def can_go_on(sheet: Scoresheet) -> bool:
    """Whether it is a camera's record of a game with no result, or of one whose match has none."""
    record, best_of = sheet.record, sheet.record.rules.best_of
    if sheet.game.outcome:
        goes_on = best_of > 1 and not record.score(sheet.game).winners(best_of)
    else:
        goes_on = not is_abandoned(record) or any(record.score().wins.values())
    return goes_on and not record.exact


def is_abandoned(record: Record) -> bool:
    """Whether so little was played that it is no game, unless it has a result."""
    return sum(isinstance(action, Move) for action in record.actions) < FEWEST_MOVES
