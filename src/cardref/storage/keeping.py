"""Writes game records. A game has one writer at a time, who reads it only after locking it."""

import os
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from weakref import WeakKeyDictionary

from cardref.messages.errors import blamed_on
from cardref.referee.reading import parse_record
from cardref.referee.record import Record
from cardref.referee.text import decoded
from cardref.storage.locks import InUseError, Lock
from cardref.storage.outputs import claimed, replacing, write_lasting
from cardref.storage.records import Stamp, load_record, stamp_of
from cardref.storage.wording import Wording
from cardref.umpire.changes import with_results_logged
from cardref.umpire.match import Match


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
            load_record(path)  # which refuses what is too large, or is no record
            text = decoded(path.read_bytes())
            record = parse_record(text)
            file = cls(path, lock, Wording(text, record).text_of)
            on_failure.pop_all()
        return file, with_results_logged(record)

    @classmethod
    def create(cls, wanted: Path, spent: Collection[Path], record: Record) -> "RecordFile":
        """Under another name, if that one is not free. Raises OSError, and leaves nothing."""
        wanted.parent.mkdir(parents=True, exist_ok=True)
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
            write_lasting(self.path, "a", text[len(written) :])
        else:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(self.path) as partial:
                write_lasting(partial, "w", text)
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
def amending(path: Path) -> Iterator[Match]:
    """A saved game that is not in play. What the block changes in it is saved."""
    file, record = RecordFile.open(path)
    with closing(file), blamed_on(path, "written"):
        match, played = Match(record, saved_as=path), path.stat()
        version = match.version
        yield match
        if match.version != version:
            file.write(match.record)
            os.utime(path, ns=(played.st_atime_ns, played.st_mtime_ns))  # it is no later a game


class RecordKeeper:
    """Writes each game as it is played. What the disk refuses is kept, and tried again."""

    def __init__(self, first_path: Path) -> None:
        self.first_path = first_path
        self.paths: list[Path] = []
        self._spent: set[Path] = set()
        """No name is used again, even if its game is deleted, since later games may name it."""
        self._files: dict[Match, RecordFile] = {}
        self._versions: dict[Match, tuple[int, int] | None] = {}
        """Of each game that is kept, the one that is on the disk."""
        self._closed = WeakKeyDictionary[Match, tuple[RecordFile, tuple[int, int] | None]]()
        """A game may come back, as one reading of a table overtakes another."""

    @property
    def unsaved(self) -> list[Record]:
        return [match.stored for match, saved in self._versions.items() if match.version != saved]

    def take_up(self, path: Path, resume: Callable[[Record], Match | None]) -> Match | None:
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

    def keep(self, *current: Match | None) -> bool:
        """Writes these, and lets go of all others. Returns whether everything is on the disk."""
        for match in current:
            if match and match.record.actions and match not in self._versions:
                file, saved = self._closed.pop(match, (None, None))
                self._versions[match] = None
                if file and file.reopen():
                    self._files[match], self._versions[match] = file, saved
        try:
            for match, saved in list(self._versions.items()):
                if match.version != saved:
                    self._write(match)
                if match not in current:
                    self._let_go(match)
        except (OSError, InUseError):
            return False
        return True

    def discard(self, match: Match) -> None:
        """Deletes what it has written of a game that was never played."""
        if (file := self._files.get(match)) and not match.was_resumed:
            with suppress(OSError):
                if not file.was_edited:
                    file.path.unlink()
                    self.paths.remove(file.path)
            self._let_go(match)

    def close(self) -> None:
        for match in list(self._versions):
            self._let_go(match)

    def _write(self, match: Match) -> None:
        file = self._files.get(match)
        if file and not file.was_edited:
            file.write(match.stored)
        else:
            self._files[match] = RecordFile.create(self.first_path, self._spent, match.stored)
            if file:
                file.close()
        match.saved_as, self._versions[match] = self._files[match].path, match.version
        self._spent.add(match.saved_as)
        self.paths += [] if match.saved_as in self.paths else [match.saved_as]

    def _let_go(self, match: Match) -> None:
        saved = self._versions.pop(match)
        if file := self._files.pop(match, None):
            file.close()
            self._closed[match] = file, saved
