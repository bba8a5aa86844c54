"""The eye looks again only at what may have changed, and misses nothing that has."""

from collections import Counter

import cv2
import numpy as np
import pytest

from cardref.models import network
from cardref.vision import quads
from cardref.vision.changes import LATER_SECONDS, SOON_SECONDS, Area, Changes, areas
from cardref.vision.eye import FRAMES_TO_READ, Eye
from cardref.vision.photo import find_cards
from cardref.vision.sighting import Frame
from tests.support.fixtures import DEAL

PICTURE = cv2.imread(str(DEAL))
FACES = {str(seen.reading.named): seen.quad for seen in find_cards(PICTURE) if seen.reading}
STEP = 1 / 15


def names(scene):
    return {str(seen.reading.named) for seen in scene.sightings if seen.reading}


def with_card(name, at):
    """The picture with one of its cards laid exactly on another."""
    matrix = quads.card_to_picture(FACES[at]) @ np.linalg.inv(quads.card_to_picture(FACES[name]))
    laid = cv2.warpPerspective(PICTURE, matrix, PICTURE.shape[1::-1])
    mask = cv2.fillConvexPoly(np.zeros(PICTURE.shape[:2], np.uint8), FACES[at].astype(np.int32), 1)
    return cv2.copyTo(laid, mask, PICTURE.copy())


@pytest.fixture
def eye():
    """It has watched the deal lie for a moment."""
    eye = Eye()
    for frame in range(9):
        eye.see(Frame(frame * STEP, PICTURE))
    return eye


@pytest.fixture
def crops(eye, monkeypatch):  # noqa: ARG001 - it counts from then on
    counts, run = Counter(), network.run
    monkeypatch.setattr(
        network, "run", lambda *given: counts.update({given[0]: len(given[1])}) or run(*given)
    )
    return counts


def test_a_shadow_over_known_cards_does_not_have_them_read_again(eye, crops):
    across = np.linspace(0.6, 1, PICTURE.shape[1])[:, None]
    scene = eye.see(Frame(0.9, (PICTURE * across).astype(np.uint8)))
    assert names(scene) == set(FACES)
    assert crops["detector"]
    assert crops["reader"] < len(FACES) / 3  # the shadow gives the detector one outline more


@pytest.mark.parametrize(("card", "onto"), [("4C", "2C"), ("2C", "4C"), ("AH", "4H"), ("4H", "AH")])
def test_a_card_laid_exactly_on_one_that_is_much_like_it_is_read_at_once(eye, card, onto):
    assert names(eye.see(Frame(9 * STEP, with_card(card, onto)))) == set(FACES) - {onto}


def test_a_new_card_is_read_in_several_frames_however_plain_it_is(eye):
    picture = with_card("4C", "2C")
    scenes = [eye.see(Frame(frame * STEP, picture)) for frame in range(9, 15)]
    readings = {
        seen.reading
        for scene in scenes
        for seen in scene.sightings
        if quads.distance(seen.quad, FACES["2C"]) < 0.1
    }
    assert [str(reading.named) for reading in readings] == ["4C"] * FRAMES_TO_READ


@pytest.mark.parametrize(
    ("levels", "by_a_card", "wait"),
    [
        (150, True, 0),
        (150, False, SOON_SECONDS),
        (30, True, SOON_SECONDS),
        (30, False, LATER_SECONDS),
    ],
)
def test_a_change_waits_only_if_it_is_faint_or_far_from_any_card(levels, by_a_card, wait):
    table, cards = np.full((40, 40, 3), 200, np.uint8), np.zeros((20, 20), bool)
    cards[4, 4] = by_a_card
    changes, changed = Changes(table), table.copy()
    assert changes.due(table, 200, cards, 0).all()
    changed[8:10, 8:10] -= levels
    times = [n / 100 for n in range(1, 250) if changes.due(changed, 200, cards, n / 100).any()]
    assert times == [pytest.approx(wait, abs=0.011)]


def test_near_changes_are_one_area_and_far_ones_two():
    changed = np.zeros((40, 70), np.uint8)
    changed[5, 5] = changed[5, 11] = changed[35, 60] = 1
    assert sorted(areas(changed)) == [Area(4, 4, 7, 13), Area(34, 59, 37, 62)]


def test_a_picture_may_change_its_size(eye):
    assert names(eye.see(Frame(9 * STEP, PICTURE[:339]))) == set(FACES) - {"TH", "JD"}


def test_large_cards_are_found_though_a_small_one_was_there_first():
    def on_the_table(card, shrunk, left):
        x, y, width, height = cv2.boundingRect(FACES[card].astype(np.int32))
        part = PICTURE[y - 8 : y + height + 8, x - 8 : x + width + 8]
        part = cv2.resize(part, None, fx=shrunk, fy=shrunk, interpolation=cv2.INTER_AREA)
        table[200 : 200 + len(part), left : left + part.shape[1]] = part
        return table.copy()

    eye, table = Eye(), np.full_like(PICTURE, PICTURE[300, 480])
    far, both = on_the_table("JD", 0.6, 100), on_the_table("TH", 1.7, 500)
    for frame in range(60):
        scene = eye.see(Frame(frame * STEP, far if frame < 5 else both))
    assert "TH" in names(scene)
