from dataclasses import replace

import numpy as np
import pytest

from tests.support.laying import paint_arm
from training.art.deck import HEIGHT, WIDTH, Deck
from training.art.library import load_hands
from training.scene import skeleton
from training.scene.camera import Camera
from training.scene.canvas import HAND, Canvas, Pose
from training.simulator.film import Set, frames
from training.simulator.habits import COMMON
from training.simulator.production import Production

KITCHEN = Production(4, view="overhead", height=270, habits=COMMON)
FACES = np.random.default_rng(0).integers(150, 255, (4, 13, 1, 1, 3), np.uint8)
DECK = Deck(
    np.tile(FACES, (HEIGHT, WIDTH, 1)),
    *(np.full((HEIGHT, WIDTH, 3), n, np.uint8) for n in (200, 90)),
)
CUT_OUT = np.pad(np.full((200, 80, 4), 255, np.uint8), ((0, 0), (10, 10), (0, 0)))
SET = Set(KITCHEN.camera(), DECK, np.full((64, 64, 3), 40, np.uint8), hands=[CUT_OUT], shutter=0.02)


def last_frame(times, scene=SET):
    *_, frame = frames(np.random.default_rng(0), scene, KITCHEN.played(), times)
    return frame.astype(int)


def test_repainting_only_what_changed_gives_the_same_picture():
    times = np.arange(0, 15, 0.2)
    assert np.abs(last_frame(times) - last_frame([times[-1]] * len(times))).max() < 12


def test_an_open_shutter_blurs_what_moves():
    t = next(event["t"] for event in KITCHEN.truth() if event["type"] == "play") - 0.08
    assert np.abs(last_frame([t]) - last_frame([t], replace(SET, shutter=0))).max() > 20


def test_missing_hands_say_how_to_fetch_them(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"python -m training\.art"):
        load_hands(tmp_path)


@pytest.mark.parametrize("posture", [skeleton.FLAT, skeleton.PINCHING, skeleton.FANNING])
@pytest.mark.parametrize("left", [False, True])
def test_a_jointed_hand_reaches_its_grip_and_stays_above_the_table(posture, left):
    arm, shoulder = skeleton.Arm(np.zeros(3), np.zeros(3), 300, left=left), np.array([0, 550, 300])
    high = skeleton.reaching(arm, posture, shoulder, np.array([40, 0, 150]))
    low = skeleton.reaching(arm, posture, shoulder, np.array([40, 0, 0]))
    assert high.grip == pytest.approx([40, 0, 150])
    assert low.grip[:2] == pytest.approx([40, 0])
    assert low.fingers[..., 2].min() > 0


def test_a_card_hides_the_fingers_beneath_it_and_not_those_above():
    def hand_pixels(card_height):
        canvas = Canvas(Camera((640, 640), 1), np.zeros((640, 640, 3), np.uint8))
        card = Pose(0, 0, card_height).corners((62, 88))
        arm = skeleton.Arm(np.full(3, 150), np.zeros(3), 300)
        paint_arm(canvas, arm, (0, 0, 40), 0, skeleton.FLAT, [card])
        return np.count_nonzero(canvas.owners[290:350, 300:340] == HAND)

    assert hand_pixels(card_height=0) > 500
    assert hand_pixels(card_height=90) == 0
