"""Paints a photographed hand, recoloured, on a forearm and a sleeve."""

import cv2
import numpy as np

from cardref.vision.quads import UNIT_SQUARE
from cardref.vision.types import Floats, Image
from training.scene.camera import Camera
from training.scene.canvas import Canvas, Window
from training.scene.skeleton import Arm

# An arm's picture has a pixel for each millimetre.
WIDTH, LENGTH, MARGIN = 200, 600, 30
PALM = 80
RISE = 0.25
"""How steeply an arm climbs from its fingertips."""
_SIDE = np.array([[20, 0], [40, 60], [42, 120], [29, 180], [44, 560]])
OUTLINE = np.vstack([_SIDE, _SIDE[::-1] * [-1, 1]])
"""A typical arm, in millimetres across it and back from its fingertips."""


def arm_points(camera: Camera, fingertips: Floats, heading: Floats, points: Floats) -> Floats:
    """Where `points` of an arm fall in the picture, for one pose or for a stack of them.

    A flat arm would be a sliver from a low camera, so it is rolled half-way to face the lens.
    """
    sin, cos = np.sin(np.radians(heading)), np.cos(np.radians(heading))
    back = np.stack([-sin, cos, np.full_like(sin, RISE)], axis=-1)
    level = np.stack([cos, sin, np.zeros_like(sin)], axis=-1)
    across = level + np.cross(camera.matrix[2, :3], back)
    across /= np.linalg.norm(across, axis=-1, keepdims=True)
    return camera.project(fingertips[..., None, :] + points @ np.stack([across, back], axis=-2))


def arm_picture(cut_out: Image, arm: Arm) -> tuple[Floats, Floats]:
    """The colours and opacity of a whole arm, from a BGRA hand with its fingers at the top."""
    return _with_forearm(*_life_size(cut_out, arm), arm)


class PhotoArm:
    def __init__(self, cut_out: Image, arm: Arm) -> None:
        colour, alpha = arm_picture(cut_out, arm)
        shadow = 0.25 * cv2.blur(np.roll(alpha, 14, axis=1), (25, 25))
        layers = np.dstack([colour * alpha[..., None], 255 * (alpha + (1 - alpha) * shadow)])
        self._picture = cv2.convertScaleAbs(layers)  # its colours are multiplied by its opacity
        corners = UNIT_SQUARE * [WIDTH, LENGTH] - [WIDTH / 2, MARGIN]
        self._corners = corners * arm.size * [-1 if arm.left else 1, 1]
        self._pose: list[float] = []
        self._layer: tuple[Window, Image, Image] | None = None

    def paint(self, canvas: Canvas, fingertips: Floats, heading: float, step: Floats) -> None:
        """`step` is how far the hand moved while the shutter was open."""
        if (pose := [*fingertips, heading, *step]) != self._pose:
            self._pose, self._layer = pose, self._warped(canvas, fingertips, heading, step)
        if self._layer:
            window, colour, clear = self._layer
            area = canvas.picture[window]
            cv2.multiply(area, clear, dst=area, scale=1 / 255)
            cv2.add(area, colour, dst=area)

    def _warped(
        self, canvas: Canvas, fingertips: Floats, heading: float, step: Floats
    ) -> tuple[Window, Image, Image] | None:
        """Where the arm falls, its colours there, and how much shows through it."""
        quad = arm_points(canvas.camera, fingertips, np.array(heading), self._corners)
        if not (window := canvas.window(quad, margin=0)):
            return None
        sin, cos = np.sin(np.radians(heading)), np.cos(np.radians(heading))
        across, along = np.abs([[cos, sin], [-sin, cos]] @ step[:2]).astype(int) + 1
        blurred = cv2.blur(self._picture, (int(across), int(along)))
        matrix = cv2.getPerspectiveTransform(
            UNIT_SQUARE * np.array([WIDTH, LENGTH], np.float32),
            (quad - (window[1].start, window[0].start)).astype(np.float32),
        )
        warped = cv2.warpPerspective(blurred, matrix, canvas.picture[window].shape[1::-1])
        clear = cv2.cvtColor(cv2.bitwise_not(cv2.extractChannel(warped, 3)), cv2.COLOR_GRAY2BGR)
        return window, cv2.cvtColor(warped, cv2.COLOR_BGRA2BGR), clear


def _life_size(cut_out: Image, arm: Arm) -> tuple[Floats, Floats]:
    """The hand's colours, in the arm's skin, and its opacity, with its wrist in the middle."""
    hand = cut_out[: int(0.86 * len(cut_out))]  # some wear a cuff
    solid = hand[..., 3] > 127
    scale = PALM / np.percentile(solid.sum(axis=1), 75)
    wrist = np.flatnonzero(solid[-1]).mean()
    matrix = np.array([[scale, 0, WIDTH / 2 - scale * wrist], [0, scale, MARGIN]])
    size = WIDTH, MARGIN + int(scale * (len(hand) - 1))
    placed = cv2.warpAffine(hand, matrix, size).astype(np.float32)
    tint = arm.skin / np.median(hand[solid][:, :3], axis=0)
    # The cut-outs have a fringe of the green that they were photographed on.
    alpha = cv2.erode(placed[..., 3], np.ones((1, 3), np.uint8)) / 255
    return placed[..., :3] * tint, alpha


def _with_forearm(hand: Floats, hand_alpha: Floats, arm: Arm) -> tuple[Floats, Floats]:
    """The whole arm's colours and opacity."""
    wrist, rows = len(hand), np.arange(LENGTH)[:, None]
    is_sleeve = rows > max(wrist + 10, MARGIN + arm.cuff_mm)
    radius = hand_alpha[-1].sum() / 2 + 13 * ((rows - wrist) / 250).clip(0, 1) + 6 * is_sleeve
    across = (np.arange(WIDTH) - WIDTH / 2) / radius
    rounded = 0.62 + 0.42 * np.sqrt((1 - across**2).clip(0))
    folds = 1 + 0.07 * is_sleeve * np.sin(rows / 9 + 2 * np.sin(rows / 31) + 2 * across)
    colour = np.where(is_sleeve[..., None], arm.sleeve, arm.skin) * (rounded * folds)[..., None]
    alpha = ((1 - np.abs(across)) * radius).clip(0, 1)
    photographed = ((wrist - rows[:wrist]) / 25).clip(0, 1)
    colour[:wrist] += (hand - colour[:wrist]) * (photographed * hand_alpha)[..., None]
    alpha[:wrist] += (hand_alpha - alpha[:wrist]) * photographed
    return colour.astype(np.float32), alpha.astype(np.float32)
