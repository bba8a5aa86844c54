"""Runs the detector over a video: at the size that suits its cards, and only on what changed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from math import ceil
from statistics import median

import cv2
import numpy as np

from cardref.models import outputs
from cardref.models.outputs import CELL, PADDING
from cardref.vision import detector, quads
from cardref.vision.changes import CONTEXT, Area, Changes, areas, halved, widened
from cardref.vision.crops import brightest
from cardref.vision.detector import Outline
from cardref.vision.hands import find_hands
from cardref.vision.photo import KNOWN_LENGTHS, find_cards
from cardref.vision.sighting import CoverMap, Frame, HandSighting, Sighting
from cardref.vision.types import Floats, Image, Quad
from cardref.vision.wobble import Wobble

BEST_SIZE = 44
"""The root of a card's area, in pixels, at which the detector is both quick and exact."""
USUAL_LENGTH = 53
"""Of a card of that size, from overhead."""
LONGEST_SCAN, FIRST_SIDE = 1152, 512
REFOCUS_SECONDS = 1.5
PLAIN_SCORE = 0.35
"""Low enough for the far cards in a lid's view, or the near ones alone would set the size."""
UNLIKE = 3
FEW_CARDS, ROOM_FOR_FARTHER = 4, 0.65
"""So few cards may be only the nearest, so the size is set as if there were smaller ones."""
MAYBE = -1.0
"""The log-odds at which a cell may show a card, or a hand."""
BURNT_OUT = 250


@dataclass(frozen=True, eq=False)
class Scan:
    frame: Frame
    """With any wobble undone."""
    has_wobbled: bool
    small: Image
    """The picture as the detector sees it."""
    scale: float
    grid: Floats
    """The detector's answers for the whole picture."""
    hands: list[HandSighting]
    changed: CoverMap
    glare: CoverMap
    brightness: float

    def in_small(self, quad: Quad) -> Floats:
        return np.asarray((quad + 0.5) * self.scale - 0.5)

    @cached_property
    def near_hands(self) -> Image:
        """A mask of `small`. It is generous, since the detector's cells are coarse."""
        cells = widened(self.grid[outputs.HAND] > MAYBE, 1) * 255
        return cv2.resize(cells, None, fx=CELL, fy=CELL, interpolation=cv2.INTER_NEAREST)


class Scanner:
    def __init__(self) -> None:
        self._scale = self._card_length = 0.0
        self._focused_at = -np.inf
        self._changes: Changes | None = None
        self._grid: Floats = np.empty(0)
        self._hands: list[HandSighting] = []
        self._has_changed, self._wobble = True, Wobble()

    def scan(self, frame: Frame) -> Scan:
        frame = Frame(frame.t, self._wobble.undone(frame.picture))
        if not self._scale or (self._has_changed and frame.t - self._focused_at >= REFOCUS_SECONDS):
            self._focus(frame)
        small = detector.shrink(frame.picture, self._scale)
        patches = halved(halved(small))
        level = brightest(patches, step=2)
        changed = self._due(patches, level, frame.t)
        if changed.any():
            self._has_changed, self._grid = True, self._grid.copy()
            for area in areas(changed):
                self._detect(small, area, level)
        if self._changes and self._changes.has_moved:
            self._hands = find_hands(small, self._scale, self._card_length, level)
        cell = CELL / self._scale
        burnt = cv2.inRange(patches[::2, ::2], (BURNT_OUT,) * 3, (255,) * 3)
        return Scan(
            frame,
            self._wobble.has_wobbled,
            small,
            self._scale,
            self._grid,
            self._hands,
            changed=CoverMap(changed.astype(np.float32), cell),
            glare=CoverMap(burnt * np.float32(1 / 255), cell),
            brightness=level / 255,
        )

    def _focus(self, frame: Frame) -> None:
        """Sets the scale by the cards in the last frame, or else by a search of every size."""
        self._focused_at, self._has_changed = frame.t, False
        recent = detector.outlines(self._grid, self._scale) if self._scale else []
        if 0 < len(_plain_cards(recent)) < FEW_CARDS:
            recent += self._too_large_to_see(frame.picture)
        cards = _plain_cards(recent) or _plain_cards(find_cards(frame.picture))
        size = _typical_size(cards) if cards else None
        longer_side = max(frame.picture.shape[:2])
        scale = self._scale or FIRST_SIDE / longer_side
        scale = min(BEST_SIZE / size, LONGEST_SCAN / longer_side) if size else scale
        if abs(scale - self._scale) > 0.22 * scale:
            self._scale, self._changes = scale, None
        usual = self._card_length or USUAL_LENGTH / self._scale
        self._card_length = median(map(quads.length, cards)) if cards else usual

    def _too_large_to_see(self, picture: Image) -> list[Outline]:
        """A deal may begin far from the camera, and set a scale that hides the nearer cards."""
        half = self._scale / 2
        found = detector.outlines(detector.detect(detector.shrink(picture, half)), half)
        return [each for each in found if each.length * self._scale > KNOWN_LENGTHS[1]]

    def _due(self, patches: Image, level: int, t: float) -> Image:
        if not self._changes or self._changes.shape != patches.shape:
            self._changes = Changes(patches)
            rows, columns = patches.shape[0] // 2, patches.shape[1] // 2
            self._grid = np.full((outputs.CORNERS.stop, rows, columns), MAYBE, np.float32)
        cards = np.maximum(self._grid[outputs.FACE], self._grid[outputs.BACK]) > MAYBE
        return self._changes.due(patches, level, cards, t)

    def _detect(self, small: Image, area: Area, level: int) -> None:
        _, rows, columns = self._grid.shape
        top, bottom = _with_context(area.top, area.bottom, rows)
        left, right = _with_context(area.left, area.right, columns)
        part = small[top * CELL : bottom * CELL, left * CELL : right * CELL]
        answers = detector.detect(part, level)
        self._grid[:, area.top : area.bottom, area.left : area.right] = answers[
            :, area.top - top : area.bottom - top, area.left - left : area.right - left
        ]


def _with_context(start: int, stop: int, cells: int) -> tuple[int, int]:
    """A wider stretch of so many cells, of a length that the detector takes."""
    step = PADDING // CELL
    length = min(ceil((stop - start + 2 * CONTEXT) / step) * step, cells)
    first = min(max((start + stop - length) // 2, 0), cells - length)
    return first, first + length


def _plain_cards(found: Sequence[Outline | Sighting]) -> list[Quad]:
    """What is unlike the best few is the tablecloth."""
    plain = [
        each.quad for each in sorted(found, key=lambda e: -e.score) if each.score > PLAIN_SCORE
    ]
    if not plain:
        return []
    sizes = np.sqrt(quads.area(np.array(plain)))
    ratios = sizes / np.percentile(sizes[:3], 50, method="lower")
    return list(compress(plain, np.maximum(ratios, 1 / ratios) < UNLIKE))


def _typical_size(cards: Sequence[Quad]) -> float:
    """Half-way between far cards and near ones."""
    alike = np.sqrt(quads.area(np.array(cards)))
    typical = float(np.sqrt(np.percentile(alike, [10, 90]).prod()))
    is_spread = len(alike) >= FEW_CARDS
    return typical if is_spread else min(typical, ROOM_FOR_FARTHER * float(alike.max()))
