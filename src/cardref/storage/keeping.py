"""Writes game records. A game has one writer at a time, who reads it only after locking it."""

import os
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from weakref import WeakKeyDictionary

from cardref.errors import blamed_on, readable, writing
from cardref.referee import Record, parse_record
from cardref.referee.corrections import with_results_logged
from cardref.referee.reading import record_text
from cardref.referee.scoresheet import Scoresheet
from cardref.storage.files import claimed, replacing, write_to_disk
from cardref.storage.locks import InUseError, Lock
from cardref.storage.records import Stamp, stamp_of
from cardref.storage.wording import Wording


class RecordFile:
    """A record's file, which nobody else writes until it is closed."""

    def __init__(self, path: Path, lock: Lock, text_of: Callable[[Record], str] = str) -> None:
        self.path, self._lock, self._text_of = path, lock, text_of
        self._held: bytes | None = path.read_bytes()
        """None while a write may have failed part-way."""
        self._text = ""
        """What was last written to it."""
        self._stamp_at_close: Stamp | None = None

    @classmethod
    def open(cls, path: Path) -> tuple["RecordFile", Record]:
        """Raises InputError if it is in use, or cannot be read."""
        with ExitStack() as on_failure, blamed_on(path):
            lock = on_failure.enter_context(Lock(path))
            with readable(path).open("rb") as stored:
                record = parse_record(text := record_text(stored))
            file = cls(path, lock, Wording(text, record).text_of)
            on_failure.pop_all()
        return file, with_results_logged(record)

    @classmethod
    def create(cls, wanted: Path, spent: Collection[Path], record: Record) -> "RecordFile":
        """Under another name, if that one is not free. Raises OSError, and leaves nothing."""
        with ExitStack() as on_failure:
            path = claimed(wanted, spent)
            on_failure.callback(path.unlink)
            file = cls(path, on_failure.enter_context(Lock(path, wait=1)))
            file.write(record)
            on_failure.pop_all()
        return file

    @property
    def was_edited(self) -> bool:
        """By a program that takes no lock, such as a text editor."""
        return self.path.exists() and self._held not in {None, self.path.read_bytes()}

    def write(self, record: Record) -> None:
        """Raises OSError if the disk refuses it. What was there stays readable."""
        text, written = self._text_of(record), self._text
        self._held, self._text = None, ""
        if written and text.startswith(written) and self.path.exists():
            write_to_disk(self.path, text[len(written) :].encode(), "ab")
        else:
            with replacing(self.path) as unfinished:
                write_to_disk(unfinished, text.encode())
        self._held, self._text = self.path.read_bytes(), text

    def close(self) -> None:
        self._stamp_at_close = stamp_of(self.path)
        self._lock.release()

    def reopen(self) -> bool:
        """Takes it again, unless somebody else has taken it or changed it since it was closed."""
        with suppress(InUseError), ExitStack() as unless_unchanged:
            self._lock = unless_unchanged.enter_context(Lock(self.path))
            if stamp_of(self.path) == self._stamp_at_close:
                unless_unchanged.pop_all()
                return True
        return False


@contextmanager
def amending(path: Path) -> Iterator[Scoresheet]:
    """A saved game that is not in play. What the block changes in it is saved."""
    file, record = RecordFile.open(path)
    with closing(file), writing(path):
        sheet, played = Scoresheet(record, saved_as=path), path.stat()
        version = sheet.version
        yield sheet
        if sheet.version != version:
            file.write(sheet.record)
            os.utime(path, ns=(played.st_atime_ns, played.st_mtime_ns))  # it is no later a game


class RecordKeeper:
    """Writes each game as it is played. What the disk refuses is kept, and tried again."""

    def __init__(self, first_path: Path) -> None:
        self.first_path = first_path
        self.paths: list[Path] = []
        self._spent: set[Path] = set()
        """No name is used again, even if its game is deleted, since later games may name it."""
        self._files: dict[Scoresheet, RecordFile] = {}
        self._versions: dict[Scoresheet, tuple[int, int] | None] = {}
        """Of each game that is kept, the one that is on the disk."""
        self._closed = WeakKeyDictionary[Scoresheet, tuple[RecordFile, tuple[int, int] | None]]()
        """A game may come back, as one reading of a table overtakes another."""

    @property
    def unsaved(self) -> list[Record]:
        return [sheet.stored for sheet, saved in self._versions.items() if sheet.version != saved]

    def take_up(
        self, path: Path, resume: Callable[[Record], Scoresheet | None]
    ) -> Scoresheet | None:
        """Goes on with a saved game in its own file, if `resume` makes a match of it.

        Raises InputError if it is in use, or cannot be read.
        """
        file, record = RecordFile.open(path)
        with ExitStack() as unless_resumed, blamed_on(path):
            unless_resumed.callback(file.close)
            if resumed := resume(record):
                resumed.saved_as = path
                self._files[resumed], self._versions[resumed] = file, resumed.version
                unless_resumed.pop_all()
        return resumed

    def keep(self, *current: Scoresheet | None) -> bool:
        """Writes these, and lets go of all others. Returns whether everything is on the disk."""
        for sheet in current:
            if sheet and sheet.record.actions and sheet not in self._versions:
                file, saved = self._closed.pop(sheet, (None, None))
                self._versions[sheet] = None
                if file and file.reopen():
                    self._files[sheet], self._versions[sheet] = file, saved
        try:
            for sheet, saved in list(self._versions.items()):
                if sheet.version != saved:
                    self._write(sheet)
                if sheet not in current:
                    self._let_go(sheet)
        except (OSError, InUseError):
            return False
        return True

    def discard(self, sheet: Scoresheet) -> None:
        """Deletes what it has written of a game that was never played."""
        if (file := self._files.get(sheet)) and not sheet.was_resumed:
            with suppress(OSError):
                if not file.was_edited:
                    file.path.unlink()
                    self.paths.remove(file.path)
            self._let_go(sheet)

    def close(self) -> None:
        for sheet in list(self._versions):
            self._let_go(sheet)

    def _write(self, sheet: Scoresheet) -> None:
        file = self._files.get(sheet)
        if file and not file.was_edited:
            file.write(sheet.stored)
        else:
            self._files[sheet] = RecordFile.create(self.first_path, self._spent, sheet.stored)
            if file:
                file.close()
        sheet.saved_as, self._versions[sheet] = self._files[sheet].path, sheet.version
        self._spent.add(sheet.saved_as)
        self.paths += [] if sheet.saved_as in self.paths else [sheet.saved_as]

    def _let_go(self, sheet: Scoresheet) -> None:
        saved = self._versions.pop(sheet)
        if file := self._files.pop(sheet, None):
            file.close()
            self._closed[sheet] = file, saved
