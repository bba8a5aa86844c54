"""The players' own recordings of their names."""

import hashlib
import io
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from cardref.catalogue import tr
from cardref.errors import InputError, blamed_on
from cardref.referee.text import name_key
from cardref.storage.files import write_whole
from cardref.storage.folders import data_folder

VERSION = 1
"""It has one channel of 16 bits, at 22,050 samples a second."""


class _Recording(NamedTuple):
    name: str
    samples: NDArray[np.int16]


def save_recording(name: str, samples: NDArray[np.int16]) -> None:
    np.savez(data := io.BytesIO(), version=VERSION, name=name, samples=samples)
    write_whole(_file_of(name), data.getvalue())


def delete_recording(name: str) -> None:
    with blamed_on(name, "file.undeletable"):
        _file_of(name).unlink(missing_ok=True)


def recorded_name(name: str) -> NDArray[np.int16] | None:
    """None if it has not been recorded. Raises InputError."""
    return _read(path).samples if (path := _file_of(name)).is_file() else None


def recorded_names() -> list[str]:
    """Without those that cannot be read."""
    names = []
    for path in _folder().glob("[!.]*.npz"):
        with suppress(InputError):
            names.append(_read(path).name)
    return sorted(names)


def _read(path: Path) -> _Recording:
    try:
        with blamed_on(path), path.open("rb") as file, np.load(file) as stored:
            if (version := int(stored["version"])) != VERSION:
                raise InputError(path, tr("file.newer", version=version, newest=VERSION))
            return _Recording(str(stored["name"]), stored["samples"].astype(np.int16))
    except (BadZipFile, EOFError, KeyError, TypeError, ValueError) as error:
        raise InputError(path, tr("settings.damaged", why=error)) from None


def _folder() -> Path:
    return data_folder() / "names"


def _file_of(name: str) -> Path:
    """A player's name is text, and never becomes part of a path."""
    return _folder() / f"{hashlib.sha256(name_key(name).encode()).hexdigest()[:16]}.npz"
