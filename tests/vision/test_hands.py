"""The hand finder, on jointed hands."""

from cmath import phase
from dataclasses import replace

import numpy as np
import pytest

from cardref.vision.eye import Eye
from cardref.vision.sighting import Frame
from tests.support.laying import SIZE, face, paint_arm, table
from training.scene import skeleton
from training.scene.canvas import Pose

ADULT = skeleton.Arm(np.array([120, 150, 205]), sleeve=np.array([90, 60, 40]), cuff_mm=600)
CHILD = replace(ADULT, skin=np.array([50, 70, 110]), cuff_mm=200, size=0.7, left=True)


def laid_table():
    canvas = table()
    for number, name in enumerate(["4D", "9S", "KH", "2C"]):
        canvas.paint_card(face(name), Pose(80 * number - 120, 0).corners(SIZE))
    return canvas


def hands_on(canvas):
    return [hand for hand in Eye().see(Frame(0, canvas.picture)).hands if hand.score > 0.15]


DRAWN_IN = pytest.mark.xfail(strict=True, reason="The grip is drawn too far towards the palm.")
REACHES = {
    f"{who}-{how}-{heading}": (arm, posture, heading)
    for who, arm in (("adult", ADULT), ("child", CHILD))
    for how, posture in (("flat", skeleton.FLAT), ("pinching", skeleton.PINCHING))
    for heading in (0, 100, 200)
}
MISSED = {"child-flat-0", "child-flat-200", "adult-pinching-0"}


@pytest.mark.parametrize(
    "reach", [pytest.param(name, marks=[DRAWN_IN] * (name in MISSED)) for name in REACHES]
)
def test_a_hands_grip_and_forearm_are_found(reach):
    arm, posture, heading = REACHES[reach]
    canvas = laid_table()
    joints = paint_arm(canvas, arm, (0, 0, 15), heading, posture)
    points = np.array([joints.grip, joints.wrist, joints.elbow])
    grip, wrist, elbow = canvas.camera.project(points) @ [1, 1j]
    (found,) = hands_on(canvas)
    assert abs(found.grip - grip) < 30 * canvas.camera.pixels_per_mm
    assert abs(phase(found.forearm / (elbow - wrist))) < np.radians(25)


def test_two_hands_at_one_pile_are_two():
    canvas = laid_table()
    paint_arm(canvas, ADULT, (-40, 20, 15), 0, skeleton.PRESSING)
    paint_arm(canvas, CHILD, (-40, -20, 15), 180, skeleton.PRESSING)
    assert sorted(np.sign(hand.forearm.imag) for hand in hands_on(canvas)) == [-1, 1]


def test_a_table_with_no_hand_has_none():
    assert hands_on(laid_table()) == []
