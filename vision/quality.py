"""Tells a frozen picture from a still table, and a blurred picture from a sharp one."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from math import inf

import cv2
import numpy as np

from cardref.vision import quads
from cardref.vision.crops import scaled
from cardref.vision.sighting import Difference, Frame, Scene, Sighting
from cardref.vision.types import Image, Quad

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
    """Knows a frozen picture by the end of the noise that a working camera always adds."""

    def __init__(self) -> None:
        self._has_moved = False
        self._now = self._changed_at = self._alive_at = -inf
        self._flickers: deque[bool] = deque(maxlen=MOST_SAMPLES)

    def judged(self, scene: Scene) -> Scene:
        """With what this and the earlier scenes' differences say."""
        before, self._now, difference = self._now, scene.t, scene.difference
        if not difference:
            self._alive_at = scene.t
        elif difference.has_changed:
            self._has_moved |= difference.has_moved and len(self._flickers) > WAKING_FRAMES
            self._alive_at = scene.t if before - self._changed_at <= IN_A_ROW else self._alive_at
            self._changed_at = scene.t
        still = scene.t - self._alive_at
        if difference and (still <= IN_A_ROW or not self._is_usual):
            self._flickers.append(difference.flickers)
        return replace(
            scene, unchanged_for=still, has_grain=self._is_usual, has_moved=self._has_moved
        )

    @property
    def _is_usual(self) -> bool:
        """Whether noise has mostly shown. A heavily compressed table looks frozen all the time."""
        samples = len(self._flickers)
        return samples >= FEWEST_SAMPLES and self._flickers.count(True) > 0.6 * samples


def thinned(picture: Image) -> Image:
    return cv2.cvtColor(scaled(picture, SCALE, cv2.INTER_NEAREST), cv2.COLOR_BGR2GRAY)


def difference_of(grey: Image, last: Image) -> Difference | None:
    """Of two `thinned` pictures, if they are of one size."""
    if grey.shape != last.shape:
        return None
    levels = cv2.absdiff(last, grey)
    # Noise is sought in the quieter blocks, so that a hand that moves is not taken for it.
    has_changed = (levels > 0).astype(np.float32)
    shares = np.sort(cv2.resize(has_changed, BLOCKS, interpolation=cv2.INTER_AREA), None)
    return Difference(
        bool(np.count_nonzero(levels > POLISH) >= FEWEST_PIXELS),
        bool(np.count_nonzero(levels > MOVEMENT) > LEAST_MOVED * levels.size),
        bool(shares[len(shares) // 4] > USUAL_FLICKER),
    )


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
    levels, slopes = np.sort(grey, None), np.sort(cv2.magnitude(*np.gradient(grey)), None)
    darkest, lightest, steepest = (
        values[round(share * (grey.size - 1))]
        for values, share in ((levels, 0.02), (levels, 0.98), (slopes, 0.99))
    )
    return float((lightest - darkest) / max(steepest, 1) - SHARP_EDGE) / quads.length(quad)
