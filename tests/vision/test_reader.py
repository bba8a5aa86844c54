"""What the reader and the eye make of a network that errs."""

from contextlib import contextmanager
from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from cardref.models import network, outputs
from cardref.models.outputs import Kind
from cardref.referee.cards import Rank
from cardref.vision import detector, quads
from cardref.vision.detector import Outline
from cardref.vision.eye import Eye
from cardref.vision.photo import find_cards
from cardref.vision.reader import Reader
from cardref.vision.sighting import RANKS, Frame
from tests.support.fixtures import DEAL, DEAL_CARDS

PICTURE = cv2.imread(str(DEAL))


@contextmanager
def whole_cards_read_as(kind, rank=None, lead=30):
    def run(name, batch, real=network.run):
        answers = real(name, batch).copy()
        if name == "reader":
            answers[:, outputs.KIND] = 30 * np.eye(len(Kind))[kind]
            answers[:, outputs.RANK] = [lead * (each is rank) for each in RANKS]
        return answers

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(network, "run", run)
        yield


def name(seen):
    return seen and (str(seen.reading.named) if seen.reading else "back")


def outlines(*names):
    return [Outline(seen.quad, 0.7, 1) for seen in find_cards(PICTURE) if name(seen) in names]


def test_a_courts_index_outweighs_its_picture():
    jack = outlines("JD")
    with whole_cards_read_as(Kind.FACE, Rank.KING, lead=12):
        assert list(map(name, Reader().read(PICTURE, jack))) == ["JD"]


@pytest.mark.parametrize(("kind", "face"), [(Kind.FACE, "X"), (Kind.NOT_A_CARD, None)])
def test_a_back_that_was_seen_before_is_known_by_its_looks(kind, face):
    reader, backs, ace = Reader(quick=True), outlines("back"), outlines("AS")
    reader.read(PICTURE, backs)
    with whole_cards_read_as(kind, Rank.JOKER, lead=99):
        names = list(map(name, reader.read(PICTURE, backs[:1] + ace)))
    assert [each and each.rstrip("?") for each in names] == ["back", face]


def test_a_back_that_only_the_detector_knows_is_one_where_backs_are_expected():
    backs = sum(not seen.reading for seen in Eye().see(Frame(0, PICTURE)).sightings)
    with whole_cards_read_as(Kind.NOT_A_CARD):
        assert Eye().see(Frame(0, PICTURE)).sightings == []
        seen = Eye().see(Frame(0, PICTURE), expects_backs=True).sightings
    assert list(map(name, seen)) == ["back"] * backs != []


def test_backs_that_the_scan_misses_are_searched_for_only_where_they_are_expected(monkeypatch):
    def without_backs(*args, real=detector.outlines):
        return [outline for outline in real(*args) if not outline.is_back]

    def backs(**options):
        eye = Eye()
        scenes = [eye.see(Frame(t, PICTURE), **options) for t in (0, 0.1)]
        return [sum(not seen.reading for seen in scene.sightings) for scene in scenes]

    all_of_them = backs()
    monkeypatch.setattr("cardref.vision.eye.detector", SimpleNamespace(outlines=without_backs))
    assert backs() == [0, 0] != all_of_them == backs(expects_backs=True)


def test_a_plain_outline_that_was_refused_is_soon_read_again():
    eye = Eye()
    eye.see(Frame(0, PICTURE))
    with whole_cards_read_as(Kind.HIDDEN):
        assert not any(seen.reading for seen in eye.see(Frame(5, PICTURE)).sightings)
    assert set(map(name, eye.see(Frame(6.1, PICTURE)).sightings)) >= set(DEAL_CARDS)


@pytest.mark.parametrize("visible", [1, 0.3])
@pytest.mark.parametrize("degrees", [-24, 24])
def test_a_crooked_top_card_is_found_from_the_outline_of_the_one_beneath(degrees, visible):
    (beneath,), (top,) = outlines("AS"), outlines("JD")
    beneath = replace(beneath, visible=visible)
    crooked = quads.turned(beneath.quad, degrees)
    matrix = quads.card_to_picture(crooked) @ np.linalg.inv(quads.card_to_picture(top.quad))
    laid = cv2.warpPerspective(PICTURE, matrix, PICTURE.shape[1::-1])
    mask = cv2.fillConvexPoly(np.zeros(PICTURE.shape[:2], np.uint8), crooked.astype(np.int32), 1)
    (seen,) = Reader(quick=True).read(cv2.copyTo(laid, mask, PICTURE.copy()), [beneath])
    assert name(seen) == "JD"
    assert quads.distance(crooked, seen.quad) < 0.05
