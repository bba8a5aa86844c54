"""In a game with hidden hands, a face shows only where it is known to lie on a pile."""

import io
from contextlib import closing
from dataclasses import replace
from itertools import takewhile

import av
import cv2
import numpy as np
import pytest

from cardref.referee import Card, parse_record
from cardref.reports.kept import filmed_span
from cardref.reports.secrecy import at_rest, by_place, spots_by_name, spots_of
from cardref.storage.videos import Clip
from cardref.vision.sighting import Frame
from cardref.web.play import PICTURE_WIDTH
from tests.support.browser import client_of
from tests.support.fixtures import FIXTURES, FOUL_VIDEO
from tests.support.games import clear, deal_speed, deal_spite, speed, spit, spite
from tests.support.laying import SIZE, face, read
from tests.support.laying import table as bare_table
from tests.support.scenes import OVERHEAD, hand, scene, sighting
from tests.support.table import SPOTS, Table, spite_and_malice
from tests.support.watching import frames_of, go_live
from training.scene.canvas import Pose

WIDTH, HEIGHT = OVERHEAD.size
PRINT = np.random.default_rng(0).integers(0, 2, (HEIGHT // 4, WIDTH // 4), np.uint8) * 255
PICTURE = cv2.cvtColor(PRINT.repeat(4, axis=0).repeat(4, axis=1), cv2.COLOR_GRAY2BGR)
"""Fine grey detail everywhere, so that both a blur and a coloured mark are plain."""
FAN = [sighting("9H", 330, 200, under_hand=True), sighting("4S", 345, 200, under_hand=True)]
UNSEEN = sighting("7C", -330, 200)
"""A held card that the detector has missed altogether."""


def names(screening):
    return sorted(str(mark.card) for mark in screening.public if mark.card)


def around(drawn, seen, reach=20):
    x, y = (seen.centre * drawn.shape[1] / WIDTH).astype(int)
    return drawn[y - reach : y + reach, x - reach : x + reach].astype(int)


def is_sharp(drawn, seen):
    return around(drawn, seen).std() > 60


def is_marked(drawn, seen):
    return np.ptp(around(drawn, seen, reach=60), axis=2).max() > 100


def page_picture(app, table):
    app.game.view = Frame(table.t, PICTURE), scene([*table.scene().sightings, *FAN])
    jpeg = client_of(app).get("/picture.jpg").data
    return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)


def test_only_the_cards_on_the_piles_are_public():
    table = spite_and_malice("9H", "QC")
    seen = scene([*table.scene().sightings, *FAN, sighting("2D", *SPOTS["t4"])])
    assert names(by_place(seen, spots_of(table.session))) == ["9H", "QC"]


def test_a_fan_that_stays_in_view_does_not_become_public():
    table = spite_and_malice("9H", "QC")
    table.piles["behind b1"].append({"name": "4S", "x": 345, "y": 200, "under_hand": True})
    table.wait(5)
    assert names(by_place(table.scene(), spots_of(table.session))) == ["9H", "QC"]


@pytest.mark.parametrize("is_found", [True, False])
def test_a_card_that_is_held_in_front_of_a_pile_does_not_show_through_its_outline(is_found):
    table, (x, y) = spite_and_malice("9H", "QC"), SPOTS["b0"]
    pile = next(
        each for each in table.scene().sightings if str(each.reading and each.reading.named) == "9H"
    )
    held = [sighting("2D", x + 10, y + 15, lifted=True)] * is_found
    seen = scene([replace(pile, under_card=True), *held], hands=[hand((x, y + 50), (x, 420))])
    assert not is_sharp(by_place(seen, spots_of(table.session)).drawn_on(PICTURE), pile)


@pytest.mark.parametrize(("card", "is_gripped"), [("5S", False), ("5H", True)])
def test_a_card_over_a_pile_does_not_pass_for_one_that_lies_buried_there(home, card, is_gripped):
    table, app, _ = speed(home / "game.txt")
    table.lay("6H", "c0", by="b")
    held = sighting(card, *SPOTS["c0"], under_hand=is_gripped)
    assert names(by_place(scene([held]), spots_of(app.game.session))) == []


def test_before_a_game_is_found_only_cards_that_lie_alone_and_untouched_are_public():
    gripped, at_the_edge = sighting("3D", -200, 100), sighting("5D", 0, 240)
    fan = [replace(each, under_hand=False) for each in FAN]
    seen = scene(
        [sighting("KS", 0, 0), gripped, at_the_edge, *fan], hands=[hand((-200, 140), (-200, 420))]
    )
    assert names(at_rest(seen)) == ["KS"]


@pytest.mark.parametrize("pile", ["9H", "4S 9H", "9?"])
def test_the_twin_of_a_piles_card_stays_secret_though_the_pile_is_hidden(pile):
    front, piles = sighting("9H", 330, 200), [[Card.parse(name) for name in pile.split()]]
    grip = [hand((330, 240), (330, 420))]
    assert spots_by_name(scene([front], hands=grip), piles, decks=2) == []
    assert len(spots_by_name(scene([front, sighting("9H", 0, 0)], hands=grip), piles, 2)) == 1


@pytest.mark.parametrize("size", [1, 2])
def test_no_card_can_be_read_in_a_blurred_picture_even_if_none_was_found(size):
    canvas, cards = bare_table(), ["AS", "2H", "KD"]
    for n, name in enumerate(cards, -1):
        canvas.paint_card(face(name), Pose(170 * n, 0).corners(np.multiply(SIZE, size)))
    assert set(read(canvas.picture)) == set(cards)
    assert read(at_rest(scene([])).drawn_on(canvas.picture)) == {}


@pytest.mark.parametrize("game", [None, speed, spite], ids=["set-up", "speed", "spite"])
def test_the_page_shows_the_cards_on_the_table_and_never_a_hand(home, game):
    table = Table("6S 8H KD KC 2S", "6D TC TD 2H 2C")
    if game:
        table, app, _ = game(home / "game.txt")
    else:
        app = go_live(table, home / "game.txt")
    drawn, dealt = page_picture(app, table), table.scene().sightings
    assert drawn.shape[1] == PICTURE_WIDTH
    assert all(is_sharp(drawn, seen) and is_marked(drawn, seen) for seen in dealt if seen.reading)
    for held in (*FAN, UNSEEN):
        assert (is_sharp(drawn, held), is_marked(drawn, held)) == (False, False)


def test_the_page_blurs_nothing_in_spit(home):
    table, app, _ = spit(home / "game.txt")
    assert all(is_sharp(page_picture(app, table), each) for each in (*FAN, UNSEEN))


@pytest.mark.parametrize("deal", [deal_speed, deal_spite])
def test_the_blur_is_back_for_whatever_is_dealt_after_spit_was_given_up(home, deal):
    table, app, _ = spit(home / "game.txt")
    table.move("b0", "c0", then=1)
    clear(table)
    table.wait(1)
    see, sharp = table.see, []
    table.see = lambda seen: sharp.append(is_sharp(page_picture(app, table), UNSEEN)) or see(seen)
    deal(table)
    assert set(sharp) == {False}


def test_a_replay_shows_no_hand(home):
    table, app, client = speed(home / "game.txt", replays=True)
    table.see = lambda seen: app.referee([(Frame(seen.t, PICTURE), seen)]) or []
    table.wait(3)
    table.lay("KD", "c0", by="b", then=2)
    action = client.get("/state").json["calls"][0]["action"]
    with av.open(io.BytesIO(client.get(f"/calls/{action}/replay.mp4").data)) as clip:
        frames = [frame.to_ndarray(format="bgr24") for frame in clip.decode(video=0)]
    assert is_sharp(frames[-1], sighting("KD", *SPOTS["c0"]))
    assert not any(is_sharp(frame, UNSEEN) for frame in frames)
    app.game.replays.close()


@pytest.mark.parametrize(
    ("video", "is_blurred"), [(FOUL_VIDEO, False), (FIXTURES / "speed.mp4", True)]
)
def test_an_annotated_video_is_blurred_from_its_first_frame_unless_it_is_of_spit(
    cardref, tmp_path, video, is_blurred
):
    with closing(Clip(tmp_path / "game.mp4")) as clip:
        for frame in takewhile(lambda frame: frame.t < 5, frames_of(video)):
            frame.picture[200:260, :60] = PICTURE[:60, :60]
            clip.add(frame)
    cardref("replay", "game.mp4", "--annotate", "a.mp4")
    sharp = {frame.picture[200:260, :60].std() > 60 for frame in frames_of(tmp_path / "a.mp4")}
    assert sharp == {not is_blurred}


def test_a_kept_video_ends_with_the_sitting_that_was_filmed():
    record = parse_record("game: spit\n4 spit\n9 spit\n9 resume\n80 spit\n")
    assert filmed_span(record) == (1, 14)
