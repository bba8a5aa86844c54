"""Several sightings of one card."""

import pytest

from cardref.vision.repeats import distinct
from tests.support.scenes import sighting


@pytest.mark.parametrize(("name", "kept"), [("KH", "whole"), ("KH/QH", "part")])
def test_a_part_of_a_card_gives_way_to_the_whole_if_that_can_be_named(name, kept):
    seen = {
        "whole": sighting(name, 0, 0, score=0.5),
        "part": sighting("KH", 0, 20, score=0.6, under_card=True, visible=0.1),
    }
    assert distinct(list(seen.values())) == [seen[kept]]


def test_a_card_that_lies_under_another_is_kept():
    cards = [sighting("KH", 0, 20, under_card=True, visible=0.1), sighting("5S", 0, 0)]
    assert distinct(cards) == cards
