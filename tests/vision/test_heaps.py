"""Cards that lie on one another, are held over the table, or are only printed on a box."""

import cv2
import numpy as np
import pytest

from cardref.vision.eye import Eye
from cardref.vision.photo import stacked
from cardref.vision.sighting import Frame
from tests.support.fixtures import FIXTURES
from tests.support.laying import SIZE, face, paint_arm, read, table
from tests.support.scenes import sighting
from tests.support.watching import frames_of
from training.scene.canvas import HAND, Pose
from training.scene.clutter import paint_box
from training.scene.skeleton import PINCHING, Arm

ARM = Arm(skin=np.array([120, 150, 205]), sleeve=np.array([90, 60, 40]), cuff_mm=400)


@pytest.mark.parametrize("stride", [(28, -36), (-30, -30), (24, 40)])
@pytest.mark.parametrize("names", [("8H", "9C"), ("QS", "5D"), ("TD", "7C", "KH")])
def test_the_top_card_is_told_where_white_meets_white(names, stride):
    canvas = table(shadow=0)
    for n, name in enumerate(names):
        canvas.paint_card(face(name), Pose(n * stride[0], n * stride[1], angle=3 * n).corners(SIZE))
    tops = {name: card["top"] for name, card in read(canvas.picture).items()}
    assert tops == {name: name == names[-1] for name in names}


TOO_NARROW = pytest.mark.xfail(strict=True, reason="A card of a narrow ribbon is often missed.")


@pytest.mark.parametrize(
    "step", [(0, 24), *(pytest.param(each, marks=TOO_NARROW) for each in [(12, 0), (20, 0)])]
)
def test_each_card_of_a_narrow_spread_is_named(step):
    canvas, names = table(), ["3H", "9C", "KD", "5S", "8H", "2C", "JS"]
    for n, name in enumerate(names, -3):
        canvas.paint_card(face(name), Pose(n * step[0], n * step[1]).corners(SIZE))
    assert set(read(canvas.picture)) == set(names)


@pytest.mark.parametrize(("upper", "lower"), [(1, 3), (-3, -1), (-9, 9)])
def test_of_two_cards_that_overlap_just_one_is_covered(upper, lower):
    cards = [
        sighting(name, x, 0, broken=broken, under_card=broken > 0)
        for name, x, broken in [("KH", 0, upper), ("5S", 30, lower), ("2C", 300, -1)]
    ]
    assert [seen.under_card for seen in stacked(cards)] == [False, True, False]


def test_some_boxes_with_a_card_printed_on_them_are_no_cards():
    """The rest are left to the tracker, which finds that nobody plays them."""
    found = []
    for seed in range(4):
        canvas = table()
        canvas.paint_card(face("4D"), Pose(-120, 0).corners(SIZE))
        paint_box(np.random.default_rng(seed), canvas, face("AS"), Pose(60, 0, angle=25 * seed))
        found.append(set(read(canvas.picture)))
    assert found.count({"4D"}) >= 2


def test_a_card_that_is_held_is_told_from_one_that_lies():
    canvas, held = table(), Pose(80, -20, 35, angle=10, tilt=20).corners(SIZE)
    canvas.paint_card(face("4D"), Pose(-120, 0).corners(SIZE))
    canvas.cast_shadow(held + held[:, 2:] * [0.4, 0.2, -1], 0.35, 4)
    canvas.paint_card(face("9S"), held)
    paint_arm(canvas, ARM, (80, 12, 45), 10, PINCHING, [held])
    lifted = {name: card["lifted"] for name, card in read(canvas.picture).items()}
    assert lifted == {"4D": False, "9S": True}


UNMARKED = pytest.mark.xfail(strict=True, reason="The detector never trained on jointed hands.")


@pytest.mark.parametrize("blur", [1, pytest.param(31, marks=UNMARKED)])
def test_a_hand_is_marked_however_blurred_and_the_table_is_not(blur):
    """Blur leaves a drawn hand with no texture at all."""
    canvas = table()
    canvas.paint_card(face("4D"), Pose(-160, 0).corners(SIZE))
    paint_arm(canvas, ARM, (80, -60, 10), 0)
    canvas.picture[:, 560:] = cv2.blur(canvas.picture[:, 560:], (blur, blur))
    arms = Eye().see(Frame(0, canvas.picture)).arms
    marked = cv2.resize(arms.shares, None, fx=arms.cell, fy=arms.cell)[:720, :1280] > 0.5
    is_hand = canvas.owners[: marked.shape[0], : marked.shape[1]] == HAND
    assert marked[is_hand].mean() > 0.85
    assert marked[:, :560].mean() < 0.01


@pytest.mark.parametrize(("video", "aces"), [("partners", 2), ("foul", 2)])
def test_an_ace_on_a_plain_cloth_is_not_taken_for_a_box(video, aces):
    scene = Eye().see(next(frames_of(FIXTURES / f"{video}.mp4")))
    assert [seen.reading.named.rank for seen in scene.sightings if seen.reading].count(1) == aces
