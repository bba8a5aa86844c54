"""Draws an arm and a hand as shaded tubes around a skeleton."""

from dataclasses import dataclass

import cv2
import numpy as np

from cardref.vision.types import Floats
from training.chance import Rng, chance
from training.scene.camera import turn
from training.scene.canvas import HAND, Canvas

PALE, DARK = np.array([185, 200, 240]), np.array([35, 52, 85])
COARSE = 2  # hands are soft, so they are drawn at half size

Bone = tuple[Floats, Floats, float]
"""Two ends and a radius."""


@dataclass(frozen=True)
class Arm:
    skin: Floats
    sleeve: Floats
    cuff_mm: float
    """How far from the fingertips the sleeve begins."""
    size: float = 1
    left: bool = False
    spread: float = 1
    curl: float = 0.3

    @classmethod
    def random(cls, rng: Rng) -> "Arm":
        return cls(
            skin=(PALE + (DARK - PALE) * rng.random()) * rng.uniform(0.93, 1.07, 3),
            sleeve=rng.uniform(10, 250, 3 if chance(rng, 0.6) else 1) * np.ones(3),
            cuff_mm=rng.uniform(150, 420),
            size=rng.uniform(0.75, 1.1),
            left=chance(rng, 0.5),
            spread=rng.uniform(0.6, 1.6),
            curl=rng.uniform(0, 1),
        )


def paint_arm(canvas: Canvas, arm: Arm, fingertips: Floats, heading: float) -> None:
    """At `heading` 0 the arm comes from +y and points to -y."""
    rotation = turn(heading) * arm.size * [-1 if arm.left else 1, 1, 1]
    parts = [
        (
            colour,
            [
                (rotation @ a + fingertips, rotation @ b + fingertips, r * arm.size)
                for a, b, r in bones
            ],
        )
        for colour, bones in _skeleton(arm)
    ]
    cast = np.array([[1, 0, 0.3], [0, 1, 0.15], [0, 0, 0]])
    shadow = [(cast @ a, cast @ b, r) for _, bones in parts for a, b, r in bones]
    _paint_part(canvas, shadow, None)
    for colour, bones in parts:
        _paint_part(canvas, bones, colour)


def _skeleton(arm: Arm) -> list[tuple[Floats, list[Bone]]]:
    reach = 85 - 45 * arm.curl
    wrist, elbow = np.array([12, reach + 80, 48]), np.array([25, reach + 520, 150])
    hand: list[Bone] = [(wrist, elbow, 28)]
    for across, short in ((-12, 5), (8, 0), (27, 6), (44, 24)):
        knuckle = np.array([across, reach, 45])
        tip = np.array([across * arm.spread, short + arm.curl * max(across, 0) / 2, 8])
        joint = (knuckle + tip) / 2 + [0, -4, 10]
        hand += [(tip, joint, 7.5), (joint, knuckle, 8.7), (knuckle, wrist, 14)]
    thumb = np.array([-22 - 16 * arm.spread, reach + 15, 22])
    hand += [(np.array([-30 * arm.spread, reach - 35, 8]), thumb, 9), (thumb, wrist, 15)]
    cuff = wrist + (elbow - wrist) * max(0.0, arm.cuff_mm - wrist[1]) / 440
    return [(arm.skin, hand), (arm.sleeve, [(cuff, elbow, 38)])]


def _paint_part(canvas: Canvas, bones: list[Bone], colour: Floats | None) -> None:
    """Without a colour, paint the part as a shadow."""
    ends = np.array([bone[:2] for bone in bones])
    pixels = canvas.camera.project(ends)
    radii = canvas.camera.scale_at(ends) * np.array([bone[2] for bone in bones])[:, None]
    window = canvas.window(pixels.reshape(-1, 2), margin=1.6 * radii.max())
    if not window:
        return
    height, width = canvas.picture[window].shape[:2]
    mask = np.zeros((height // COARSE, width // COARSE), np.uint8)
    pixels = (pixels - (window[1].start, window[0].start)) / COARSE
    for (start, end), radius in zip(pixels.round().astype(int), radii.min(axis=1), strict=True):
        cv2.line(mask, start, end, 255, max(1, round(2 * radius / COARSE)), cv2.LINE_AA)
    softness = max(3, int(radii.min() * 2 / COARSE))
    alpha = mask.astype(np.float32) / 255
    soft = cv2.blur(cv2.blur(alpha, (softness, softness)), (softness, softness))
    if colour is None:
        canvas.darken(window, cv2.resize(soft * canvas.shadow * 0.7, (width, height)))
        return
    light = 0.4 + 0.55 * soft + softness * 0.03 * cv2.Sobel(soft, -1, 1, 0)
    shaded = cv2.merge([cv2.convertScaleAbs(light, alpha=channel) for channel in colour])
    size = width, height
    canvas.blend(window, cv2.resize(shaded, size), cv2.resize(alpha, size), HAND)
