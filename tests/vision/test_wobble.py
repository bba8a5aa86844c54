"""A few pixels of a camera's wobble are undone, and nothing else is."""

from unittest.mock import patch

import numpy as np
import pytest

from cardref.vision.eye import Eye
from cardref.vision.reader import Reader
from cardref.vision.sighting import Frame
from cardref.vision.wobble import REACH, Wobble
from tests.support.fixtures import FOUL_VIDEO
from tests.support.watching import foul_frames, frames_of

SHIFTS = [(0, 0), (3, 0), (-2, 1), (0, -REACH), (REACH, REACH), (1, -4), (0, 0)]
INSIDE = np.s_[2 * REACH : -2 * REACH, 2 * REACH : -2 * REACH]


@pytest.fixture(scope="module")
def table():
    return next(frames_of(FOUL_VIDEO)).picture


def test_a_shifted_picture_is_put_back(table):
    wobble = Wobble()
    for shift in SHIFTS:
        assert np.array_equal(wobble.undone(np.roll(table, shift, (0, 1)))[INSIDE], table[INSIDE])


def test_hands_that_move_do_not_move_the_picture():
    wobble = Wobble()
    assert all(wobble.undone(frame.picture) is frame.picture for frame in foul_frames())


def test_a_picture_may_change_its_size(table):
    wobble = Wobble()
    for picture in (table, np.roll(table, 3, 0), table[:200, :300], table[:9, :9], table):
        assert wobble.undone(picture).shape == picture.shape


def test_cards_that_only_wobble_are_not_read_again(table):
    eye = Eye()
    *_, first = [eye.see(Frame(n / 15, table)) for n in range(6)]
    with patch.object(Reader, "corners_and_answers") as look:
        for n, shift in enumerate(SHIFTS, 6):
            scene = eye.see(Frame(n / 15, np.roll(table, shift, (0, 1))))
    assert len(first.sightings) > 10
    assert (scene.sightings, look.call_count) == (first.sightings, 0)
