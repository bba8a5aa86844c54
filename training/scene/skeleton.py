"""The joints of an arm and its hand, for a hand in some posture that reaches some point.

Lengths are an adult's, in millimetres. A right hand's own axes run from its wrist: x towards the
little finger, y along the fingers, and z out of its back.
"""

from dataclasses import astuple, dataclass
from typing import NamedTuple

import numpy as np

from cardref.vision.types import Floats
from training.chance import Rng, chance

UP = np.array([0.0, 0.0, 1.0])
UPPER_ARM, FOREARM = 290, 255
KNUCKLES = np.array([[-25, 88, 2], [-5, 92, 5], [14, 87, 3], [31, 78, -2]], float)
PHALANGES = np.array([[42, 25, 17], [46, 28, 18], [43, 27, 17], [33, 20, 16]], float)
FULL_CURL = np.radians([75, 100, 60])
"""At each joint of a finger, in a fist."""
SPLAY = np.radians([-9, -1, 7, 17])
THUMB_BASE, OPEN_THUMB = np.array([-19.0, 24, -8]), np.array([-72.0, 92, -18])
FINGERTIP, ELBOW = 7, 36
"""Radii."""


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
    """Of its fingers at rest, from 0 to 1."""

    @classmethod
    def random(cls, rng: Rng) -> "Arm":
        """From a child of six's to a large adult's, and bare or sleeved."""
        pale, dark = np.array([185, 200, 240]), np.array([35, 52, 85])
        return cls(
            skin=(pale + (dark - pale) * rng.random()) * rng.uniform(0.93, 1.07, 3),
            sleeve=rng.uniform(10, 250, 3 if chance(rng, 0.6) else 1) * np.ones(3),
            cuff_mm=rng.uniform(150, 650),
            size=rng.uniform(0.66, 1.1),
            left=chance(rng, 0.5),
            spread=rng.uniform(0.6, 1.6),
            curl=rng.uniform(0, 1),
        )


@dataclass(frozen=True)
class Posture:
    forefinger: float = 0.2
    others: float = 0.25
    """How far each is curled, from 0 to 1."""
    pinch: float = 0
    """How far the thumb has closed on the forefinger, from 0 to 1."""
    pitch: float = 0
    """Degrees by which the hand tips its fingers down."""
    roll: float = 0
    """Degrees by which it turns its thumb up, and at last its palm."""
    yaw: float = 0
    """Degrees by which the wrist bends towards the thumb."""

    def towards(self, other: "Posture", share: float) -> "Posture":
        mine, theirs = np.array(astuple(self)), np.array(astuple(other))
        return Posture(*(mine + (theirs - mine) * share).tolist())

    def varied(self, rng: Rng) -> "Posture":
        return Posture(*rng.normal(astuple(self), (0.07, 0.13, 0.08, 8, 15, 14)).tolist())


FLAT = Posture(0.03, 0.03, pitch=4)
RELAXED = Posture(0.22, 0.3, 0.25, pitch=2, roll=10)
PINCHING = Posture(0.42, 0.5, 1, pitch=2, roll=35)
PRESSING = Posture(0.2, 0.2, 0.45, pitch=8, roll=5)
POINTING = Posture(0.05, 0.9, 0.3, pitch=14, roll=20)
FANNING = Posture(0.38, 0.42, 0.9, pitch=-12, roll=125, yaw=10)
FIST = Posture(0.85, 0.9, 0.9, pitch=-5, roll=40)


class Joints(NamedTuple):
    """On the table's axes."""

    shoulder: Floats
    elbow: Floats
    wrist: Floats
    fingers: Floats
    """For the thumb and then each finger, four points from its root to its tip."""
    grip: Floats
    axes: Floats
    """The hand's own x, y and z, as rows."""


