"""Finds where a picture has changed, and how soon the detector must look there."""

from itertools import combinations
from math import inf
from typing import NamedTuple

import cv2
import numpy as np

from cardref.vision.types import Floats, Image, Mask

FAINT, STRONG = 0.07, 0.25
"""Differences, as shares of the picture's brightest part: more than noise, and than a shadow."""
DIMMEST = 77
"""The level below which a dark picture's noise shrinks no more."""
BY_A_CARD, BY_A_STRONG_CHANGE = 2, 3
"""In cells."""
CARDS_STAY_SECONDS = 3.0
"""For which a card that is out of sight may only be under a hand."""
SOON_SECONDS, LATER_SECONDS = 0.3, 1.0
"""The wait of a forearm on the table or a shadow on a card, and that of a shadow on the table."""
SPREAD, CONTEXT = 1, 3
"""Cells around a change that it may affect, and cells around those that the detector must see."""
CALL_CELLS = 120
"""What one more call of the detector costs."""


class Area(NamedTuple):
    """A box of cells."""

    top: int
    left: int
    bottom: int
    right: int

    @property
    def cost(self) -> int:
        margins = 2 * CONTEXT + 2  # padding takes two cells on average
        return (self.bottom - self.top + margins) * (self.right - self.left + margins) + CALL_CELLS

    def joined(self, other: "Area") -> "Area":
        return Area(
            min(self.top, other.top),
            min(self.left, other.left),
            max(self.bottom, other.bottom),
            max(self.right, other.right),
        )


class Changes:
    """Keeps the changes that wait. Its pictures have two pixels along each of the cells."""

    def __init__(self, first: Image) -> None:
        self.shape = first.shape
        self._reference = first.copy()
        cells = first.shape[0] // 2, first.shape[1] // 2
        self._changed, self._strong = np.ones(cells, np.uint8), np.ones(cells, np.uint8)
        """Since each cell was last detected."""
        self._cards_seen_at: Floats = np.full(cells, -inf)
        self._soon_at = self._later_at = -inf
        self.has_moved = True
        """Whether the last picture differed from those before it by more than noise."""

    def due(self, picture: Image, level: int, cards: Mask, t: float) -> Mask:
        """The cells to detect now. A strong change beside one of the `cards` never waits."""
        difference = cv2.absdiff(picture, self._reference)
        moved, strong = (_over(difference, s * max(level, DIMMEST)) for s in (FAINT, STRONG))
        cv2.copyTo(picture, moved, self._reference)
        self.has_moved = cv2.countNonZero(moved) > 0 or self._later_at == -inf
        self._changed |= halved(moved) > 0
        self._strong |= halved(strong) > 0
        self._cards_seen_at[cards] = t
        due = self._changed & self._worth_a_look(t)
        self._changed &= ~due
        self._strong &= ~due
        return np.asarray(due)

    def _worth_a_look(self, t: float) -> Mask:
        if t >= self._later_at:
            self._soon_at, self._later_at = t + SOON_SECONDS, t + LATER_SECONDS
            return np.ones_like(self._changed)
        by_a_card = widened(self._cards_seen_at > t - CARDS_STAY_SECONDS, BY_A_CARD)
        is_strong = widened(self._strong, BY_A_STRONG_CHANGE)
        if t >= self._soon_at:
            self._soon_at = t + SOON_SECONDS
            return by_a_card | is_strong
        return by_a_card & is_strong


def areas(changed: Mask) -> list[Area]:
    """Boxes around the changed cells. Two are joined where one costs less."""
    boxes = cv2.connectedComponentsWithStats(widened(changed, SPREAD))[2][1:, :4].tolist()
    found = [Area(y, x, y + height, x + width) for x, y, width, height in boxes]
    while pair := next((p for p in combinations(found, 2) if _is_cheaper_joined(*p)), None):
        found = [pair[0].joined(pair[1]), *(area for area in found if area not in pair)]
    return found


def widened(cells: Mask, by: int) -> Mask:
    return cv2.dilate(cells.view(np.uint8), np.ones((2 * by + 1,) * 2, np.uint8))


def halved(picture: Image) -> Image:
    return cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def _is_cheaper_joined(area: Area, other: Area) -> bool:
    return area.joined(other).cost <= area.cost + other.cost


def _over(difference: Image, limit: float) -> Mask:
    return cv2.bitwise_not(cv2.inRange(difference, (0, 0, 0), (round(limit),) * 3))
