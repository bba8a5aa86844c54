"""Writes frames to a video in which each keeps its time."""

import shutil
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import Full, Queue

import cv2
import numpy as np

from cardref.quiet import native_errors_hidden
from cardref.vision.sighting import Frame
from cardref.vision.types import Image

RATE = 15
LONGEST_HOLD = 0.4
"""Seconds for which a frame may be repeated. A longer gap is black, and never a frozen table."""
RESERVE_BYTES = 100_000_000
"""Left free for the game record."""


class Film:
    """MPEG-4 in Matroska: quick to encode, and playable up to where it was cut off."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._writer: cv2.VideoWriter | None = None
        self._last: Image = np.empty(0)
        self._written = 0

    def add(self, frame: Frame) -> None:
        """Raises OSError if the file cannot be begun."""
        height, width = (
            side // 2 * 2 for side in (self._last if self._writer else frame.picture).shape[:2]
        )
        picture = cv2.resize(frame.picture, (width, height))
        if not self._writer:
            fourcc = cv2.VideoWriter.fourcc(*"mp4v")
            with native_errors_hidden():
                self._writer = cv2.VideoWriter(
                    str(self.path.resolve()), cv2.CAP_FFMPEG, fourcc, RATE, (width, height)
                )
            self._last = picture
        if not self._writer.isOpened():
            raise OSError("the video encoder cannot open it")
        missing = int(frame.t * RATE + 0.05) - self._written
        filler = self._last if missing < LONGEST_HOLD * RATE else np.zeros_like(picture)
        for each in [filler] * missing + [picture] * (missing >= 0):
            self._writer.write(each)
            self._written += 1
        self._last = picture

    def close(self) -> None:
        if self._writer:
            self._writer.release()


class Recorder:
    """Films in a thread, so that it never holds up a call, and stops before the disk is full."""

    def __init__(self, path: Path, warn: Callable[[str], None]) -> None:
        self._film, self._warn = Film(path), warn
        self._frames: Queue[Frame | None] = Queue(maxsize=RATE)
        self.stopped = False
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def add(self, frame: Frame) -> None:
        with suppress(Full):
            self._frames.put_nowait(frame)

    def close(self) -> None:
        self._frames.put(None)
        self._thread.join()

    def _run(self) -> None:
        for frame in iter(self._frames.get, None):
            if not self.stopped and not self._write(frame):
                self.stopped = True
                self._warn(
                    "The video has stopped, as the disk is nearly full or cannot be written."
                )
        self._film.close()

    def _write(self, frame: Frame) -> bool:
        folder = self._film.path.parent
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            if shutil.disk_usage(folder).free >= RESERVE_BYTES:
                self._film.add(frame)
                return True
        return False
