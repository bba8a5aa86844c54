"""Reads a suit that is laid out in order: ace to seven in a row, and eight to king beneath it."""

import numpy as np

from cardref.calibration.plane import Plane
from cardref.vision import quads
from cardref.vision.detector import Outline
from cardref.vision.likeness import FACE
from cardref.vision.photo import find_outlines
from cardref.vision.quads import CARD_MM
from cardref.vision.reader import Reader
from cardref.vision.types import Image, Quad

FIRST_ROW, SECOND_ROW = 7, 6
LEAST_TAUGHT_SCORE = 0.4
STEADY_LOOKS, STEADY_LEVELS = 3, 10


def suit_in_order(picture: Image) -> Image | int:
    """The thirteen faces, or else how many cards there are. It reads none of them."""
    found = [outline for outline in find_outlines(picture) if outline.score > LEAST_TAUGHT_SCORE]
    size = np.median([quads.area(outline.quad) for outline in found]) if found else 0
    apart: list[Outline] = []
    for outline in found:
        is_card_sized = 0.3 < quads.area(outline.quad) / size < 3
        if is_card_sized and all(quads.overlap(outline.quad, other.quad) < 0.3 for other in apart):
            apart.append(outline)
    if len(apart) != FIRST_ROW + SECOND_ROW:
        return len(apart)
    ordered = _in_order(Reader().corners_and_answers(picture, apart)[0])
    return (
        len(apart) if ordered is None else np.array([FACE.cut(picture, quad) for quad in ordered])
    )


def _in_order(cards: Quad) -> Quad | None:
    """The longer row comes first, which tells which way round the player sees them."""
    centres = Plane.fit(cards).to_table(cards).mean(axis=1)
    for x, y in (centres.T, -centres.T):
        first, second = np.split(np.argsort(y), [FIRST_ROW])
        if y[second].min() - y[first].max() > CARD_MM[1] / 2:
            return np.concatenate([cards[row[np.argsort(x[row])]] for row in (first, second)])
    return None


class Lesson:
    """Takes a suit once it lies still, and the next only after that one has been cleared away."""

    def __init__(self) -> None:
        self._looks: list[Image] = []
        self._cleared = True
        self.cards_in_view = 0

    def watch(self, picture: Image) -> Image | None:
        faces = suit_in_order(picture)
        self.cards_in_view = faces if isinstance(faces, int) else len(faces)
        if isinstance(faces, int):
            self._looks, self._cleared = [], self._cleared or faces <= FIRST_ROW // 2
            return None
        if self._looks and _change(faces, self._looks[-1]) > STEADY_LEVELS:
            self._looks = []
        self._looks = [*self._looks[-STEADY_LOOKS:], faces]
        if not self._cleared or len(self._looks) < STEADY_LOOKS:
            return None
        self._cleared = False
        return faces


def _change(faces: Image, earlier: Image) -> float:
    """Of the card that changed most, whichever way up it was cut."""
    ways = (
        np.abs(faces.astype(int) - way).mean(axis=(1, 2, 3))
        for way in (earlier, earlier[:, ::-1, ::-1])
    )
    return float(np.minimum(*ways).max())
