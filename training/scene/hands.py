"""Puts flesh and clothes on a skeleton."""

from enum import IntEnum

import numpy as np

from cardref.vision.types import Floats
from training.chance import Rng, chance, pick
from training.scene.skeleton import ELBOW, FINGERTIP, FOREARM, UP, Arm, Joints
from training.scene.solids import Bone, Finish

FINGER_RADII = (11.5, 9.3, 8.2, FINGERTIP)
THUMB_RADII = (19, 13.5, 10.3, 8.5)
HAND_LENGTH = 180


class Material(IntEnum):
    SKIN = 0
    FINGERS = 1
    NAIL = 2
    SLEEVE = 3
    HAIR = 4


def finish_of(rng: Rng, arm: Arm) -> Finish:
    nail = rng.uniform(0, 230, 3) if chance(rng, 0.12) else 0.8 * arm.skin + (40, 40, 50)
    fingers = arm.skin * (rng.uniform(0.88, 1), rng.uniform(0.88, 1), 1)
    hair = rng.uniform(12, 130) * np.array([rng.uniform(0.4, 1), 0.8, 1])
    skin, cloth = rng.uniform(0.01, 0.06), pick(rng, [0.04, 0.08, 0.15, 0.45])
    colours = [arm.skin, fingers, nail, arm.sleeve, hair]
    return Finish.random(rng, colours, [skin, skin, 0, cloth, 0.15])


def arm_bones(arm: Arm, joints: Joints) -> list[Bone]:
    across, _, back = joints.axes * arm.size
    wrist, elbow = joints.wrist, joints.elbow
    bones = [Bone(wrist + side * 9 * across, elbow, (19, ELBOW)) for side in (-1, 1)]
    bones.append(Bone(elbow, joints.shoulder, (ELBOW, 46)))
    for number, finger in enumerate(joints.fingers):
        radii = FINGER_RADII if number else THUMB_RADII
        bones.append(Bone(wrist + (number - 2.3) * 7 * across, finger[0], (18, radii[0] + 2)))
        bones += [
            Bone(finger[n], finger[n + 1], (radii[n], radii[n + 1]), Material(int(n > 0)))
            for n in range(3)
        ]
        nail = finger[3] + 0.15 * (finger[2] - finger[3]) + 3.5 * back
        bones.append(Bone(nail, finger[3] + 3 * back, (5, 4.5), Material.NAIL))
    bones.append(Bone(joints.fingers[0, 1], joints.fingers[1, 0], (11, 9)))
    return [
        bone._replace(radii=(bone.radii[0] * arm.size, bone.radii[1] * arm.size))
        for bone in (*bones, *_sleeve(arm, joints))
    ]


def body_bones(size: float, left: Floats, right: Floats, lean: float) -> list[Bone]:
    """A trunk between two shoulders, and a head that is `lean` millimetres ahead of them."""
    neck = (left + right) / 2
    ahead = np.cross(right - left, UP) / np.linalg.norm(right - left)
    head = neck + ahead * lean + UP * (170 * size - lean / 2)
    hips = neck - UP * 420 * size - ahead * 90
    bones = [
        Bone(left, right, (58, 58), Material.SLEEVE),
        Bone(neck - UP * 110 * size, hips, (150, 150), Material.SLEEVE),
        Bone(neck, head, (52, 50)),
        Bone(head, head + (25 * ahead - 55 * UP) * size, (76, 58)),
        Bone(head + 75 * size * ahead, head + (85 * ahead - 25 * UP) * size, (8, 14)),
        Bone(head + 28 * size * UP, head - 28 * size * ahead, (78, 80), Material.HAIR),
    ]
    return [bone._replace(radii=(bone.radii[0] * size, bone.radii[1] * size)) for bone in bones]


def _sleeve(arm: Arm, joints: Joints) -> list[Bone]:
    """It ends anywhere from the wrist to above the elbow."""
    up_the_arm = max((arm.cuff_mm - HAND_LENGTH) / FOREARM, 0.14)
    wrist, elbow, shoulder = joints.wrist, joints.elbow, joints.shoulder
    if up_the_arm > 1:
        cuff = elbow + (shoulder - elbow) * (up_the_arm - 1) * 0.7
        return [Bone(cuff, shoulder, (48, 54), Material.SLEEVE)]
    cuff = wrist + (elbow - wrist) * up_the_arm
    return [
        Bone(cuff, elbow, (33 + 10 * up_the_arm, 45), Material.SLEEVE),
        Bone(elbow, shoulder, (45, 54), Material.SLEEVE),
    ]
