"""Tells a blurred picture from a sharp one, by the edges of its cards' print."""

from collections import deque
from collections.abc import Sequence
from math import inf

import numpy as np

from cardref.vision import quads
from cardref.vision.sighting import Frame, Sighting
from cardref.vision.types import Image, Quad

SHARP_EDGE = 2.0
"""The width in pixels that even a perfect edge is measured to have."""
BLURRED = 0.035
"""The share of a card's length over which an edge is spread, when ranks begin to be doubted."""
CHECK_SECONDS, MOST_CARDS = 0.5, 3


class Focus:
    def __init__(self) -> None:
        self._checked_at = -inf
        self._blurs = deque([0.0], maxlen=2)

    @property
    def is_blurred(self) -> bool:
        """Twice running, since a camera that is knocked blurs a frame or two."""
        return min(self._blurs) > BLURRED

    def note(self, frame: Frame, sightings: Sequence[Sighting]) -> None:
        faces = [seen.quad for seen in sightings if seen.reading and not seen.is_handled]
        if faces and frame.t - self._checked_at >= CHECK_SECONDS:
            self._checked_at = frame.t
            self._blurs.append(min(_blur(frame.picture, quad) for quad in faces[:MOST_CARDS]))


def _blur(picture: Image, quad: Quad) -> float:
    """The width of a card's sharpest edges: its contrast over their slope."""
    (left, top), (right, bottom) = quad.min(axis=0).clip(0), quad.max(axis=0).clip(0)
    grey = picture[int(top) : int(bottom), int(left) : int(right), 1].astype(np.float32)
    if min(grey.shape) < SHARP_EDGE:
        return 0
    darkest, lightest = np.percentile(grey, [2, 98])
    steepest = np.percentile(np.hypot(*np.gradient(grey)), 99)
    return float((lightest - darkest) / max(steepest, 1) - SHARP_EDGE) / quads.length(quad)
