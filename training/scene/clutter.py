"""Paints the things that lie about on a kitchen table and are no part of the game."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import cv2
import numpy as np

from cardref.vision.quads import card_to_picture, transform
from cardref.vision.types import Floats, Image, Quad
from training.art.deck import HEIGHT, WIDTH, Deck
from training.art.patterns import BACK_INKS, box_front, cartoon, clutter
from training.chance import Rng, log_uniform, pick
from training.scene.canvas import BOX, Canvas, Pose

StrayKind = Literal["box", "phone", "mug", "joker"]
SIZES: dict[StrayKind, tuple[float, float, float]] = {
    "box": (68, 94, 18),
    "phone": (72, 150, 8),
    "mug": (82, 82, 90),
    "joker": (62, 88, 0),
}
"""Width, length and height, in millimetres."""


@dataclass(frozen=True)
class Stray:
    kind: StrayKind
    top: Pose


def paint_stray(rng: Rng, canvas: Canvas, deck: Deck, stray: Stray) -> None:
    if stray.kind == "mug":
        paint_mug(rng, canvas, stray.top)
        return
    width, length, height = SIZES[stray.kind]
    ink = pick(rng, BACK_INKS) if stray.kind == "box" else (24, 22, 22)
    plain = np.full((HEIGHT, WIDTH, 3), ink, np.uint8)
    for z in np.arange(0, height, 1.5):
        canvas.paint_card(plain, replace(stray.top, z=z).corners((width, length)), tint=0.7)
    top = deck.joker if stray.kind == "joker" else plain
    if stray.kind == "box":
        rim = int(rng.integers(6, 22))
        top[rim:-rim, rim:-rim] = cv2.resize(deck.face(0, 0), (WIDTH - 2 * rim, HEIGHT - 2 * rim))
    canvas.paint_card(top, stray.top.corners((width, length)), tint=0.93)


def paint_box(rng: Rng, canvas: Canvas, card: Image, pose: Pose) -> Quad:
    """A card box of any make, with `card` printed on it. Returns the corners of its front."""
    size, height = (rng.uniform(62, 70), rng.uniform(90, 96)), rng.uniform(15, 21)
    ink = np.array(pick(rng, BACK_INKS)) * rng.uniform(0.7, 1.2, 3)
    side = np.full((8, 8, 3), ink.clip(0, 255), np.uint8)
    shade = rng.uniform(0.5, 0.9)
    for z in np.arange(0, height, 2):
        canvas.paint_card(side, replace(pose, z=z).corners(size), tint=shade)
    front = box_front(rng, card, ink)
    return canvas.paint_card(front, replace(pose, z=height).corners(size), BOX, tint=0.95)


def paint_toy(rng: Rng, canvas: Canvas, pose: Pose, textures: Sequence[Image]) -> Quad:
    """A coaster, a counter or some other round thing. Returns a card's outline around it."""
    quad = canvas.camera.project(pose.corners((62, 88)))
    width, height = log_uniform(rng, 30, 120) * rng.uniform(0.7, 1.3, 2)
    scratch = Canvas(canvas.camera, canvas.picture)
    art = pick(rng, [cartoon, clutter])(rng, textures)
    around = scratch.paint_card(art, pose.corners((width, height)), tint=rng.uniform(0.4, 1, 3))
    angles = np.linspace(0, 2 * np.pi, pick(rng, [4, 7, 30, 30]))
    rim = transform(card_to_picture(around), 0.5 + np.c_[np.cos(angles), np.sin(angles)] / 2)
    mask = cv2.fillConvexPoly(np.zeros_like(canvas.owners), rim.astype(np.int32), 1)
    cv2.copyTo(scratch.picture, mask, canvas.picture)
    return quad


def paint_mug(rng: Rng, canvas: Canvas, top: Pose) -> None:
    glaze, radius = rng.uniform(150, 240) * rng.uniform(0.8, 1, 3), SIZES["mug"][0] / 2
    angles = np.linspace(0, 2 * np.pi, 40)
    circle = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])

    def ring(z: float, share: float) -> Floats:
        return canvas.camera.project(circle * radius * share + [top.x, top.y, z])

    side = np.vstack([ring(0, 0.9), ring(top.z, 1)])
    coffee = np.array([25, 45, 80])
    for points, colour in (
        (side, 0.75 * glaze),
        (ring(top.z, 1), glaze),
        (ring(top.z, 0.86), coffee),
    ):
        outline = cv2.convexHull(points.round().astype(np.int32))
        cv2.fillConvexPoly(canvas.picture, outline, colour.tolist(), cv2.LINE_AA)
