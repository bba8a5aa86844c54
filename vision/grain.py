"""Tells a frozen picture from a still table, by the noise that a working camera always adds."""

from collections import deque
from math import inf

import cv2
import numpy as np

from cardref.vision.crops import scaled
from cardref.vision.sighting import Frame
from cardref.vision.types import Image

SCALE, BLOCKS = 1 / 4, (4, 4)
POLISH, FEWEST_PIXELS = 2, 3
"""A codec goes on changing a picture that has stopped, by so many levels of grey at most."""
USUAL_FLICKER = 0.02
"""The least share of the pixels that changes, in a source whose noise survives compression."""
MOVEMENT, LEAST_MOVED = 40, 0.002
"""Levels of grey, and a share of the pixels."""
IN_A_ROW = 0.5
"""Seconds within which two frames must change. One alone is only a keyframe."""
WAKING_FRAMES, FEWEST_SAMPLES, MOST_SAMPLES = 15, 45, 900


class Grain:
    def __init__(self) -> None:
        self.unchanged_for = 0.0
        """Seconds since the picture last showed any life."""
        self.has_moved = False
        """Something has been seen to move, and not only noise."""
        self._last: Image = np.empty(0)
        self._now = self._changed_at = self._alive_at = -inf
        self._flickers: deque[bool] = deque(maxlen=MOST_SAMPLES)

    @property
    def is_usual(self) -> bool:
        """Whether noise has mostly shown. A heavily compressed table looks frozen all the time."""
        samples = len(self._flickers)
        return samples >= FEWEST_SAMPLES and sum(self._flickers) > 0.6 * samples

    def note(self, frame: Frame) -> None:
        small = scaled(frame.picture, SCALE, cv2.INTER_NEAREST)
        last, self._last = self._last, cv2.cvtColor(small, cv2.COLOR_BGR2GRAY)
        before, self._now = self._now, frame.t
        if last.shape != self._last.shape:
            self._alive_at, self.unchanged_for = frame.t, 0.0
            return
        difference = cv2.absdiff(last, self._last)
        if not self.has_moved and len(self._flickers) > WAKING_FRAMES:
            self.has_moved = _over(difference, MOVEMENT) > LEAST_MOVED * difference.size
        if _over(difference, POLISH) >= FEWEST_PIXELS:
            is_in_a_row = before - self._changed_at <= IN_A_ROW
            self._alive_at = frame.t if is_in_a_row else self._alive_at
            self._changed_at = frame.t
        self.unchanged_for = frame.t - self._alive_at
        if self.unchanged_for <= IN_A_ROW or not self.is_usual:
            self._flickers.append(_flickers(difference))


def _flickers(difference: Image) -> bool:
    """In the quieter parts of the picture, so that a hand that moves is not taken for noise."""
    rows, columns = BLOCKS
    blocks = (
        block
        for row in np.array_split(difference, rows)
        for block in np.array_split(row, columns, axis=1)
    )
    shares = sorted(np.count_nonzero(block) / max(block.size, 1) for block in blocks)
    return bool(shares[len(shares) // 4] > USUAL_FLICKER)


def _over(difference: Image, levels: int) -> int:
    return int(np.count_nonzero(difference > levels))
