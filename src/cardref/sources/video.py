"""Videos on disk."""

import os
from collections.abc import Iterator
from math import inf
from pathlib import Path

import cv2

from cardref.errors import InputError
from cardref.sources.pictures import load_picture
from cardref.sources.sampling import Sampler
from cardref.vision.sighting import Frame
from cardref.vision.types import Image

DEMO = Path(__file__).parent.parent / "data" / "demo.mp4"
MOST_MEGAPIXELS, MOST_HOURS = 36, 12
LONGEST_SIDE = 2600
TEXT_CODEC = int.from_bytes(b"ansi", "little")  # FFmpeg will "play" a text file
SEEK_EARLY = 2.0
"""Seconds: OpenCV seeks by the mean frame rate, which overshoots where the rate is uneven."""
DECODING_THREADS = 2


class VideoFile:
    def __init__(self, name: str, expected: str = "a video") -> None:
        if load_picture(name) is not None:
            raise InputError(name, "is a picture, not a video; `cardref read` names its cards")
        self.name = name
        self._capture = capture = _open(Path(name))
        width, height = (
            capture.get(cv2.CAP_PROP_FRAME_WIDTH),
            capture.get(cv2.CAP_PROP_FRAME_HEIGHT),
        )
        self._count, rate = capture.get(cv2.CAP_PROP_FRAME_COUNT), capture.get(cv2.CAP_PROP_FPS)
        self.seconds = self._count / rate if self._count > 0 and rate > 0 else None
        """The length that the header states."""
        if width * height > MOST_MEGAPIXELS * 1e6:
            cause = f"at {width:.0f}x{height:.0f}, it has more than {MOST_MEGAPIXELS} megapixels"
            raise InputError(name, cause)
        if (
            capture.get(cv2.CAP_PROP_FOURCC) != TEXT_CODEC
            and (self.seconds or 0) > MOST_HOURS * 3600
        ):
            raise InputError(name, f"is longer than {MOST_HOURS} hours")
        if not capture.grab() or capture.get(cv2.CAP_PROP_FOURCC) == TEXT_CODEC:
            hint = "; `cardref check` and `cardref report` take records" * name.endswith(".txt")
            raise InputError(name, f"is damaged, or is not {expected}{hint}")
        self._start = capture.get(cv2.CAP_PROP_POS_MSEC)
        self.broke_off_at: float | None = None

    def frames(self, per_second: float, start: float = 0, end: float = inf) -> Iterator[Frame]:
        """Times are from the file's first frame, wherever `start` is."""
        sampler = Sampler(per_second)
        self._seek(start)
        while (t := self._now()) <= min(end, MOST_HOURS * 3600):
            if t >= start and sampler.wants(t) and (got := self._capture.retrieve())[0]:
                yield Frame(t, moderate(got[1]))
            if not self._capture.grab():
                decoded = self._capture.get(cv2.CAP_PROP_POS_FRAMES)
                if self.seconds and decoded < 0.98 * self._count and t < self.seconds - 1.5:
                    self.broke_off_at = t
                return

    def frame_at(self, t: float) -> Frame | None:
        return next(self.frames(1000, max(t, 0)), None)

    def close(self) -> None:
        """Windows will not delete a file that is open."""
        self._capture.release()

    def _now(self) -> float:
        return (self._capture.get(cv2.CAP_PROP_POS_MSEC) - self._start) / 1000

    def _seek(self, t: float) -> None:
        early = SEEK_EARLY
        if 0 <= t - self._now() <= 2 * early:
            return
        while True:
            self._capture.set(cv2.CAP_PROP_POS_MSEC, max(t - early, 0) * 1000)
            if (self._capture.grab() and self._now() <= t) or early >= t:
                return
            early *= 3


def moderate(picture: Image) -> Image:
    """4K shows no card better than half of it does, and costs four times as much."""
    while max(picture.shape[:2]) > LONGEST_SIDE:
        picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return picture


def _open(path: Path) -> cv2.VideoCapture:
    options = [cv2.CAP_PROP_N_THREADS, DECODING_THREADS]
    name = str(path.resolve())
    if os.name == "nt" or name.encode(errors="replace") == os.fsencode(name):
        return cv2.VideoCapture(name, cv2.CAP_FFMPEG, options)
    with path.open("rb") as file:  # OpenCV crashes on a name that is not UTF-8
        return cv2.VideoCapture(f"/dev/fd/{file.fileno()}", cv2.CAP_FFMPEG, options)
