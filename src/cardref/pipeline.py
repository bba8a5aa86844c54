"""Frames in, scenes out. Live play and replay differ only in where the frames come from."""

from collections.abc import Iterator

import cv2

from cardref.sources.ahead import ahead
from cardref.vision.eye import Eye
from cardref.vision.photo import Aids
from cardref.vision.scanner import Scanner
from cardref.vision.sighting import Frame, Scene

FRAMES_PER_SECOND = 15


class Sight:
    def __init__(self, aids: Aids | None = None) -> None:
        cv2.setNumThreads(1)  # its jobs here are too small to share, and idle workers spin
        self._scanner, self._eye = Scanner(), Eye(aids)

    def see(self, frame: Frame) -> Scene:
        return self._eye.look(self._scanner.scan(frame))

    def see_all(self, frames: Iterator[Frame]) -> Iterator[tuple[Frame, Scene]]:
        """The scenes that `see` would give, while later frames are decoded and scanned."""
        for scan in ahead(map(self._scanner.scan, ahead(frames))):
            yield scan.frame, self._eye.look(scan)
