"""The small, blurred copies of videos that are kept for the review room."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from cardref.storage.folders import data_folder, is_saved_game

MOST_BYTES = 10**9


class KeptVideo(NamedTuple):
    path: Path
    start: float
    """The time of its first frame, by the record's clock."""

    @classmethod
    def for_game(cls, record: Path, start: float) -> "KeptVideo":
        """Where it would be."""
        return cls(_folder() / f"{record.stem}@{start:.3f}.mp4", round(start, 3))


def kept_video(record: Path | None) -> KeptVideo | None:
    for path in _files_of(record) if record else ():
        with suppress(ValueError):
            return KeptVideo(path, float(path.stem.rpartition("@")[2]))
    return None


def bytes_kept() -> int:
    return sum(map(_size, _files()))


def make_room() -> None:
    """Deletes the oldest, until the rest are within the limit."""
    room = MOST_BYTES
    with suppress(OSError):
        for path in sorted(_files(), key=os.path.getmtime, reverse=True):
            if (room := room - _size(path)) < 0:
                path.unlink()


def forget_videos(record: Path | None = None, but: KeptVideo | None = None) -> None:
    """Those of one game, or else all. Raises OSError."""
    for path in _files_of(record) if record else _files():
        if not but or path != but.path:
            path.unlink(missing_ok=True)


def _files_of(record: Path) -> list[Path]:
    files = _files() if is_saved_game(record) else []
    return [path for path in files if path.stem.rpartition("@")[0] == record.stem]


def _files() -> list[Path]:
    return list(_folder().glob("*.mp4"))


def _size(path: Path) -> int:
    with suppress(OSError):
        return path.stat().st_size
    return 0


def _folder() -> Path:
    return data_folder() / "videos-1"
