"""Files that are written whole or not at all, and never over an input."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from secrets import token_hex

from cardref.messages.console import note
from cardref.messages.errors import InputError, blamed_on
from cardref.system.traits import this_system

UNFINISHED = ".cardref-"


class Outputs:
    """A job's results, of which one that cannot be written does not cost the others."""

    def __init__(self) -> None:
        self.failures: list[InputError] = []

    @contextmanager
    def attempt(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.failures.append(error)

    def write(self, path: Path | None, contents: Callable[[], bytes]) -> None:
        """With no `path`, it is not wanted, and is not made."""
        if path:
            with self.attempt(), blamed_on(path):
                write_whole(path, contents())
                note(f"Saved {path}")


def check_outputs(
    outputs: Iterable[tuple[Path | None, str]], inputs: Iterable[str | Path | None]
) -> None:
    """Refuses now what could not be written after minutes of work.

    Each output comes with the suffix of its kind, and replaces only a file of that kind.
    """
    taken = [(Path(name), "an input") for name in inputs if name]
    for output, suffix in ((output, suffix) for output, suffix in outputs if output):
        with blamed_on(output, "written"):
            for other, what in taken:
                if _is_same(output, other):
                    raise InputError(output, f"would overwrite {what}; choose another name")
            if output.exists() and not output.is_file():
                raise InputError(
                    output, "is a folder" if output.is_dir() else "is not an ordinary file"
                )
            if output.is_file() and output.stat().st_size and output.suffix.lower() != suffix:
                raise InputError(output, f"exists, and is no {suffix} file; choose another name")
            if not output.parent.is_dir():
                raise InputError(output, "its folder does not exist")
            probe = beside(output)
            probe.touch()
            probe.unlink()
            _refuse_if_held(output)
        taken.append((output, "another output"))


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
    with blamed_on(path, "written"), replacing(path) as partial, partial.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def write_lasting(path: Path, mode: str, text: str) -> None:
    """It is on the disk when this returns, and so survives a power cut."""
    with path.open(mode, encoding="utf-8") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())


def claimed(path: Path) -> Path:
    """An `unused` name, with an empty file in it, so that no other process takes the same."""
    while True:
        with suppress(FileExistsError):
            (free := unused(path)).touch(exist_ok=False)
            return free


def unused(path: Path) -> Path:
    """`path`, or else the first of NAME-2, NAME-3 and so on that is free."""
    names = (path.with_stem(f"{path.stem}-{number}") if number > 1 else path for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _refuse_if_held(output: Path) -> None:
    if this_system().locks_open_files and output.exists():
        try:
            output.open("r+b").close()
            output.replace(output)  # a program may share its file for writing, and still hold it
        except PermissionError:
            raise InputError(output, "is open in another program, or is read-only") from None


def beside(path: Path) -> Path:
    """A name for a file that is not finished."""
    return path.with_name(f"{UNFINISHED}{token_hex(4)}{path.suffix}")


def _is_same(first: Path, second: Path) -> bool:
    if first.exists() and second.exists():
        return first.samefile(second)
    return first.resolve() == second.resolve()
