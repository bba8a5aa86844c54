"""Keeps C libraries' complaints off standard error."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

STDERR = 2
standard_error = threading.RLock()
"""Held while it leads nowhere, so that another thread's line waits and is not lost."""


@contextmanager
def native_errors_hidden() -> Iterator[None]:
    """ALSA prints a screenful when it finds no device, and OpenCV some for a closed camera."""
    with standard_error:
        saved = os.dup(STDERR)
        try:
            with Path(os.devnull).open("wb") as nowhere:
                os.dup2(nowhere.fileno(), STDERR)
            yield
        finally:
            os.dup2(saved, STDERR)
            os.close(saved)
