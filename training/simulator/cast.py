"""Paints a simulated game's people: their arms, jointed or photographed, and their heads."""

from collections.abc import Hashable, Sequence

import numpy as np

from cardref.vision.types import Floats, Image
from training.chance import Rng, pick
from training.scene.canvas import BODY, HAND, Canvas
from training.scene.hands import arm_bones, body_bones, finish_of
from training.scene.photo_hands import PhotoArm
from training.scene.solids import Finish, Layer, cast_shadow, layer_of
from training.simulator.game import SimulatedGame
from training.simulator.hand import Hand

WITHIN_A_GRIP_MM = 90
SHADOW_SLANT, SHADOW_DEPTH = np.array([0.3, 0.15]), 0.22


class Cast:
    def __init__(
        self, rng: Rng, game: SimulatedGame, photographs: Sequence[Image], shutter: float
    ) -> None:
        self._hands, self._shutter = game.hands, shutter
        self._leaners = [(actor.hands, actor.lean) for actor in game.actors if actor.lean]
        self._photographs = {
            hand: PhotoArm(pick(rng, photographs), hand.arm) for hand in game.hands if photographs
        }
        self._finishes: dict[Hand, Finish] = {}
        for right, left in zip(game.hands[::2], game.hands[1::2], strict=True):
            self._finishes[right] = self._finishes[left] = finish_of(rng, right.arm)
        self._layers: dict[Hashable, tuple[Hashable, Layer | None]] = {}

    def poses(self, t: float) -> Hashable:
        """Equal at two times if nobody has moved."""
        leans = (float(lean.at(t)[0]) for _, lean in self._leaners)
        return (*leans, *(self._pose(hand, t) for hand in self._hands))

    def paint(self, canvas: Canvas, t: float, carried: Sequence[Floats]) -> None:
        """`carried` has the corners of each card in the air, which fingers may be behind."""
        grips = {hand: hand.track.at(t) for hand in self._hands}
        for hand in sorted(grips, key=lambda hand: -canvas.camera.depth(grips[hand])):
            step = grips[hand] - hand.track.at(t - self._shutter)
            if photograph := self._photographs.get(hand):
                photograph.paint(canvas, grips[hand], hand.heading(t), step)
            else:
                self._paint_jointed(canvas, hand, t, carried)
        for (right, left), lean in self._leaners:
            ahead = float(lean.at(t)[0])
            if self._layers.get(lean, [None])[0] != ahead:
                bones = body_bones(right.arm.size, left.shoulder, right.shoulder, ahead)
                self._layers[lean] = ahead, layer_of(canvas, bones, self._finishes[right])
            if layer := self._layers[lean][1]:
                layer.paint(canvas, BODY)

    def _pose(self, hand: Hand, t: float) -> Hashable:
        return *hand.track.at(t), *hand.track.at(t - self._shutter), hand.posture(t)

    def _paint_jointed(
        self, canvas: Canvas, hand: Hand, t: float, carried: Sequence[Floats]
    ) -> None:
        joints, pose = hand.joints(t), self._pose(hand, t)
        bones = arm_bones(hand.arm, joints)
        cast_shadow(canvas, bones, SHADOW_SLANT, SHADOW_DEPTH)
        if self._layers.get(hand, [None])[0] != pose:
            near = [each for each in carried if _is_within_a_grip(each, joints.grip)]
            before, now = canvas.camera.project(hand.track.over(np.array([t - self._shutter, t])))
            self._layers[hand] = (
                pose,
                layer_of(canvas, bones, self._finishes[hand], near, now - before),
            )
        if layer := self._layers[hand][1]:
            layer.paint(canvas, HAND)


def _is_within_a_grip(corners: Floats, grip: Floats) -> bool:
    return bool(np.linalg.norm(corners.mean(axis=0) - grip) < WITHIN_A_GRIP_MM)
