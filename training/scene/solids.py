"""Paints rounded solids, such as limbs, with their depth, so that a card can pass between them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from cardref.vision.types import Floats, Image
from training.chance import Rng, clouds
from training.scene.camera import Camera
from training.scene.canvas import Canvas, Window, streak_kernel

FINEST = 0.55
"""Pixels a millimetre. Limbs are soft, so they are drawn coarsely and then enlarged."""
FAR = np.float32(-1e4)
NEAREST_MM = 130
"""What is nearer to the lens than this is left out."""


class Bone(NamedTuple):
    """The solid that a ball sweeps as it goes from one point to another."""

    start: Floats
    end: Floats
    radii: tuple[float, float]
    material: int = 0


@dataclass(frozen=True)
class Finish:
    """What the solids are made of, and how they are lit."""

    colours: Floats
    """One for each material."""
    roughness: Floats
    """For each material, how far the mottle shows on it."""
    mottle: Floats
    light: Floats
    """The way to the lamp, on the picture's axes."""
    ambient: float
    shine: float

    @classmethod
    def random(cls, rng: Rng, colours: Sequence[Floats], roughness: Sequence[float]) -> "Finish":
        light = np.r_[rng.normal(0, 0.6, 2), 1]
        cells = int(rng.integers(12, 70))
        mottle = clouds(rng, (256, 256), (cells, int(rng.integers(12, 70))))
        return cls(
            np.array(colours, np.float32),
            np.array(roughness, np.float32),
            mottle + clouds(rng, (256, 256), (7, 7)),
            light / np.linalg.norm(light),
            ambient=rng.uniform(0.3, 0.75),
            shine=rng.uniform(0, 0.22),
        )


@dataclass(frozen=True)
class Layer:
    """Solids as a camera sees them, ready to be laid over its picture."""

    window: Window
    colour: Image
    alpha: Floats

    def paint(self, canvas: Canvas, owner: int) -> None:
        canvas.blend(self.window, self.colour, self.alpha, owner)


def layer_of(
    canvas: Canvas,
    bones: Sequence[Bone],
    finish: Finish,
    cards: Sequence[Floats] = (),
    streak: Floats | None = None,
) -> Layer | None:
    """Without what lies behind any of the `cards`, and smeared by `streak` pixels."""
    camera = canvas.camera
    ends = np.array([(bone.start, bone.end) for bone in bones])
    in_view = camera.depth(ends).min(axis=1) > NEAREST_MM
    if not in_view.any():
        return None
    bones, ends = [bone for bone, shows in zip(bones, in_view, strict=True) if shows], ends[in_view]
    pixels, scales = camera.project(ends), camera.scale_at(ends)
    radii = np.array([bone.radii for bone in bones]) * scales
    bounds = np.concatenate([pixels - radii[..., None], pixels + radii[..., None]]).reshape(-1, 2)
    smear = 0 if streak is None else float(np.abs(streak).max())
    if not (window := canvas.window(bounds, margin=2 + smear / 2)):
        return None
    size = canvas.picture[window].shape[1::-1]
    zoom = min(1.0, FINEST / float(np.median(scales)))
    origin = np.array([window[1].start, window[0].start])
    relief = _Relief(max(round(size[1] * zoom), 2), max(round(size[0] * zoom), 2))
    for bone, at, radius, depth, scale in zip(
        bones, (pixels - origin) * zoom, radii * zoom, camera.depth(ends), scales, strict=True
    ):
        relief.add(at, radius, depth, float(scale.mean()) * zoom, bone.material)
    alpha = (relief.nearness > FAR).astype(np.float32)
    colour = _lit(relief, alpha, finish, float(np.median(scales)) * zoom)
    for corners in cards:
        alpha[relief.is_behind(camera, corners, origin, zoom)] = 0
    kernel = streak_kernel(np.zeros(2) if streak is None else streak * zoom)
    kernel = cv2.GaussianBlur(kernel, (3, 3), 0.6, borderType=cv2.BORDER_CONSTANT)
    kernel = kernel / kernel.sum()
    colour = cv2.filter2D(colour * alpha[..., None], -1, kernel)
    alpha[:] = cv2.filter2D(alpha, -1, kernel).clip(0, 1)
    colour = cv2.convertScaleAbs(colour / (alpha[..., None] + 1e-3))
    padded = cv2.dilate(colour, np.ones((3, 3), np.uint8))  # or enlarging would draw a dark rim
    cv2.copyTo(colour, (alpha > 0.02).view(np.uint8), padded)
    return Layer(window, cv2.resize(padded, size), cv2.resize(alpha, size))


