"""A player's hand is neither marked nor readable in any picture."""

import cv2
import numpy as np
import pytest

from cardref.output.secrecy import by_name, by_place, spots_of
from cardref.page.play import PICTURE_WIDTH
from cardref.referee import Card
from cardref.session.session import Session
from cardref.vision.sighting import Frame
from tests.support.browser import client_of
from tests.support.scenes import OVERHEAD, cover_map, scene, sighting
from tests.support.table import SPOTS, Table, spite_and_malice
from tests.support.watching import go_live

WIDTH, HEIGHT = OVERHEAD.size
PRINT = np.random.default_rng(0).integers(0, 2, (HEIGHT // 8, WIDTH // 8), np.uint8) * 255
PICTURE = cv2.cvtColor(PRINT.repeat(8, axis=0).repeat(8, axis=1), cv2.COLOR_GRAY2BGR)
"""Fine grey detail everywhere, so that both a blur and a coloured mark are plain."""
FAN = [sighting("9H", 330, 200, under_hand=True), sighting("4S", 345, 200, under_hand=True)]


def names(sightings):
    return sorted(str(seen.reading.named) for seen in sightings if seen.reading)


def around(drawn, seen, reach=20):
    x, y = (seen.centre * drawn.shape[1] / WIDTH).astype(int)
    return drawn[y - reach : y + reach, x - reach : x + reach].astype(int)


def is_sharp(drawn, seen):
    return around(drawn, seen).std() > 60


def is_marked(drawn, seen):
    return np.ptp(around(drawn, seen, reach=60), axis=2).max() > 100


def test_only_the_cards_on_the_piles_are_public():
    table = spite_and_malice("9H", "QC")
    held_over_a_pile = sighting("2D", *SPOTS["t4"])
    found = by_place([*table.scene().sightings, *FAN, held_over_a_pile], spots_of(table.session))
    assert (names(found.public), names(found.secret)) == (["9H", "QC"], ["2D", "4S", "9H"])


def test_a_fan_that_stays_in_view_does_not_become_public():
    table = spite_and_malice("9H", "QC")
    table.piles["behind b1"].append({"name": "4S", "x": 345, "y": 200, "under_hand": True})
    table.wait(5)
    assert names(by_place(table.scene().sightings, spots_of(table.session)).secret) == ["4S"]


def test_before_a_game_is_found_no_card_is_public():
    assert by_place(FAN, spots_of(Session())).public == []


@pytest.mark.parametrize("pile", ["9H", "4S 9H", "9?"])
def test_the_twin_of_a_piles_card_stays_secret(pile):
    top = sighting("9H", 0, 0)
    found = by_name([*FAN, top], [[Card.parse(name) for name in pile.split()]])
    assert (found.public, found.secret) == ([top], FAN)


def test_a_card_that_shows_from_under_its_piles_top_is_public():
    heap = [sighting("8S", 0, 20, under_card=True), sighting("9H", 0, 0)]
    assert by_name(heap, [[Card.parse("8S"), Card.parse("9H")]]).secret == []


def test_a_fan_whose_cards_were_not_made_out_is_blurred_too():
    top = sighting("9H", 0, 0)
    cards = cover_map([seen.quad for seen in (top, *FAN)])
    drawn = by_name([top], [[Card.parse("9H")]]).applied_to(PICTURE, cards)
    assert (is_sharp(drawn, top), is_sharp(drawn, FAN[0])) == (True, False)


@pytest.mark.parametrize("seconds", [0, 2.5], ids=["set-up", "game"])
def test_the_page_shows_the_cards_on_the_table_and_never_a_hand(tmp_path, seconds):
    table = Table("6S 8H KD KC 2S", "6D TC TD 2H 2C")
    station = go_live(table, tmp_path / "game.txt")
    table.wait(seconds)
    dealt, far_end_of_fan = table.scene().sightings, sighting("7C", 360, 200)
    station.game.view = Frame(table.t, PICTURE), scene([*dealt, *FAN, far_end_of_fan])
    jpeg = client_of(station).get("/picture.jpg").data
    drawn = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
    assert drawn.shape[1] == PICTURE_WIDTH
    assert (is_sharp(drawn, dealt[0]), is_marked(drawn, dealt[0])) == (True, True)
    for held in (FAN[0], far_end_of_fan):
        assert (is_sharp(drawn, held), is_marked(drawn, held)) == (False, False)


def test_a_replay_shows_a_fouls_card_in_flight_but_not_while_it_is_in_a_fan():
    in_flight, cards = sighting("9H", 0, 100, under_hand=True), [Card.parse("9H")]
    assert by_place([*FAN, in_flight], []).revealing(cards).public == [in_flight]
