"""Watches a video, and looks again only where the picture changed."""

from dataclasses import dataclass

import cv2
import numpy as np

from cardref.models import outputs
from cardref.models.outputs import CELL, PADDING
from cardref.vision import detector, quads, reader
from cardref.vision.detector import Outline, sigmoid
from cardref.vision.photo import find_cards
from cardref.vision.sighting import CoverMap, Frame, Scene, Sighting
from cardref.vision.types import Floats, Image

BEST_SIZE = 44
"""The root of a card's area, in pixels, at which the detector is both quick and exact."""
LONGEST_SIDE = 1152
REFOCUS_SECONDS = 3.0
REREAD_SECONDS = 1.0
CHANGE = 0.07
"""A difference in a small patch, as a share of the picture's brightest part, that is not noise."""
CONTEXT = 5
"""Cells around a change that the detector needs to see."""


@dataclass(frozen=True)
class _Memory:
    outline: Outline
    sighting: Sighting | None
    t: float


class Eye:
    def __init__(self) -> None:
        self._scale = 0.0
        self._focused_at = -np.inf
        self._reference: Image = np.empty(0)
        self._grid: Floats = np.empty(0)
        self._outlines: list[Outline] = []
        self._memories: list[_Memory] = []

    def look(self, frame: Frame, *, refocus: bool = False) -> Scene:
        """With `refocus`, check now and then what size the cards have."""
        if not self._scale or (refocus and frame.t - self._focused_at >= REFOCUS_SECONDS):
            self._focus(frame)
        small = detector.shrink(frame.picture, self._scale)
        brightness = float(np.percentile(small[::CELL, ::CELL], 99)) / 255
        changed = self._update_grid(small, brightness)
        cell = CELL / self._scale
        self._read(frame, CoverMap(changed, cell))
        odds = sigmoid(self._grid[: outputs.FIT.start])
        return Scene(
            frame.t,
            reader.distinct([memory.sighting for memory in self._memories if memory.sighting]),
            hands=CoverMap(odds[outputs.HAND], cell),
            cards=CoverMap(odds[outputs.FACE] + odds[outputs.BACK], cell),
            brightness=brightness,
        )

    def _focus(self, frame: Frame) -> None:
        self._focused_at = frame.t
        longer_side = max(frame.picture.shape[:2])
        cards = [card.quad for card in find_cards(frame.picture) if card.score > 0.3]
        if cards:
            size = np.sqrt(np.median(quads.area(np.array(cards))))
            scale = min(BEST_SIZE / size, LONGEST_SIDE / longer_side)
        else:
            scale = self._scale or 512 / longer_side
        if abs(scale - self._scale) > 0.1 * scale:
            self._scale, self._reference = scale, np.empty(0)

    def _update_grid(self, small: Image, brightness: float) -> Floats:
        """Run the detector over what changed, and return the cells that did."""
        patches = cv2.resize(small, None, fx=2 / CELL, fy=2 / CELL, interpolation=cv2.INTER_AREA)
        rows, columns = small.shape[0] // CELL, small.shape[1] // CELL
        if patches.shape != self._reference.shape:
            self._reference = patches
            self._grid = np.zeros((outputs.CORNERS.stop, rows, columns), np.float32)
            moved = np.ones(patches.shape[:2], bool)
        else:
            difference = cv2.absdiff(patches, self._reference).max(axis=2)
            moved = difference > 255 * CHANGE * max(brightness, 0.3)
        changed = np.asarray(moved.reshape(rows, 2, columns, 2).any(axis=(1, 3)), np.float32)
        if changed.any():
            self._reference[moved] = patches[moved]
            self._detect_around(small, changed)
        return changed

    def _detect_around(self, small: Image, changed: Floats) -> None:
        step = PADDING // CELL
        where = np.argwhere(changed)
        first, last = where.min(axis=0), where.max(axis=0) + 1
        start = np.maximum(first - 2 * CONTEXT, 0) // step * step
        stop = np.minimum(-(-(last + 2 * CONTEXT) // step) * step, changed.shape)
        answers = detector.detect(small, _window(start * CELL, stop * CELL))
        # Cells at the window's edge saw too little of their surroundings to be kept.
        low, high = np.maximum(first - CONTEXT, 0), np.minimum(last + CONTEXT, changed.shape)
        self._grid[:, *_window(low, high)] = answers[:, *_window(low - start, high - start)]
        self._outlines = detector.outlines(self._grid, self._scale)

    def _read(self, frame: Frame, changed: CoverMap) -> None:
        fresh = [memory for memory in self._memories if frame.t - memory.t < REREAD_SECONDS]
        known = np.array([memory.outline.quad for memory in fresh]).reshape(-1, 4, 2)
        kept, unread = [], []
        for outline in self._outlines:
            gaps = quads.distance(outline.quad, known)
            if fresh and gaps.min() < 0.05 and not changed.within(outline.quad):
                kept.append(fresh[gaps.argmin()])
            else:
                unread.append(outline)
        sightings = reader.read(frame.picture, unread)
        self._memories = kept + [
            _Memory(*pair, frame.t) for pair in zip(unread, sightings, strict=True)
        ]


def _window(start: Floats, stop: Floats) -> tuple[slice, slice]:
    return slice(start[0], stop[0]), slice(start[1], stop[1])
