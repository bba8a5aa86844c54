"""Paints a table and what lies on it, back to front, and remembers what shows at each pixel."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from cardref.vision.quads import UNIT_SQUARE, sides
from cardref.vision.types import Floats, Image, Quad
from training.art.deck import rounded_outline
from training.scene.camera import Camera, turn

NOTHING, BOX, BODY, HAND = 0, 238, 239, 240
"""Values in `Canvas.owners`. Cards are numbered from 1, and arms from `HAND`."""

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
    def __init__(
        self, camera: Camera, picture: Image, shadow: float = 0.3, slant: tuple[int, int] = (0, 0)
    ) -> None:
        """A card's rim of shadow is `shadow` deep, and lies `slant` pixels down and across."""
        self.camera = camera
        self.picture = picture.copy()
        self.owners = np.zeros(picture.shape[:2], np.uint8)
        self.shadow = shadow
        self.slant = slant

    def paint_card(
        self,
        art: Image,
        corners: Floats,
        owner: int = NOTHING,
        tint: Floats | float = 1,
        bow: float = 0,
    ) -> Quad:
        """`bow` is how many millimetres the middle of a bent card stands off its ends."""
        quad = self.camera.project(corners)
        scale = float(self.camera.scale_at(corners).mean())
        if window := self.window(quad, margin=3 + (2 + abs(bow)) * scale):
            origin = window[1].start, window[0].start
            colour, alpha = _warp(art, quad - origin, self.picture[window].shape[1::-1])
            if bow:
                colour, alpha = _bent(colour, alpha, quad - origin, bow * scale)
            rim = cv2.GaussianBlur(alpha, (0, 0), 0.4 + 0.45 * scale)
            self.darken(window, np.roll(rim, self.slant, axis=(0, 1)) * self.shadow)
            self.blend(window, cv2.transform(colour, np.eye(3) * tint), alpha, owner)
        return quad

    def cast_shadow(self, outline: Floats, depth: float, softness: float) -> None:
        """Darkens the table within a convex outline. `softness` is in pixels."""
        points = self.camera.project(outline)
        if window := self.window(points, margin=3 * softness):
            shade = np.zeros(self.picture[window].shape[:2], np.float32)
            corners = (points - (window[1].start, window[0].start)).astype(np.int32)
            cv2.fillConvexPoly(shade, corners, depth)
            self.darken(window, cv2.GaussianBlur(shade, (0, 0), softness))

    def smear(self, owners: range, step: Floats) -> None:
        """Blurs some things, which moved by `step` pixels while the shutter was open."""
        moving = cv2.inRange(self.owners, np.array(owners[0]), np.array(owners[-1]))
        left, top, width, height = cv2.boundingRect(moving)
        kernel = streak_kernel(step)
        box = np.array([[left, top], [left + width, top + height]])
        if width and (window := self.window(box, margin=len(kernel) / 2 + 2)):
            alpha = (cv2.filter2D(moving[window] * np.float32(3 / 255), -1, kernel)).clip(0, 1)
            area = self.picture[window]
            area[:] = cv2.blendLinear(area, cv2.filter2D(area, -1, kernel), 1 - alpha, alpha)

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


def streak_kernel(step: Floats) -> Floats:
    end = (step / 2).round().astype(int).clip(-25, 25)
    reach = int(np.abs(end).max()) + 1
    kernel = np.zeros((2 * reach + 1,) * 2, np.float32)
    cv2.line(kernel, tuple(reach - end), tuple(reach + end), 1)
    return np.asarray(kernel / kernel.sum())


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


def _bent(colour: Image, alpha: Floats, quad: Quad, rise: float) -> tuple[Image, Floats]:
    """The card arched along its length by `rise` pixels, and lit more at one end."""
    grid = np.indices(alpha.shape, np.float32)
    y, x = np.asarray(grid[0]), np.asarray(grid[1])
    centre, along = quad.mean(axis=0), sides(quad)[1]
    end = ((np.dstack([x, y]) - centre) @ along * 2 / (along @ along)).clip(-1, 1)
    y += rise * (1 - end**2)
    lit = cv2.convertScaleAbs(colour * (0.93 + 0.07 * np.sign(rise) * end)[..., None])
    return cv2.remap(lit, x, y, cv2.INTER_LINEAR), cv2.remap(alpha, x, y, cv2.INTER_LINEAR)


@cache
def _outline(width: int, height: int) -> Floats:
    return cv2.resize(rounded_outline(), (width, height), interpolation=cv2.INTER_AREA)
