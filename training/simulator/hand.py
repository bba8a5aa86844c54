"""A simulated hand: its path, its postures, and the truth of what it touches."""

from dataclasses import astuple, dataclass, field
from typing import NamedTuple

import numpy as np

from cardref.tracking.touches import TouchKind
from cardref.vision.types import Floats
from training.scene import skeleton
from training.scene.skeleton import Arm, Joints, Posture
from training.simulator.stage import Prop, Track

SHAPING_SECONDS = 0.15


class Touch(NamedTuple):
    t: float
    kind: TouchKind
    at: Floats
    """On the table."""
    props: tuple[Prop, ...]


@dataclass(eq=False)
class Hand:
    arm: Arm
    shoulder: Floats
    rest: Floats
    track: Track
    """Of its grip."""
    touches: list[Touch] = field(default_factory=list)
    _postures: Track = field(default_factory=lambda: Track(np.array(astuple(skeleton.RELAXED))))

    def heading(self, t: float) -> float:
        x, y = self.shoulder[:2] - self.track.at(t)[:2]
        return float(np.degrees(np.arctan2(-x, y)))

    def shape(self, posture: Posture, by: float) -> None:
        self._postures.move(by - SHAPING_SECONDS, by, np.array(astuple(posture)))

    def posture(self, t: float) -> Posture:
        return Posture(*self._postures.at(t).tolist())

    def joints(self, t: float) -> Joints:
        return skeleton.reaching(self.arm, self.posture(t), self.shoulder, self.track.at(t))

    def touch(self, t: float, kind: TouchKind, *props: Prop) -> None:
        self.touches.append(Touch(t, kind, self.track.at(t)[:2], props))
