"""The video of a whole sitting, which a crash must not cost."""

import errno
import shutil
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from queue import Full, Queue

import av
import numpy as np

from cardref.storage.clips import CRASH_PROOF, RATE, Clip
from cardref.storage.locks import Lock
from cardref.storage.outputs import claimed
from cardref.vision.sighting import Frame

LONGEST_HOLD = 0.4
"""Seconds for which a player may show one frame. A longer gap is black, never a frozen table."""
RESERVE_BYTES = 100_000_000
"""Left free for the game record."""


class Film:
    """An .mkv whose times are the game's. Raises OSError if the disk refuses it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._clip = Clip(path, form=CRASH_PROOF)
        self._last_t: float | None = None

    def add(self, frame: Frame) -> None:
        if self._last_t is None and frame.t > 0:  # a file's times count from its first frame
            self._clip.add(Frame(0, np.zeros_like(frame.picture)))
        elif self._last_t is not None and frame.t - self._last_t > LONGEST_HOLD:
            self._clip.add(Frame(self._last_t + 1 / RATE, np.zeros_like(frame.picture)))
        self._clip.add(frame)
        self._last_t = frame.t

    def close(self) -> None:
        self._clip.close()


class Recorder:
    """Films in a thread, so that it never holds up a call, and stops before the disk is full."""

    def __init__(self, wanted: Path, warn: Callable[[str], None]) -> None:
        """It takes another name if `wanted` is not free."""
        self.path, self._warn = wanted, warn
        self._frames: Queue[Frame | None] = Queue(maxsize=RATE)
        self._thread: threading.Thread | None = None
        try:
            wanted.parent.mkdir(parents=True, exist_ok=True)
            self.path = claimed(wanted)
        except OSError as error:
            self._give_up(error)
        else:
            self._thread = threading.Thread(target=self._run, daemon=True)
            self._thread.start()

    def add(self, frame: Frame) -> None:
        with suppress(Full):
            self._frames.put_nowait(frame)

    def close(self) -> None:
        if self._thread:
            while self._thread.is_alive():  # one that has failed empties the queue no more
                with suppress(Full):
                    self._frames.put_nowait(None)
                self._thread.join(0.1)
            with suppress(OSError):
                if not self.path.stat().st_size:
                    self.path.unlink()

    def _run(self) -> None:
        try:
            with Lock(self.path, wait=1), closing(Film(self.path)) as film:
                for frame in iter(self._frames.get, None):
                    if shutil.disk_usage(self.path).free < RESERVE_BYTES:
                        raise OSError(errno.ENOSPC, "the disk is nearly full")
                    film.add(frame)
        except (OSError, av.FFmpegError) as error:
            self._give_up(error)

    def _give_up(self, error: OSError | av.FFmpegError) -> None:
        self._warn(f"The video has stopped ({error.strerror}). The game goes on.")
