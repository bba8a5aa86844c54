"""A stock of two decks, as a low camera sees it."""

import numpy as np
import pytest

from cardref.vision.sighting import Sighting
from cardref.vision.thick_piles import with_thick_piles
from tests.support.scenes import reading


def box(top, bottom, left=0, face=None, **flags):
    quad = np.array([[left, bottom], [left, top], [left + 100, top], [left + 100, bottom]], float)
    return Sighting(quad, face and reading(face), **flags)


@pytest.mark.parametrize(
    ("back", "is_kept"),
    [
        pytest.param(box(22, 60), False, id="its side"),
        pytest.param(box(25, 60), False, id="its side, with a hairline between"),
        pytest.param(box(24, 52), True, id="touching it in front"),
        pytest.param(box(0, 40, left=97), True, id="beside it"),
        pytest.param(box(3, 27), True, id="on it"),
    ],
)
def test_only_the_side_beneath_a_face_is_left_out(back, is_kept):
    seen = with_thick_piles([box(0, 24, face="QC"), back])
    assert [bool(each.reading) for each in seen] == [True, *[False] * is_kept]


def test_the_best_outline_of_a_face_down_pile_is_its_top():
    best, side, next_pile = box(0, 40, visible=0.1), box(10, 60), box(38, 80)
    first, again = (with_thick_piles([best, side, next_pile]) for _ in range(2))
    assert [(each.middle, each.visible) for each in first] == [([50, 20], 1), ([50, 59], 1)]
    assert first[0] is again[0]


def test_a_back_that_a_face_lies_on_stays_covered():
    cards = [box(0, 24, face="QC"), box(0, 24, left=20, under_card=True, visible=0.2)]
    assert with_thick_piles(cards) == cards
