"""Hands' tracks, whose they are, and what they touch."""

from dataclasses import replace

import numpy as np
import pytest

from cardref.calibration.movement import Steadier
from cardref.calibration.plane import Plane
from cardref.referee import Seat
from cardref.tracking.hands import HandTracks, Load
from cardref.tracking.layout import BEARINGS, Layout
from cardref.tracking.seating import Seating
from tests.support.scenes import BACK, OVERHEAD, hand, scene, sighting
from tests.support.table import SPOTS, rules_called, speed
from training.scene.camera import Camera, turn

LAPTOP = Camera((1280, 720), 1.8, distance=560, elevation=24, azimuth=90)
CARDS = [sighting("4H", 300, 0)]


def tracked(frames, cards=lambda _: CARDS):
    tracks = HandTracks(Steadier())
    for number, hands in enumerate(frames):
        tracks.update(scene(cards(number), number / 15, hands=hands))
    return tracks


def test_hands_that_cross_keep_their_tracks():
    ys = range(150, -151, -50)
    tracks = tracked([hand((0, y), (0, 600)), hand((5, -y), (0, -600))] for y in ys)
    assert [{round(pose.forearm.imag) for pose in track.poses} for track in tracks] == [{1}, {-1}]


def test_a_track_outlasts_a_blur():
    first, *_, last = [[hand((0, y), (0, 600))] for y in range(150, 0, -30)]
    assert len(list(tracked([first, [], [], [], last]))) == 1


def test_a_faint_sighting_continues_a_track_and_begins_none():
    plain = hand((0, 0), (0, 600))
    faint = replace(plain, score=0.08)
    assert list(tracked([[faint]] * 3)) == []
    assert [len(track.poses) for track in tracked([[plain], [faint], [faint]])] == [3]


@pytest.mark.parametrize(
    ("held", "load"),
    [([], Load.NOTHING), (["9C"], Load.FACE), ([BACK], Load.BACK), (["9C", "2D", "KS"], Load.FAN)],
)
def test_a_hand_holds_the_cards_that_are_lifted_at_its_grip(held, load):
    cards = [sighting(name, 10 * n, -25, lifted=True) for n, name in enumerate(held)]
    lying = sighting("7H", -30, 0)
    (track,) = tracked([[hand((0, 0), (0, 600))]], lambda _: [*cards, lying])
    assert track.last.load is load


def seat_of(bearing, bearings, camera=OVERHEAD):
    """Of a hand in the middle of the table, whose arm comes from `bearing`."""
    rows = {seat: turn(at)[:2, :2] @ [0, 200] for seat, at in bearings.items()}
    plane = Plane(np.linalg.inv(camera.table_to_picture))
    layout = Layout("spite-and-malice", plane, np.zeros(2), rows, [], 0, 1, is_fresh=True)
    (track,) = tracked([[hand((0, 0), turn(bearing)[:2, :2] @ [0, 500], camera)]] * 5)
    return Seating(layout).likeliest(track, 0.2)


@pytest.mark.parametrize("players", range(2, 7))
def test_a_hand_is_that_of_the_player_whom_its_arm_comes_from(players):
    bearings = dict(zip(BEARINGS, np.arange(players) * 360 / players, strict=False))
    assert [seat_of(at + 10, bearings) for at in bearings.values()] == list(bearings)


@pytest.mark.parametrize("camera", [OVERHEAD, LAPTOP], ids=["overhead", "laptop"])
def test_an_onlookers_hand_is_nobodys(camera):
    pair = {Seat.BOTTOM: 0, Seat.TOP: 180}
    assert [seat_of(at, pair, camera) for at in (20, 90, 160)] == [Seat.BOTTOM, None, Seat.TOP]


def show(table, frames):
    """Each frame is the hands, and the cards that they hold."""
    for hands, held in frames:
        table.t += 1 / 15
        now = table.scene()
        table.note(replace(now, hands=hands, sightings=[*held, *now.sightings]))


def test_a_thrown_card_is_its_throwers_though_the_rivals_hand_is_nearer():
    table, (x, _) = speed(), SPOTS["c0"]
    resting = hand((x + 20, -75), (0, -600))
    show(table, [([resting], [])] * 15)
    for y in (260, 200, 140):
        held = sighting("6S", x, y - 30, lifted=True)
        show(table, [([resting, hand((x, y), (0, 600))], [held])])
    table.put("c0", "6S")
    show(table, [([resting, hand((x, 140), (0, 600))], [])] * 15)
    assert table.said("play") == ["play bottom 6S 5H legal"]


def test_a_card_is_let_go_when_its_hand_draws_back_though_the_reader_sees_a_finger():
    table, (x, _) = speed(), SPOTS["c0"]
    table.lay("6S", "c0", by="t")
    table.lay("7S", "c0", by="b")
    show(table, [([hand((x, y), (0, 600))], []) for y in (200, 110)])
    table.put("c0", "KD", under_hand=True)
    show(table, [([hand((x, y), (0, 600))], []) for y in (30, 30, 30, 80, 150, 150, 150, 150)])
    assert rules_called(table) == ["wrong_rank"]


@pytest.mark.parametrize(("first", "second"), ["bt", "tb"])
def test_the_opening_flips_are_those_of_the_hands_that_made_them(first, second):
    seats = {"b": "bottom", "t": "top"}
    table = speed(by=(first, second))
    table.lay("6S", "c0", by="b")
    assert table.said("flip") == [f"flip {seats[first]} 5H", f"flip {seats[second]} 9S"]
