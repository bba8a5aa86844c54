"""Files that are written whole or not at all, and names that are free."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from secrets import token_hex

from cardref.catalogue import tr
from cardref.console import note
from cardref.errors import writing

UNFINISHED = ".cardref-"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` only if the block ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = _beside(path)
    try:
        yield unfinished
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def write_whole(path: Path, data: bytes) -> None:
    with writing(path), replacing(path) as unfinished:
        write_to_disk(unfinished, data)


def write_to_disk(path: Path, data: bytes, mode: str = "wb") -> None:
    """It is on the disk when this returns, and so survives a power cut."""
    with path.open(mode) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def note_saved(path: Path) -> None:
    note(tr("file.saved", file=as_others_see(path)))


def as_others_see(path: Path) -> Path:
    """The Microsoft Store's Python keeps a user's data elsewhere than it says."""
    return path.resolve() if path.is_absolute() else path


def claimed(path: Path, spent: Collection[Path] = ()) -> Path:
    """An `unused` name, with an empty file in it, so that no other process takes the same."""
    path.parent.mkdir(parents=True, exist_ok=True)
    while True:
        with suppress(FileExistsError):
            (free := unused(path, spent)).touch(exist_ok=False)
            return free


def unused(path: Path, spent: Collection[Path] = ()) -> Path:
    """`path`, or else the first of NAME-2, NAME-3 and so on that is free and is not `spent`."""
    names = (path.with_stem(f"{path.stem}-{number}") if number > 1 else path for number in count(1))
    return next(name for name in names if name not in spent and not os.path.lexists(name))


def probe(path: Path) -> None:
    """Raises OSError unless a file can be made beside this one."""
    (trial := _beside(path)).touch()
    trial.unlink()


def _beside(path: Path) -> Path:
    return path.with_name(f"{UNFINISHED}{token_hex(4)}{path.suffix}")
