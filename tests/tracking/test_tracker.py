import numpy as np
import pytest

from cardref.tracking.track import Shows
from cardref.tracking.tracker import CardTracker
from cardref.vision.sighting import RANKS, SUITS, Reading, Sighting
from tests.support.scenes import BACK, scene, sighting


def test_a_blur_that_cannot_be_read_does_not_bring_back_a_card_that_has_gone():
    others = [sighting(name, x, 150) for name, x in (("KD", -100), ("9C", 0), ("2S", 100))]
    four, back = sighting("4H", 0, 0), sighting(BACK, 0, 0)
    even = Reading(np.full(len(RANKS), 1 / len(RANKS)), np.full(len(SUITS), 1 / len(SUITS)))
    shown = [four] * 10 + [back] * 3 + [Sighting(four.quad, even), *[back] * 3] * 2
    tracker, opened = CardTracker(0), []
    for number, seen in enumerate(shown):
        opened += tracker.update(scene([*others, seen], number / 15))
    assert [track for track in opened if track.shows is Shows.FACE and track.first_seen] == []


@pytest.mark.parametrize("bare_frames", [5, 39, 40, 41, 79, 80, 200])
def test_a_spot_that_was_bare_before_is_seen_to_be_bare_again(bare_frames):
    others = [sighting(name, x, 150) for name, x in (("KD", -100), ("9C", 0), ("2S", 100))]
    four, five = [sighting("4H", 0, 0)], [sighting("5S", 0, 0)]
    before = [four] * 10 + [[]] * bare_frames + [five] * 10
    tracker, opened = CardTracker(0), []
    for number, seen in enumerate(before + [[]] * 5):
        opened += tracker.update(scene([*others, *seen], number / 15))
    assert (opened[-1].shows, opened[-1].first_seen) == (Shows.BARE, len(before) / 15)


def opened_after_a_glimpse(then):
    """The looks that open once a card has shown for one frame between hands."""
    others = [sighting(name, x, 150) for name, x in (("KD", -100), ("9C", 0), ("2S", 100))]
    four = sighting("4H", 0, 0)
    lying, hidden = ([four], []), ([], [four.quad])
    before = [lying] * 10 + [hidden] * 5 + [lying] + [hidden] * 60
    tracker, opened = CardTracker(0), []
    for number, (seen, hands) in enumerate(before + [(then, [])] * 5):
        opened += tracker.update(scene([*others, *seen], number / 15, hands))
    start = len(before) / 15
    return [(track.shows, track.first_seen - start) for track in opened if track.first_seen]


def test_a_card_that_was_last_seen_for_one_frame_is_seen_to_go():
    assert opened_after_a_glimpse(then=[]) == [(Shows.BARE, 0)]


def test_a_look_does_not_date_from_a_glimpse_long_before_it():
    assert opened_after_a_glimpse(then=[sighting("4H", 0, 0)]) == [(Shows.FACE, 0)]


@pytest.mark.parametrize(
    ("glimpse", "last_frame_without_it"),
    [
        ([sighting("5S", 15, 0)] * 2, 9),
        ([sighting("8C/9C", 15, 0, doubt=0.4)] * 2, 9),
        ([sighting("4H", -12, 0)], 15),
    ],
    ids=["itself", "a blur", "the card beneath"],
)
def test_a_glimpse_dates_a_landing_only_if_it_is_plainly_of_another_card(
    glimpse, last_frame_without_it
):
    others = [sighting(name, x, 150) for name, x in (("KD", -100), ("9C", 0), ("2S", 100))]
    four, five = sighting("4H", 0, 0), sighting("5S", 0, 12)
    shown = [four] * 10 + [None] * 5 + glimpse + [five] * 5
    tracker, opened = CardTracker(0), []
    for number, seen in enumerate(shown):
        table, hands = ([*others, seen], []) if seen else (others, [four.quad])
        opened += tracker.update(scene(table, number / 15, hands))
    (landed,) = (track for track in opened if track.first_seen == (len(shown) - 5) / 15)
    assert landed.hidden_since == last_frame_without_it / 15
