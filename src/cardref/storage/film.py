"""Writes frames to a video in which each keeps its time."""

import shutil
import threading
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
    """By default MPEG-4 in Matroska: quick to encode, and playable up to where it was cut off."""

    def __init__(self, path: Path, codec: str = "mp4v", start: float = 0) -> None:
        self.path, self._codec, self._start = path, codec, start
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
            fourcc = cv2.VideoWriter.fourcc(*self._codec)
            with native_errors_hidden():
                self._writer = cv2.VideoWriter(
                    str(self.path.resolve()), cv2.CAP_FFMPEG, fourcc, RATE, (width, height)
                )
            self._last = picture
        if not self._writer.isOpened():
            raise OSError("the video encoder cannot open it")
        missing = int((frame.t - self._start) * RATE + 0.05) - self._written
        filler = self._last if missing < LONGEST_HOLD * RATE else np.zeros_like(picture)
        for each in [filler] * missing + [picture] * (missing >= 0):
            self._writer.write(each)
            self._written += 1
        self._last = picture

    def close(self) -> None:
        if self._writer:
            self._writer.release()

    def is_whole(self) -> bool:
        """Once closed. OpenCV reports no error in writing, but then the header is not finished."""
        stored = cv2.VideoCapture(str(self.path.resolve()), cv2.CAP_FFMPEG)
        return bool(self._written) and abs(stored.get(cv2.CAP_PROP_FRAME_COUNT) - self._written) < 2


def is_footage(path: Path) -> bool:
    """Whether it is a video that no `Film` in VP8 or VP9 wrote."""
    stored = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)
    codec = int(stored.get(cv2.CAP_PROP_FOURCC)).to_bytes(4, "little", signed=True)
    is_ours = codec[:2].upper() == b"VP" and round(stored.get(cv2.CAP_PROP_FPS)) == RATE
    return stored.isOpened() and not is_ours


class Recorder:
    """Films in a thread, so that it never holds up a call, and stops before the disk is full."""

    def __init__(self, path: Path) -> None:
        self._film = Film(path)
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
        folder = self._film.path.parent
        for frame in iter(self._frames.get, None):
            try:
                folder.mkdir(parents=True, exist_ok=True)
                self.stopped |= shutil.disk_usage(folder).free < RESERVE_BYTES
                if not self.stopped:
                    self._film.add(frame)
            except OSError:
                self.stopped = True
        self._film.close()
