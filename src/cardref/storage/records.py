"""Game records on disk."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass
from mimetypes import guess_type
from pathlib import Path
from weakref import WeakKeyDictionary

from cardref.messages.errors import InputError, blamed_on, readable
from cardref.referee.actions import Action, Move
from cardref.referee.head import FIRST_LINE
from cardref.referee.notation import write_action
from cardref.referee.reading import read_record
from cardref.referee.record import VERSION, Record
from cardref.referee.text import decoded
from cardref.sources.recording import Recording
from cardref.storage.outputs import beside, claimed, write_lasting, write_whole
from cardref.umpire.match import Match

FEWEST_MOVES = 6
DATE = "%Y-%m-%d %H:%M"
"""As a record's head has it."""


def load_record(name: str | Path) -> Record:
    if (guess_type(name)[0] or "").startswith("video/"):
        raise InputError(name, "is a video, not a game record; `cardref replay` referees it")
    with blamed_on(name):
        return read_record(readable(name))


def append_action(path: Path, record: Record, action: Action) -> None:
    """Keeps the file's own words and comments. A line that was cut short becomes a comment."""
    with blamed_on(path):
        lines = decoded(path.read_bytes()).rstrip("\n").split("\n")
    if record.cut_short:
        lines[record.cut_short - 1] = f"# {lines[record.cut_short - 1]}"
    kept = (line for line in lines if not FIRST_LINE.fullmatch(line.strip()))
    text = "\n".join([f"cardref record {VERSION}", *kept, write_action(action), ""])
    played = path.stat()
    write_whole(path, text.encode())
    os.utime(path, (played.st_atime, played.st_mtime))  # it has not become the latest game


def video_of(record: Record, record_file: str | Path) -> Path | None:
    """The video that a record names, if it is still there."""
    return beside_record(record_file, record.details.get("video"))


def beside_record(record_file: str | Path, name: str | None) -> Path | None:
    video = Path(record_file).parent / name if name else None
    return video if video and os.path.isfile(video) else None  # noqa: PTH113 - takes any text


@contextmanager
def own_video(record: Record, path: Path | None, remarks: list[str]) -> Iterator[Recording | None]:
    """The video that a record names. One that cannot be played only adds to the `remarks`."""
    video = None
    try:
        if name := path and video_of(record, path):
            video = Recording([name])
    except InputError as error:
        remarks.append(f"There are no pictures, since the game's video cannot be used: {error}.")
    with closing(video) if video else nullcontext():
        yield video


@dataclass(frozen=True)
class Unfinished:
    """A camera's record of a game that has no result, or of one whose match has none."""

    record: Record
    path: Path

    @classmethod
    def of(cls, match: Match, path: Path | None) -> "Unfinished | None":
        record = match.stored
        best_of = record.rules.best_of
        if match.game.outcome:
            goes_on = best_of > 1 and not record.score(match.game).winners(best_of)
        else:
            goes_on = not is_abandoned(record)
        return cls(record, path) if path and goes_on and not record.exact else None


def is_abandoned(record: Record) -> bool:
    """Whether so little was played that it is no game, unless it has a result."""
    return sum(isinstance(action, Move) for action in record.actions) < FEWEST_MOVES


@dataclass
class _Kept:
    path: Path | None = None
    actions: int = 0
    amendments: int = 0
    version: int = 0
    """In the file's first line, which must change when a later line needs a newer format."""
    intact: bool = False
    """Whether the file is known to end with a whole line."""


class RecordKeeper:
    """Writes each game as it is played. What the disk refuses is kept, and tried again."""

    def __init__(self, first_path: Path) -> None:
        self._first_path = first_path
        self._kept: dict[Match, _Kept] = {}
        self._homes = WeakKeyDictionary[Match, Path]()
        self.paths: list[Path] = []

    @property
    def unsaved(self) -> list[Record]:
        return [match.stored for match, kept in self._kept.items() if _is_behind(match, kept)]

    def path_of(self, match: Match) -> Path | None:
        """It is known once the game has been written, and still after it is over."""
        return self._homes.get(match)

    def continue_in(self, path: Path, match: Match) -> None:
        """A game that is resumed goes on in its own file."""
        self._homes[match] = path

    def keep(self, current: Match | None) -> bool:
        """Returns whether everything is on the disk."""
        if current and current.record.actions:
            self._kept.setdefault(current, _Kept())
        try:
            for match, kept in list(self._kept.items()):
                if _is_behind(match, kept):
                    self._write(match, kept)
                if match is not current:
                    del self._kept[match]
        except OSError:
            return False
        return True

    def _write(self, match: Match, kept: _Kept) -> None:
        is_current = (kept.amendments, kept.version) == (match.amendments, match.record.version)
        can_append, kept.intact = kept.intact and is_current, False
        if kept.path and can_append and kept.path.exists():
            lines = (f"{write_action(action)}\n" for action in match.stored.actions[kept.actions :])
            write_lasting(kept.path, "a", "".join(lines))
        else:
            self._first_path.parent.mkdir(parents=True, exist_ok=True)
            path = self._write_anew(match)
            kept.path = self._homes[match] = path
            self.paths += [] if path in self.paths else [path]
        kept.actions, kept.amendments = match.version
        kept.version, kept.intact = match.record.version, True

    def _write_anew(self, match: Match) -> Path:
        """A new game takes its name only once it is whole, and never that of another."""
        partial = beside(self._homes.get(match, self._first_path))
        try:
            write_lasting(partial, "w", str(match.stored))
            return partial.replace(self._homes.get(match) or claimed(self._first_path))
        finally:
            partial.unlink(missing_ok=True)


def _is_behind(match: Match, kept: _Kept) -> bool:
    return (kept.actions, kept.amendments) != match.version
