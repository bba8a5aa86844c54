"""Files that are written whole or not at all, and names that are free."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from secrets import token_hex

from cardref.messages.console import note
from cardref.messages.errors import blamed_on

UNFINISHED = ".cardref-"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` only if the block ends well."""
    partial = beside(path)
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_whole(path: Path, data: bytes) -> None:
    with blamed_on(path, "written"), replacing(path) as partial:
        write_to_disk(partial, data)


def write_to_disk(path: Path, data: bytes) -> None:
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def note_saved(path: Path) -> None:
    note(f"Saved {as_others_see(path)}")


def as_others_see(path: Path) -> Path:
    """The Microsoft Store's Python keeps a user's data elsewhere than it says."""
    return path.resolve() if path.is_absolute() else path


def write_lasting(path: Path, mode: str, text: str) -> None:
    """It is on the disk when this returns, and so survives a power cut."""
    with path.open(mode, encoding="utf-8") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())


def claimed(path: Path, spent: Collection[Path] = ()) -> Path:
    """An `unused` name, with an empty file in it, so that no other process takes the same."""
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
    trial = beside(path)
    trial.touch()
    trial.unlink()


def beside(path: Path) -> Path:
    """A name for a file that is not finished."""
    return path.with_name(f"{UNFINISHED}{token_hex(4)}{path.suffix}")
