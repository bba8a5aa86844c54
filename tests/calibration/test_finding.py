from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardref.calibration.advice import Advice
from cardref.calibration.plane import Plane
from cardref.calibration.spit import find_spit
from cardref.referee.table import Place, Role, Seat
from tests.support.scenes import BACK, OVERHEAD, scene, sighting

ROW = [(-152 + 76 * n, 130) for n in range(5)]
SPIT_CARDS = {"centre": [(160, 0)], "row": [(235, 130)], "behind": [(0, 235)], "held": []}


def deal(camera=OVERHEAD, spit_cards="centre", names="AS 2S 3S 4S 5S", angle=0):
    near = list(zip(names.split(), ROW, strict=False)) + [
        (BACK, at) for at in SPIT_CARDS[spit_cards]
    ]
    return [
        sighting(name, x * side, y * side, camera, angle)
        for side in (1, -1)
        for name, (x, y) in near
    ]


@given(st.floats(20, 90), st.floats(0, 360))
def test_the_plane_gives_true_distances_from_any_angle(elevation, azimuth):
    cards = np.array(
        [seen.quad for seen in deal(replace(OVERHEAD, elevation=elevation, azimuth=azimuth))]
    )
    centres = Plane.fit(cards).to_table(cards).mean(axis=1)
    assert np.linalg.norm(centres[4] - centres[0]) == pytest.approx(304, rel=0.05)
    assert np.linalg.norm(centres[8] - centres[2]) == pytest.approx(260, rel=0.05)


@pytest.mark.parametrize("spit_cards", SPIT_CARDS)
@pytest.mark.parametrize(
    ("elevation", "azimuth", "seats"),
    [
        (90, 0, {Seat.BOTTOM, Seat.TOP}),
        (50, 15, {Seat.BOTTOM, Seat.TOP}),
        (22, 90, {Seat.LEFT, Seat.RIGHT}),
    ],
)
def test_a_deal_is_found_wherever_the_spit_cards_are(spit_cards, elevation, azimuth, seats):
    sightings = deal(replace(OVERHEAD, elevation=elevation, azimuth=azimuth), spit_cards)
    layout = find_spit(scene(sightings))
    assert set(layout.seats) == seats
    placed = layout.assign(layout.on_table(sightings), vacant=())
    for seat in seats:
        row = [placed[Place(Role.LAYOUT, n, seat)].reading.card() for n in range(5)]
        assert " ".join(map(str, row)) == "AS 2S 3S 4S 5S"
    assert sum(place.role is Role.STOCK for place in placed) == 2 * len(SPIT_CARDS[spit_cards])


@pytest.mark.parametrize("angle", [12, -15, 90])
def test_cards_need_not_point_at_their_player(angle):
    assert set(find_spit(scene(deal(angle=angle))).seats) == {Seat.BOTTOM, Seat.TOP}


@pytest.mark.parametrize(
    ("table", "advice"),
    [
        (scene([], brightness=0.03), Advice.TOO_DARK),
        (scene([]), Advice.NO_CARDS),
        (scene(deal(replace(OVERHEAD, pixels_per_mm=0.2))), Advice.TOO_SMALL),
        (scene(deal(names="AS 2S 3S 4S")), Advice.NOT_A_DEAL),
        (scene(deal(names="AS 2S ## 4S 5S")), Advice.FACE_DOWN),
        (scene(deal(replace(OVERHEAD, aim=(0.5, 0.72)))[:6]), Advice.CUT_OFF),
        (scene(deal() + [sighting("9H", x, 0) for x in (-76, 0, 76)]), Advice.NOT_A_DEAL),
    ],
)
def test_a_table_that_is_no_game_gets_advice(table, advice):
    assert find_spit(table) is advice
