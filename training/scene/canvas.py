"""Paints a table and what lies on it, back to front, and remembers what shows at each pixel."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from cardref.vision.quads import UNIT_SQUARE
from cardref.vision.types import Floats, Image, Quad
from training.art.deck import rounded_outline
from training.scene.camera import Camera, turn

NOTHING, HAND = 0, 255
"""Values in `Canvas.owners`; those between them number the cards."""

Window = tuple[slice, slice]


@dataclass(frozen=True)
class Pose:
    """Where a card is: its centre, its turn about z, and its tilt about its long axis."""

    x: float
    y: float
    z: float = 0
    angle: float = 0
    tilt: float = 0

    def corners(self, size: tuple[float, float]) -> Floats:
        across, along = ((UNIT_SQUARE - 0.5) * size).T
        sin, cos = np.sin(np.radians(self.tilt)), np.cos(np.radians(self.tilt))
        tilted = np.column_stack([across * cos, along, across * sin + abs(sin) * size[0] / 2])
        return np.asarray(tilted @ turn(self.angle).T + [self.x, self.y, self.z])


class Canvas:
    def __init__(self, camera: Camera, picture: Image, shadow: float = 0.3) -> None:
        self.camera = camera
        self.picture = picture.copy()
        self.owners = np.zeros(picture.shape[:2], np.uint8)
        self.shadow = shadow

    def paint_card(
        self, art: Image, corners: Floats, owner: int = NOTHING, tint: Floats | float = 1
    ) -> Quad:
        quad = self.camera.project(corners)
        scale = float(self.camera.scale_at(corners).mean())
        if window := self.window(quad, margin=3 + 2 * scale):
            origin = window[1].start, window[0].start
            colour, alpha = _warp(art, quad - origin, self.picture[window].shape[1::-1])
            self.darken(window, cv2.GaussianBlur(alpha, (0, 0), 0.4 + 0.45 * scale) * self.shadow)
            self.blend(window, cv2.transform(colour, np.eye(3) * tint), alpha, owner)
        return quad

    def window(self, points: Floats, margin: float) -> Window | None:
        low = np.maximum(points.min(axis=0) - margin, 0).astype(int)
        high = np.minimum(points.max(axis=0) + margin, self.camera.size).astype(int)
        return (slice(low[1], high[1]), slice(low[0], high[0])) if (high - low > 3).all() else None

    def darken(self, window: Window, amount: Floats) -> None:
        area = self.picture[window]
        area[:] = cv2.blendLinear(area, np.zeros_like(area), 1 - amount, amount)

    def blend(self, window: Window, colour: Image, alpha: Floats, owner: int) -> None:
        area = self.picture[window]
        area[:] = cv2.blendLinear(area, colour, 1 - alpha, alpha)
        self.owners[window][alpha > 0.5] = owner


def bare_table(camera: Camera, top: Image, span_mm: float, angle: float = 0) -> Image:
    """The table's top, its picture `span_mm` wide and repeated without end."""
    scale = span_mm / top.shape[1]
    to_picture = camera.table_to_picture @ turn(angle) @ np.diag([scale, scale, 1])
    # Mirroring is slow for the far-off pixels near the horizon; wrapping is not.
    tile = cv2.copyMakeBorder(top, 0, top.shape[0], 0, top.shape[1], cv2.BORDER_REFLECT)
    return cv2.warpPerspective(tile, to_picture, camera.size, borderMode=cv2.BORDER_WRAP)


def _warp(art: Image, quad: Quad, size: tuple[int, ...]) -> tuple[Image, Floats]:
    # Shrinking first keeps fine print from aliasing.
    edges = np.linalg.norm(quad[[1, 3]] - quad[0], axis=1)
    halvings = np.clip(np.log2(np.divide(art.shape[1::-1], edges + 1)) + 0.3, 0, 3).astype(int)
    width, height = (int(side) for side in art.shape[1::-1] // 2**halvings)
    small = cv2.resize(art, (width, height), interpolation=cv2.INTER_AREA)
    source = UNIT_SQUARE * np.array([width, height], np.float32) - 0.5
    matrix = cv2.getPerspectiveTransform(source, quad.astype(np.float32))
    colour = cv2.warpPerspective(small, matrix, size, borderMode=cv2.BORDER_REPLICATE)
    return colour, cv2.warpPerspective(_outline(width, height), matrix, size)


@cache
def _outline(width: int, height: int) -> Floats:
    return cv2.resize(rounded_outline(), (width, height), interpolation=cv2.INTER_AREA)
