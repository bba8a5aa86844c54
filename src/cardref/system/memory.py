"""Keeps a process that runs all evening from growing."""

import ctypes
import gc
import platform
from math import inf

TRIM_SECONDS, COLLECT_SECONDS = 2.0, 60.0


class Housekeeping:
    """Frames leave holes in glibc's heap, and Python is slow to collect a finished deal."""

    def __init__(self) -> None:
        self._trimmed_at = self._collected_at = -inf
        self._glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None

    def tend(self, now: float) -> None:
        if now - self._collected_at >= COLLECT_SECONDS:
            self._collected_at = now
            gc.collect()
        if self._glibc and now - self._trimmed_at >= TRIM_SECONDS:
            self._trimmed_at = now
            self._glibc.malloc_trim(0)
