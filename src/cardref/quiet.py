"""Keeps C libraries' complaints off standard error."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

STDERR = 2


@contextmanager
def native_errors_hidden() -> Iterator[None]:
    """ALSA prints a screenful when it finds no device, and OpenCV a line for each WebM."""
    saved = os.dup(STDERR)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), STDERR)
        yield
    finally:
        os.dup2(saved, STDERR)
        os.close(saved)
