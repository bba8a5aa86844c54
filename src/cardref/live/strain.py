"""Whether this computer keeps up with the camera."""

import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median

LONGEST_LOOK = 1 / 7
"""Seconds for one frame. Any slower, and fast plays fall between the frames that are seen."""
FRAMES_WATCHED = 15


class Strain:
    def __init__(self) -> None:
        self._seconds: deque[float] = deque(maxlen=FRAMES_WATCHED)

    @contextmanager
    def of_a_frame(self) -> Iterator[None]:
        started = time.monotonic()
        yield
        self._seconds.append(time.monotonic() - started)

    @property
    def is_too_great(self) -> bool:
        is_known = len(self._seconds) == FRAMES_WATCHED or sum(self._seconds) > FRAMES_WATCHED / 2
        return is_known and len(self._seconds) > 2 and median(self._seconds) > LONGEST_LOOK
