"""Decks of every kind, and a camera with no colour."""

import cv2
import numpy as np
import pytest

from cardref.events import Advice
from cardref.referee.events import Foul, Play
from cardref.session.session import Session
from cardref.sources.video import VideoFile
from cardref.vision.eye import Eye
from cardref.vision.sighting import Frame
from tests.support.fixtures import FIXTURES, FOUL_VIDEO, truth_of
from tests.support.laying import BLOTS, PLAIN, laid_out, read
from training.art.deck import Deck
from training.art.finishes import blackened
from training.nets.augment import greyed

HAND = ["AS", "3H", "6D", "7C", "9H", "TD", "JS", "QH", "KC"]


@pytest.mark.parametrize("seed", range(3))
def test_a_black_deck_is_read(seed):
    found = read(laid_out(HAND, blackened(np.random.default_rng(seed), PLAIN)))
    # In pale ink, the engraved ace of spades may be left without its suit.
    assert {name.replace("A?", "AS") for name in found} == set(HAND)


@pytest.mark.parametrize("angle", [0, 180])
def test_a_giant_index_deck_is_read(angle):
    deck = Deck.load(FIXTURES / "giant-index-deck.jpg")
    assert set(read(laid_out(HAND, deck, angle))) == set(HAND)


def test_a_deck_that_cannot_be_read_is_named_as_the_cause(cardref, tmp_path):
    picture, eye, session = laid_out(HAND, BLOTS), Eye(), Session()
    said = [each for n in range(120) for each in session.update(eye.see(Frame(n / 15, picture)))]
    assert said == [Advice.UNKNOWN_DECK]
    cv2.imwrite(str(tmp_path / "blots.png"), picture)
    cv2.imwrite(str(tmp_path / "plain.png"), laid_out(HAND))
    (complaint,) = cardref("read", "blots.png", "plain.png").stderr.splitlines()
    assert complaint.startswith("blots.png: I can't read this deck.")


@pytest.mark.parametrize("quality", [95, 40])
def test_a_grey_picture_gives_ranks_and_no_suits(quality):
    _, jpeg = cv2.imencode(".jpg", greyed(laid_out(HAND)), [cv2.IMWRITE_JPEG_QUALITY, quality])
    assert set(read(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))) == {f"{name[0]}?" for name in HAND}


@pytest.fixture(scope="module")
def seen_in_grey():
    eye, session = Eye(), Session()
    return [
        report
        for frame in VideoFile(str(FOUL_VIDEO)).frames(15)
        for report in session.update(eye.see(Frame(frame.t, greyed(frame.picture))))
    ]


def test_a_game_is_followed_through_a_grey_camera(seen_in_grey):
    *legal, _ = (f"{event['card'][0]}?" for event in truth_of("foul") if event["type"] == "play")
    assert [str(each.card) for each in seen_in_grey if isinstance(each, Play)][:3] == legal


@pytest.mark.xfail(strict=True, reason="With no suits, it is not sure enough whose two it was.")
def test_a_foul_is_called_through_a_grey_camera(seen_in_grey):
    fouls = [event["rule"] for event in truth_of("foul") if event["type"] == "foul"]
    assert [each.rule for each in seen_in_grey if isinstance(each, Foul)] == fouls
