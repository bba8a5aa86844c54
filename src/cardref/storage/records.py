"""Game records on disk."""

import os
from dataclasses import dataclass
from mimetypes import guess_type
from pathlib import Path

from cardref.errors import InputError, blamed_on, readable
from cardref.match import Match
from cardref.referee.notation import write_action
from cardref.referee.reading import read_record
from cardref.referee.record import Record
from cardref.storage.outputs import replacing, unused


def load_record(name: str | Path) -> Record:
    if (guess_type(name)[0] or "").startswith("video/"):
        raise InputError(name, "is a video, not a game record; `cardref replay` referees it")
    with blamed_on(name):
        return read_record(readable(name))


def video_of(record: Record, record_file: str | Path) -> Path | None:
    """The video that a record names, if it is still there."""
    name = record.details.get("video")
    video = Path(record_file).parent / name if name else None
    return video if video and os.path.isfile(video) else None  # noqa: PTH113 - takes any text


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
        self.paths: list[Path] = []

    @property
    def unsaved(self) -> list[Record]:
        return [match.record for match, kept in self._kept.items() if _is_behind(match, kept)]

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
            lines = (f"{write_action(action)}\n" for action in match.record.actions[kept.actions :])
            _write_text(kept.path, "a", "".join(lines))
        else:
            self._first_path.parent.mkdir(parents=True, exist_ok=True)
            path = kept.path or unused(self._first_path)
            with replacing(path) as partial:
                _write_text(partial, "w", str(match.record))
            if not kept.path:
                kept.path = path
                self.paths.append(path)
        kept.actions, kept.amendments = len(match.record.actions), match.amendments
        kept.version, kept.intact = match.record.version, True


def _is_behind(match: Match, kept: _Kept) -> bool:
    return (kept.actions, kept.amendments) != (len(match.record.actions), match.amendments)


def _write_text(path: Path, mode: str, text: str) -> None:
    with path.open(mode, encoding="utf-8") as file:
        file.write(text)
