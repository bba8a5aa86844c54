"""Paints the arms and bodies of a still, and keeps the hands' labels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cardref.vision.types import Floats, Image
from training.chance import Rng, chance, log_uniform, pick
from training.scene import skeleton
from training.scene.camera import turn
from training.scene.canvas import BODY, HAND
from training.scene.dealer import Dealer, Load
from training.scene.grips import Grip, any_skin
from training.scene.hands import HAND_LENGTH, arm_bones, body_bones, finish_of
from training.scene.labels import HandLabel
from training.scene.skeleton import Arm, Posture
from training.scene.solids import Finish, cast_shadow, layer_of

PHOTOGRAPHED = 0.45
"""The share of hands that are photographs, which have real skin but cannot close on a card."""
LOADS = [*[Load.NOTHING] * 8, *[Load.FACE] * 4, *[Load.BACK, Load.FAN] * 2, Load.PILE]
POSTURES: dict[Load, list[Posture]] = {
    Load.NOTHING: [
        skeleton.FLAT, skeleton.RELAXED, skeleton.RELAXED, skeleton.PRESSING,
        skeleton.PINCHING, skeleton.POINTING, skeleton.FIST,
    ],
    Load.FAN: [skeleton.FANNING],
    Load.PILE: [skeleton.FANNING, skeleton.PINCHING, skeleton.PRESSING],
}  # fmt: skip
CARRYING = [skeleton.PINCHING, skeleton.PINCHING, skeleton.PRESSING]


class People:
    def __init__(self, rng: Rng, dealer: Dealer, photographs: Sequence[Image]) -> None:
        self._rng, self._dealer, self._photographs = rng, dealer, photographs
        self._canvas = dealer.canvas
        self.hands: list[HandLabel] = []

    def reach(self, grip: Floats, heading: float) -> None:
        """One arm. At `heading` 0 it comes from +y and points to -y."""
        if chance(self._rng, PHOTOGRAPHED):
            self._photographed(grip, heading)
            return
        arm = self._any_arm()
        shoulder = grip + turn(heading) @ [0, self._rng.uniform(380, 680), 280] * arm.size
        self._jointed(arm, finish_of(self._rng, arm), shoulder, grip)

    def sit(self, at: Floats, heading: float) -> None:
        """A whole player, whose hands are about a point of the table."""
        rng, arm = self._rng, self._any_arm()
        finish, axes = finish_of(rng, arm), turn(heading) * arm.size
        neck = at + axes @ [0, rng.uniform(280, 480), rng.uniform(230, 330)]
        left, right = (neck + axes @ [across, 0, 0] for across in (-175, 175))
        body = body_bones(arm.size, left, right, rng.uniform(20, 170))
        if layer := layer_of(self._canvas, body, finish):
            layer.paint(self._canvas, BODY)
        apart = pick(rng, [25, 45, 120, 180])
        for shoulder, side in ((left, -1), (right, 1)):
            across, back = rng.normal((side * apart, 0), 0.5 * apart)
            grip = at + axes @ [across, back, rng.exponential(35)]
            self._jointed(replace(arm, left=side < 0), finish, shoulder, grip)

    def _any_arm(self) -> Arm:
        arm = Arm.random(self._rng)
        is_usual = chance(self._rng, 0.4)
        return arm if is_usual else replace(arm, skin=any_skin(self._rng, self._canvas.picture))

    def _jointed(self, arm: Arm, finish: Finish, shoulder: Floats, grip: Floats) -> None:
        rng, canvas, load = self._rng, self._canvas, pick(self._rng, LOADS)
        posture = pick(rng, POSTURES.get(load, CARRYING)).varied(rng)
        joints = skeleton.reaching(arm, posture, shoulder, grip)
        bones, streak = arm_bones(arm, joints), self._streak(load)
        cast_shadow(canvas, bones, self._dealer.light[:2], rng.uniform(0, 0.45))
        x, y, _ = joints.wrist - joints.grip
        heading = np.degrees(np.arctan2(-x, y)) + rng.uniform(0, 70) * (1 if arm.left else -1)
        cards = self._dealer.hold(load, joints.grip, heading, streak)
        if layer := layer_of(canvas, bones, finish, cards, streak):
            layer.paint(canvas, HAND + len(self.hands))
        up_the_arm = joints.wrist + 0.5 * (joints.elbow - joints.wrist)
        points = canvas.camera.project(np.array([joints.grip, joints.wrist, up_the_arm]))
        length = HAND_LENGTH * arm.size * float(canvas.camera.scale_at(joints.wrist))
        self.hands.append(HandLabel(points, length))

    def _photographed(self, grip: Floats, heading: float) -> None:
        rng, load, owner = self._rng, pick(self._rng, LOADS), HAND + len(self.hands)
        arm = Grip(rng, pick(rng, self._photographs), self._canvas, grip, heading)
        is_under_the_thumb = load is not Load.NOTHING and chance(rng, 0.4)
        if is_under_the_thumb:
            arm.paint(owner)
        within = turn(heading) @ ([0, 35, 10] if is_under_the_thumb else [0, 10, 0])
        self._dealer.hold(load, grip + within, heading, self._streak(load))
        (arm.paint_thumb if is_under_the_thumb else arm.paint)(owner)
        self.hands.append(HandLabel(arm.points, arm.length))

    def _streak(self, load: Load) -> Floats:
        """How far a hand moves while the shutter is open, in pixels."""
        if not chance(self._rng, 0.1 if load is Load.FAN else 0.5):
            return np.zeros(2)
        millimetres = log_uniform(self._rng, 3, 45)
        way = turn(self._rng.uniform(0, 360))[0, :2]
        return np.asarray(way * millimetres * self._canvas.camera.pixels_per_mm)
