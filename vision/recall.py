"""Knows a card that was read before by its pixels, though a shadow or a finger is on it now."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import dist

import cv2
import numpy as np

from cardref.vision import quads
from cardref.vision.detector import Outline
from cardref.vision.scanner import Scan
from cardref.vision.sighting import Sighting
from cardref.vision.types import Floats, Image

SAME_OUTLINE = 0.12
"""In shares of a card."""
WITHOUT_RIM = 0.9
"""Of a card's size. Its very edge changes with whatever lies beside it."""
SHADOW_PIXELS = 7
"""The light is taken to be even across this many."""
DEEPEST_SHADOW = 0.45
"""The least share of the light that a shadow leaves."""
DIFFERENT, MOST_SPECKS = 0.12, 2
"""A pixel's change, as a share of the picture's brightest part, and how many may be noise."""
FINGERTIP, MOST_COVERED = 0.03, 0.45
"""Shares of a card: the least that a hand has on it, and the most with which it is still known."""


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A reading, with the part of the detector's picture that it was taken from."""

    outline: Outline
    sighting: Sighting | None
    until: float
    view: tuple[float, tuple[int, ...]]
    """The scale and the shape of that picture."""
    window: tuple[slice, slice]
    inside: Image
    """A mask of the card."""
    pixels: Floats
    light: Floats

    @classmethod
    def of(cls, scan: Scan, outline: Outline, seen: Sighting | None, until: float) -> "Snapshot":
        corners = quads.enlarged(scan.in_small(seen.quad if seen else outline.quad), WITHOUT_RIM)
        corners = corners.round().astype(np.int32)
        height, width = scan.small.shape[:2]
        left, top = np.clip(corners.min(axis=0), 0, (width - 1, height - 1)).tolist()
        right, bottom = np.maximum(corners.max(axis=0), (left, top)).tolist()
        window = np.s_[top : bottom + 1, left : right + 1]
        pixels = scan.small[window].astype(np.float32)
        inside = np.zeros(pixels.shape[:2], np.uint8)
        cv2.fillConvexPoly(inside, corners - (left, top), (255,))
        return cls(outline, seen, until, _view(scan), window, inside, pixels, _light(pixels))

    def changes(self, scan: Scan) -> Image:
        """A mask of the card's pixels that differ by more than a shadow explains."""
        pixels = scan.small[self.window].astype(np.float32)
        shade = np.clip(_light(pixels) / self.light, DEEPEST_SHADOW, 1 / DEEPEST_SHADOW)
        errors, most = pixels / shade[..., None] - self.pixels, DIFFERENT * 255 * scan.brightness
        if scan.has_wobbled:  # the part of a pixel that was not undone changes every edge
            cv2.GaussianBlur(errors, (3, 3), 0, errors)
        same = cv2.inRange(errors, (-most,) * 3, (most,) * 3)
        return cv2.subtract(self.inside, same)


class Recall:
    def __init__(self) -> None:
        self._snapshots: list[Snapshot] = []

    def note(self, snapshot: Snapshot) -> None:
        for old in list(self._of(snapshot.outline)):
            self._snapshots.remove(old)
        self._snapshots.append(snapshot)

    def forget_the_old(self, scan: Scan) -> None:
        t, view = scan.frame.t, _view(scan)
        self._snapshots = [old for old in self._snapshots if t < old.until and old.view == view]

    def known(self, scan: Scan, outline: Outline) -> Snapshot | None:
        """The earlier reading of what lies at an outline, if that is still what shows."""
        old = next(self._of(outline), None)
        if not old:
            return None
        changes = old.changes(scan)
        changed = cv2.countNonZero(changes)
        if changed <= MOST_SPECKS:
            return old
        share = changed / cv2.countNonZero(old.inside)
        if not old.sighting or share > MOST_COVERED:
            return None
        if cv2.countNonZero(cv2.subtract(changes, scan.near_hands[old.window])) > MOST_SPECKS:
            return None
        return replace(old, sighting=replace(old.sighting, under_hand=share > FINGERTIP))

    def _of(self, outline: Outline) -> Iterator[Snapshot]:
        centre, reach = outline.centre, SAME_OUTLINE * outline.length
        near = [old for old in self._snapshots if dist(old.outline.centre, centre) <= reach]
        return (e for e in near if quads.distance(e.outline.quad, outline.quad) < SAME_OUTLINE)


def _view(scan: Scan) -> tuple[float, tuple[int, ...]]:
    return scan.scale, scan.small.shape


def _light(pixels: Floats) -> Floats:
    grey = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)
    return np.asarray(cv2.blur(grey, (SHADOW_PIXELS, SHADOW_PIXELS)) + 1)
