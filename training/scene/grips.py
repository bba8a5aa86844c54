"""Makes many arms of one photographed hand: any skin, light, sleeve, grip and speed."""

from dataclasses import replace

import cv2
import numpy as np

from cardref.vision.quads import UNIT_SQUARE, transform
from cardref.vision.types import Floats, Image
from training.art import patterns
from training.chance import Rng, chance, clouds, log_uniform, pick
from training.scene.canvas import Canvas
from training.scene.faults import streak
from training.scene.photo_hands import LENGTH, MARGIN, WIDTH, arm_picture, arm_points
from training.scene.skeleton import Arm

ROOM = 2 * WIDTH
"""The width of a bent arm's picture."""
KNUCKLES, WRIST = MARGIN + 85, MARGIN + 185
ARMLESS = 0.25
"""The share of hands that hide their own arms, as one does that points at the camera."""
CAMOUFLAGED = 0.3
"""The share of hands that take the table's colour, where that could be a skin's."""


class Grip:
    """One arm, posed over a canvas."""

    def __init__(
        self, rng: Rng, cut_out: Image, canvas: Canvas, fingertips: Floats, heading: float
    ) -> None:
        self._rng, self._canvas = rng, canvas
        arm = replace(Arm.random(rng), skin=any_skin(rng, canvas.picture))
        colour, alpha = arm_picture(cut_out, arm)
        _dress(rng, colour, arm)
        if chance(rng, ARMLESS):
            end = rng.integers(KNUCKLES + 30, WRIST + 50)
            y, x = np.ogrid[:LENGTH, -WIDTH // 2 : WIDTH // 2]
            alpha *= y < end - x**2 / 70
        layers, landmarks = _bent(rng, np.dstack([_lit(rng, colour, alpha), alpha]))
        size = arm.size * (log_uniform(rng, 0.6, 2.2) if chance(rng, 0.35) else 1)  # near the lens
        outline = UNIT_SQUARE * [ROOM, LENGTH] - [ROOM / 2, MARGIN]
        outline *= size * np.array([-1 if arm.left else 1, 1])
        quad = arm_points(canvas.camera, fingertips, np.array(heading), outline)
        self._matrix = cv2.getPerspectiveTransform(
            UNIT_SQUARE * np.array([ROOM, LENGTH], np.float32), quad.astype(np.float32)
        )
        self._layers = _blurred(rng, layers)
        self.points = transform(self._matrix, landmarks)
        """Its grip, its wrist and a point on its forearm, in the picture."""
        self.length = (WRIST - MARGIN) * size * float(canvas.camera.scale_at(fingertips))

    def paint(self, owner: int) -> None:
        self._paint(self._layers, owner, shadow=self._rng.uniform(0, 0.45))

    def paint_thumb(self, owner: int) -> None:
        """Paints a part of the hand again, over the cards that it holds."""
        rng, thumb = self._rng, np.zeros((LENGTH, ROOM), np.float32)
        tip = int(ROOM / 2 + rng.normal(0, 12)), int(MARGIN + rng.uniform(15, 55))
        cv2.line(thumb, tip, (int(ROOM / 2 + rng.normal(0, 25)), WRIST), 1, 22)
        self._paint(self._layers * cv2.blur(thumb, (3, 3))[..., None], owner, shadow=0)

    def _paint(self, layers: Floats, owner: int, shadow: float) -> None:
        canvas, everywhere = self._canvas, (slice(None), slice(None))
        seen = cv2.warpPerspective(layers, self._matrix, canvas.camera.size)
        alpha = np.ascontiguousarray(seen[..., 3])
        if shadow:
            shift = np.column_stack([np.eye(2), self._rng.normal(0, 14, 2)])
            cast = cv2.warpAffine(alpha, shift, canvas.camera.size)
            softness = int(self._rng.integers(5, 40))
            canvas.darken(everywhere, shadow * cv2.blur(cast, (softness, softness)))
        colour = cv2.convertScaleAbs(seen[..., :3] / (alpha[..., None] + 1e-4))
        canvas.blend(everywhere, colour, alpha, owner)


def any_skin(rng: Rng, table: Image) -> Floats:
    """Any skin, from pink to yellow, in any light."""
    blue, green, red = own = np.median(table[::32, ::32], axis=(0, 1))
    if blue < green < red < 2 * green and chance(rng, CAMOUFLAGED):
        return np.asarray(own * rng.uniform(0.9, 1.1) * rng.uniform(0.95, 1.05, 3))
    brightness = rng.uniform(65, 250)
    greenness = rng.uniform(0.58, 0.78) + 0.1 * brightness / 250
    return np.asarray(brightness * np.array([greenness * rng.uniform(0.68, 1.08), greenness, 1]))


def _dress(rng: Rng, colour: Floats, arm: Arm) -> None:
    """Gives the arm a patterned sleeve, a watch or a bracelet."""
    cuff = int(np.clip(MARGIN + arm.cuff_mm, WRIST + 10, LENGTH - 10))
    if chance(rng, 0.4):
        cloth = pick(rng, [patterns.tablecloth, patterns.card_back])(rng)
        colour[cuff:] = cv2.resize(cloth, (WIDTH, LENGTH - cuff)) * rng.uniform(0.3, 0.9)
    if chance(rng, 0.3):
        row, half = int(rng.integers(WRIST - 15, WRIST + 20)), int(rng.integers(2, 12))
        colour[row - half : row + half] = rng.uniform(10, 200) * rng.uniform(0.6, 1.2, 3)
        if half > 6:
            cv2.circle(colour, (WIDTH // 2, row), 18, [rng.uniform(10, 240)] * 3, -1)


def _lit(rng: Rng, colour: Floats, alpha: Floats) -> Floats:
    """The colours in light from one side, multiplied by their opacity. Shade on skin is red."""
    height = cv2.blur(cv2.blur(alpha, (21, 21)), (21, 21)) + 0.3 * cv2.blur(alpha, (9, 9))
    height += clouds(rng, (WIDTH, LENGTH), (9, 22)) * rng.uniform(0, 0.12)
    across, along = rng.normal(0, 0.9, 2)
    light = across * cv2.Sobel(height, -1, 1, 0) + along * cv2.Sobel(height, -1, 0, 1)
    light += (height - 1.2) * rng.uniform(0, 0.6)
    light += clouds(rng, (WIDTH, LENGTH), (3, 7)) * rng.uniform(0, 0.2)
    gains = [np.exp(light.clip(-1.2, 0.35) * depth) * alpha for depth in (1.2, 1.1, 0.9)]
    return np.asarray(colour * cv2.merge(gains), np.float32)


def _bent(rng: Rng, layers: Floats) -> tuple[Floats, Floats]:
    """The arm with its fingers curled, drawn together and swept aside, and its wrist turned.

    Also gives where its grip, its wrist and a point on its forearm then are.
    """
    rows = np.arange(LENGTH, dtype=np.float32)
    knuckles = MARGIN + (KNUCKLES - MARGIN) * rng.uniform(0.35, 1.1)
    wrist = knuckles + (WRIST - KNUCKLES) * rng.uniform(0.55, 1.1)
    stops = [0, MARGIN, knuckles, wrist, LENGTH]
    source_rows = np.interp(rows, stops, [0, MARGIN, KNUCKLES, WRIST, LENGTH])
    sweep, turn = rng.normal(0, 22), rng.uniform(-150, 150)
    middle = np.interp(rows, stops, [-sweep / 4, 0, sweep, sweep + rng.normal(0, 15), turn])
    pinch, roll = rng.uniform(0.6, 1.35), rng.uniform(0.75, 1.25)
    width = np.interp(rows, stops, [pinch, pinch, roll, 1.1, rng.uniform(1, 1.4)])
    x = (np.arange(ROOM) - ROOM / 2 - middle[:, None]) / width[:, None] + WIDTH / 2
    wobble = rng.uniform(0, 7)
    x = x.astype(np.float32) + clouds(rng, (ROOM, LENGTH), (12, 16)) * wobble
    y = source_rows[:, None].astype(np.float32) + clouds(rng, (ROOM, LENGTH), (18, 10)) * wobble
    marked = np.array([MARGIN + 14, wrist, wrist + 120], int)
    return cv2.remap(layers, x, y, cv2.INTER_LINEAR), np.c_[ROOM / 2 + middle[marked], marked]


def _blurred(rng: Rng, layers: Floats) -> Floats:
    """A hand in play is nearly always moving, or out of focus."""
    if chance(rng, 0.4):
        small = cv2.resize(layers, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)  # for speed
        smeared = cv2.filter2D(small, -1, streak(rng, reach=int(log_uniform(rng, 2, 12))))
        return cv2.resize(smeared, (ROOM, LENGTH))
    softness = int(log_uniform(rng, 1, 22)) if chance(rng, 0.55) else 1
    return cv2.blur(layers, (softness, softness))
