"""Files that are written whole or not at all, and never over an input."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from secrets import token_hex

from cardref.errors import InputError, blamed_on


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
            probe = _beside(output)
            probe.touch()
            probe.unlink()
        taken.append((output, "another output"))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` only if the block ends well."""
    partial = _beside(path)
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_whole(path: Path, data: bytes) -> None:
    with blamed_on(path, "written"), replacing(path) as partial:
        partial.write_bytes(data)


def unused(path: Path) -> Path:
    """`path`, or else the first of NAME-2, NAME-3 and so on that is free."""
    names = (path.with_stem(f"{path.stem}-{number}") if number > 1 else path for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _beside(path: Path) -> Path:
    return path.with_name(f".cardref-{token_hex(4)}{path.suffix}")


def _is_same(first: Path, second: Path) -> bool:
    if first.exists() and second.exists():
        return first.samefile(second)
    return first.resolve() == second.resolve()