def cast_shadow(canvas: Canvas, bones: Sequence[Bone], slant: Floats, depth: float) -> None:
    """`slant` is how far a shadow falls aside for each millimetre of height."""
    ends = np.array([(bone.start, bone.end) for bone in bones])
    on_table = np.dstack([ends[..., :2] + ends[..., 2:] * slant, 0 * ends[..., 2]])
    pixels = canvas.camera.project(on_table)
    widths = canvas.camera.scale_at(on_table).min(axis=1) * [sum(bone.radii) for bone in bones]
    if not (window := canvas.window(pixels.reshape(-1, 2), margin=widths.max())):
        return
    height, width = canvas.picture[window].shape[:2]
    coarse = 4
    mask = np.zeros((height // coarse + 1, width // coarse + 1), np.uint8)
    points = ((pixels - (window[1].start, window[0].start)) / coarse).round().astype(int)
    for (start, end), across in zip(points.tolist(), widths, strict=True):
        cv2.line(mask, start, end, 255, int(np.clip(across / coarse, 1, 200)))
    soft = cv2.GaussianBlur(mask * np.float32(depth / 255), (0, 0), 1 + widths.min() / 8)
    canvas.darken(window, cv2.resize(soft, (width, height)))


class _Relief:
    """At each pixel, the nearest surface and its material."""

    def __init__(self, rows: int, columns: int) -> None:
        self.nearness = np.full((rows, columns), FAR)
        """Minus its millimetres from the lens."""
        self.materials = np.zeros((rows, columns), np.uint8)
        self._y, self._x = np.ogrid[:rows, :columns]
        self._y, self._x = self._y.astype(np.float32), self._x.astype(np.float32)

    def add(self, ends: Floats, radii: Floats, depths: Floats, scale: float, material: int) -> None:
        (x0, y0), (x1, y1) = ends.tolist()
        (r0, r1), (d0, d1) = radii.tolist(), depths.tolist()
        rows = slice(max(int(min(y0 - r0, y1 - r1)), 0), max(int(max(y0 + r0, y1 + r1)) + 2, 0))
        columns = slice(max(int(min(x0 - r0, x1 - r1)), 0), max(int(max(x0 + r0, x1 + r1)) + 2, 0))
        known = self.nearness[rows, columns]
        if not known.size:
            return
        x, y, dx, dy = self._x[:, columns] - x0, self._y[rows] - y0, x1 - x0, y1 - y0
        length = dx * dx + dy * dy + 1e-6
        along = (x * (dx / length) + y * (dy / length)).clip(0, 1)
        bulge = (r0 + (r1 - r0) * along) ** 2 - (x - along * dx) ** 2 - (y - along * dy) ** 2
        nearness = np.sqrt(np.abs(bulge)) / scale - d0 - (d1 - d0) * along
        is_nearest = (bulge > 0) & (nearness > known)
        np.copyto(known, nearness, where=is_nearest)
        self.materials[rows, columns][is_nearest] = material

    def is_behind(self, camera: Camera, corners: Floats, origin: Floats, zoom: float) -> Floats:
        quad = (camera.project(corners) - origin) * zoom
        inside = np.zeros(self.materials.shape, np.uint8)
        cv2.fillConvexPoly(inside, quad.round().astype(np.int32), 1)
        # Across a flat thing, one over the depth is linear in the picture.
        a, b, c = np.linalg.lstsq(np.c_[quad, np.ones(4)], 1 / camera.depth(corners))[0]
        return np.asarray((inside > 0) & (-self.nearness * (a * self._x + b * self._y + c) > 1))


def _lit(relief: _Relief, alpha: Floats, finish: Finish, scale: float) -> Floats:
    def smoothed(millimetres: float) -> Floats:
        side = 2 * max(round(millimetres * scale), 1) + 1
        total = cv2.blur(relief.nearness * alpha, (side, side))
        return np.asarray(total / (cv2.blur(alpha, (side, side)) + 1e-6))

    surface = smoothed(3)
    across, down = (
        (cv2.Sobel(surface, -1, *order) * (-scale / 8)).clip(-1.5, 1.5)
        for order in ((1, 0), (0, 1))
    )
    x, y, z = finish.light.tolist()
    facing = ((across * x + down * y + z) / np.sqrt(1 + across**2 + down**2)).clip(0, 1)
    creases = ((relief.nearness - smoothed(8)) / 14).clip(-0.45, 0.05)
    light = finish.ambient + (1.12 - finish.ambient) * facing + creases
    rows, columns = alpha.shape
    mottle = cv2.copyMakeBorder(finish.mottle, 0, rows, 0, columns, cv2.BORDER_REFLECT)
    light = (light * (1 + mottle[:rows, :columns] * finish.roughness[relief.materials])).clip(0.05)
    gleam = 255 * finish.shine * facing**8
    # Shade on skin is red.
    gains = cv2.merge([light**1.25, light**1.15, light**0.9])
    return np.asarray(finish.colours[relief.materials] * gains + gleam[..., None], np.float32)