def reaching(arm: Arm, posture: Posture, shoulder: Floats, grip: Floats) -> Joints:
    """The arm with its grip at a point, or as little above it as the table allows."""
    fingers = _fingers(arm, posture) * arm.size
    thumb_tip, forefinger_tip, middle_tip = fingers[:3, -1]
    own_grip = 0.75 * forefinger_tip + 0.25 * (thumb_tip if posture.pinch > 0.5 else middle_tip)
    ahead = _level(grip - shoulder)
    shoulder = _leaning(shoulder, grip, (UPPER_ARM + FOREARM + 110) * arm.size)
    elbow = _elbow(arm, shoulder, grip - 120 * arm.size * ahead + 45 * UP)
    axes = _hand_axes(arm, posture, _level(grip - elbow))
    wrist = grip - own_grip @ axes
    lowest = min((fingers @ axes)[..., 2].min() - FINGERTIP * arm.size, -22 * arm.size)
    wrist = wrist + UP * max(0, -(wrist[2] + lowest))
    return Joints(
        shoulder,
        _elbow(arm, shoulder, wrist),
        wrist,
        wrist + fingers @ axes,
        wrist + own_grip @ axes,
        axes,
    )


def _fingers(arm: Arm, posture: Posture) -> Floats:
    curls = np.array([posture.forefinger, *posture.others * np.array([0.92, 1, 1.08])]).clip(0, 1)
    bends = np.cumsum(curls[:, None] * FULL_CURL, axis=1)
    splay = (SPLAY * arm.spread * (1 - curls))[:, None]
    steps = np.stack(
        [np.sin(splay) * np.cos(bends), np.cos(splay) * np.cos(bends), -np.sin(bends)], axis=-1
    )
    bones = np.concatenate([KNUCKLES[:, None], steps * PHALANGES[..., None]], axis=1)
    fingers = np.cumsum(bones, axis=1)
    closed = fingers[0, -1] + [-6, -12, -9]
    tip = OPEN_THUMB + (closed - OPEN_THUMB) * np.clip(posture.pinch, 0, 1)
    bow = np.outer([0, 1, 0.8, 0], [-15, 0, -3])
    thumb = THUMB_BASE + np.outer([0, 0.42, 0.74, 1], tip - THUMB_BASE) + bow
    return np.concatenate([thumb[None], fingers])


def _hand_axes(arm: Arm, posture: Posture, forearm: Floats) -> Floats:
    outward = np.cross(UP, forearm) * (-1 if arm.left else 1)
    x, y = _turned(outward, forearm, posture.yaw)
    z, y = _turned(UP, y, posture.pitch)
    z, x = _turned(z, x, posture.roll)
    return np.array([x, y, z])


def _turned(first: Floats, second: Floats, degrees: float) -> tuple[Floats, Floats]:
    """Two axes, with the first turned towards the second."""
    sin, cos = np.sin(np.radians(degrees)), np.cos(np.radians(degrees))
    return cos * first + sin * second, cos * second - sin * first


def _leaning(shoulder: Floats, grip: Floats, reach: float) -> Floats:
    """A player leans towards what is out of reach."""
    way = grip - shoulder
    return np.asarray(shoulder + way * max(0.0, 1 - reach / float(np.linalg.norm(way))))


def _elbow(arm: Arm, shoulder: Floats, wrist: Floats) -> Floats:
    """It hangs down and a little outwards, and stays above the table."""
    upper, lower = UPPER_ARM * arm.size, FOREARM * arm.size
    span = float(np.linalg.norm(wrist - shoulder))
    line = (wrist - shoulder) / span
    along = min((upper**2 - lower**2 + span**2) / (2 * span), upper)
    bend = np.cross(UP, _level(line)) * (-0.8 if arm.left else 0.8) - UP
    bend -= line * (bend @ line)
    elbow = shoulder + along * line + np.sqrt(upper**2 - along**2) * bend / np.linalg.norm(bend)
    return np.asarray(np.maximum(elbow, [-np.inf, -np.inf, ELBOW * arm.size]))


def _level(way: Floats) -> Floats:
    return np.asarray(way * [1, 1, 0] / (np.hypot(way[0], way[1]) + 1e-9))
