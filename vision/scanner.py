"""Runs the detector over a video: at the size that suits its cards, and only on what changed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from cardref.models import outputs
from cardref.models.outputs import CELL, PADDING
from cardref.vision import detector, quads
from cardref.vision.crops import brightest
from cardref.vision.detector import Outline
from cardref.vision.photo import find_cards
from cardref.vision.sighting import CoverMap, Frame, Sighting
from cardref.vision.types import Floats, Image

BEST_SIZE = 44
"""The root of a card's area, in pixels, at which the detector is both quick and exact."""
LONGEST_SIDE, FIRST_SIDE = 1152, 512
REFOCUS_SECONDS = 1.5
PLAIN_SCORE = 0.35
"""Low enough for the far cards in a lid's view, or the near ones alone would set the size."""
UNLIKE = 3
FEW_CARDS, ROOM_FOR_FARTHER = 4, 0.65
"""So few cards may be only the nearest, so the size is set as if there were smaller ones."""
CHANGE = 0.07
"""A difference in a small patch, as a share of the picture's brightest part, that is not noise."""
SPREAD, CONTEXT = 2, 4
"""Cells around a change that it may affect, and cells around those that the detector must see."""
BURNT_OUT = 250


@dataclass(frozen=True, eq=False)
class Scan:
    frame: Frame
    scale: float
    grid: Floats
    """The detector's answers for the whole picture."""
    changed: CoverMap
    glare: CoverMap
    brightness: float


class Scanner:
    def __init__(self) -> None:
        self._scale = 0.0
        self._focused_at = -np.inf
        self._reference: Image = np.empty(0)
        self._grid: Floats = np.empty(0)
        self._has_changed = True

    def scan(self, frame: Frame) -> Scan:
        if not self._scale or (self._has_changed and frame.t - self._focused_at >= REFOCUS_SECONDS):
            self._focus(frame)
        small = detector.shrink(frame.picture, self._scale)
        patches = _halved(_halved(small))
        level = brightest(patches, step=2)
        changed = self._changes(patches, level)
        if changed.any():
            self._has_changed, self._grid = True, self._grid.copy()
            for low, high in _areas(changed):
                self._detect(small, low, high, level)
        cell, burnt = (
            CELL / self._scale,
            cv2.inRange(patches[::2, ::2], (BURNT_OUT,) * 3, (255,) * 3),
        )
        glare = CoverMap(burnt * np.float32(1 / 255), cell)
        return Scan(
            frame,
            self._scale,
            self._grid,
            CoverMap(changed.astype(np.float32), cell),
            glare,
            level / 255,
        )

    def _focus(self, frame: Frame) -> None:
        """By the cards in the last frame; only if there were none is every size searched."""
        self._focused_at, self._has_changed = frame.t, False
        recent = detector.outlines(self._grid, self._scale) if self._scale else []
        size = _typical_size(recent) or _typical_size(find_cards(frame.picture))
        longer_side = max(frame.picture.shape[:2])
        scale = self._scale or FIRST_SIDE / longer_side
        scale = min(BEST_SIZE / size, LONGEST_SIDE / longer_side) if size else scale
        if abs(scale - self._scale) > 0.22 * scale:
            self._scale, self._reference = scale, np.empty(0)

    def _changes(self, patches: Image, level: int) -> Image:
        """The cells that differ from when they were last detected."""
        rows, columns = patches.shape[0] // 2, patches.shape[1] // 2
        if patches.shape != self._reference.shape:
            self._reference = patches
            self._grid = np.zeros((outputs.CORNERS.stop, rows, columns), np.float32)
            return np.ones((rows, columns), np.uint8)
        noise = round(CHANGE * max(level, 77))
        moved = cv2.bitwise_not(
            cv2.inRange(cv2.absdiff(patches, self._reference), (0, 0, 0), (noise,) * 3)
        )
        cv2.copyTo(patches, moved, self._reference)
        return (_halved(moved) > 0).astype(np.uint8)

    def _detect(self, small: Image, low: Floats, high: Floats, level: int) -> None:
        step, shape = PADDING // CELL, np.array(self._grid.shape[1:])
        start = np.maximum(low - CONTEXT, 0)
        size = np.minimum(-(-(high + CONTEXT - start) // step) * step, shape)
        start = np.minimum(start, shape - size)
        answers = detector.detect(small[_window(start * CELL, (start + size) * CELL)], level)
        self._grid[:, *_window(low, high)] = answers[:, *_window(low - start, high - start)]


def _typical_size(found: Sequence[Outline | Sighting]) -> float | None:
    """Half-way between far cards and near ones. What is unlike the best few is the tablecloth."""
    plain = [
        each.quad for each in sorted(found, key=lambda e: -e.score) if each.score > PLAIN_SCORE
    ]
    if not plain:
        return None
    sizes = np.sqrt(quads.area(np.array(plain)))
    ratios = sizes / np.percentile(sizes[:3], 50, method="lower")
    alike = sizes[np.maximum(ratios, 1 / ratios) < UNLIKE]
    typical = float(np.sqrt(np.percentile(alike, [10, 90]).prod()))
    is_spread = len(alike) >= FEW_CARDS
    return typical if is_spread else min(typical, ROOM_FOR_FARTHER * float(alike.max()))


def _areas(changed: Image) -> Iterator[tuple[Floats, Floats]]:
    """A box of cells around each group of changes: two arms are two boxes, unless one is less."""
    spread = cv2.dilate(changed, np.ones((2 * SPREAD + 1,) * 2, np.uint8))
    boxes = cv2.connectedComponentsWithStats(spread)[2][1:, :4]
    whole = np.array([cv2.boundingRect(spread)])
    apart, together = (
        (each[:, 2:] + 2 * CONTEXT + 2).prod(axis=1).sum() for each in (boxes, whole)
    )
    for x, y, width, height in boxes if apart < together else whole:
        yield np.array([y, x]), np.array([y + height, x + width])


def _halved(picture: Image) -> Image:
    return cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def _window(start: Floats, stop: Floats) -> tuple[slice, slice]:
    return slice(start[0], stop[0]), slice(start[1], stop[1])
