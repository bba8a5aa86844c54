"""Undoes the camera's movement, so that a card that lies still keeps its corners."""

from collections.abc import Sequence

import cv2
import numpy as np

from cardref.vision import quads
from cardref.vision.sighting import Reading, Sighting
from cardref.vision.types import Floats, Pixels, Quad

MOVED, AGREEMENT = 0.025, 0.1
"""In card lengths: more than the corners' noise, and the error of a landmark that lay still."""
MOST = 0.7
"""The share of the landmarks that must have moved as one."""


class Steadier:
    """Maps the picture as it is now to the steady picture: the one before any movement."""

    def __init__(self) -> None:
        self._matrix: Floats | None = None
        self._inverse: Floats | None = None

    def steadied(self, quad: Quad) -> Quad:
        return quad if self._matrix is None else quads.transform(self._matrix, quad)

    def in_picture(self, points: Pixels) -> Pixels:
        return points if self._inverse is None else quads.transform(self._inverse, points)

    def follow(self, landmarks: Sequence[tuple[Reading, Quad]], seen: Sequence[Sighting]) -> bool:
        """Corrects the map if most of the landmarks have moved as one. Returns whether it did."""
        faces = [(each.reading, each.quad) for each in seen if each.reading and not each.buried]
        pairs = []
        for reading, spot in landmarks:
            matches = [quad for other, quad in faces if other.named == reading.named]
            if len(matches) == 1 and reading.named.rank:
                pairs.append((self.steadied(matches[0]), spot))
        if len(pairs) < max(2, len(landmarks) / 3):
            return False
        now, before = np.array(pairs).swapaxes(0, 1)
        now = quads.aligned(now, _turned_like(before, now))
        length = float(np.median([quads.length(spot) for spot in before]))
        if (np.linalg.norm((now - before).mean(axis=1), axis=1) > MOVED * length).mean() < MOST:
            return False
        shift, agreeing = cv2.estimateAffine2D(
            np.concatenate(now), np.concatenate(before), ransacReprojThreshold=AGREEMENT * length
        )
        if shift is None or agreeing.mean() < MOST:
            return False
        step = np.vstack([shift, [0, 0, 1]])
        self._matrix = step if self._matrix is None else step @ self._matrix
        self._inverse = np.linalg.inv(self._matrix)
        return True


def _turned_like(cards: Quad, others: Quad) -> Quad:
    """The cards, turned as one until they lie as the others do. A whole picture can turn over."""
    corners, middles = cards @ [1, 1j], others.mean(axis=1) @ [1, 1j]
    turned = corners * np.vdot(corners.mean(axis=1) - corners.mean(), middles - middles.mean())
    return np.stack([turned.real, turned.imag], axis=-1)
