"""Frames in, scenes out. Live play and replay differ only in where the frames come from."""

from collections.abc import Generator, Iterator
from contextlib import closing

import cv2

from cardref.sources.ahead import ahead
from cardref.vision.eye import Eye
from cardref.vision.photo import Aids
from cardref.vision.scanner import Scanner
from cardref.vision.sighting import Frame, Scene

FRAMES_PER_SECOND = 15
SCANS_AHEAD = 8


class Sight:
    def __init__(self, aids: Aids | None = None) -> None:
        cv2.setNumThreads(1)  # its jobs here are too small to share, and idle workers spin
        self._scanner, self._eye = Scanner(), Eye(aids)

    def see(self, frame: Frame) -> Scene:
        return self._eye.look(self._scanner.scan(frame))

    def see_all(self, frames: Iterator[Frame]) -> Generator[tuple[Frame, Scene], None, None]:
        """The scenes that `see` would give, while another thread decodes and scans ahead.

        Reading and tracking are mostly Python, so in two threads they would only take turns.
        """
        with closing(ahead(map(self._scanner.scan, frames), SCANS_AHEAD)) as scans:
            for scan in scans:
                yield scan.frame, self._eye.look(scan)
