from collections import Counter
from functools import cache
from itertools import pairwise

import numpy as np
import pytest

from benchmarks.eye_errors import Tally
from training.simulator.eye_errors import MEASURED, Visibility, visibilities
from training.simulator.habits import COMMON
from training.simulator.production import Production

KITCHEN = Production(4, view="overhead", habits=COMMON)


@cache
def watched(production=KITCHEN):
    return list(zip(production.views(), production.scenes(), strict=True))


def test_scenes_come_fifteen_to_the_second_for_the_whole_film():
    times = [scene.t for _, scene in watched()]
    assert np.diff(times) == pytest.approx(1 / 15)
    assert times[-1] == pytest.approx(KITCHEN.truth()[0]["seconds"], abs=0.07)


def test_a_seed_gives_the_same_scenes():
    for (_, first), again in zip(watched()[:150], KITCHEN.scenes(), strict=False):
        assert [s.quad.tolist() for s in first.sightings] == [
            s.quad.tolist() for s in again.sightings
        ]


def test_a_tidy_deal_shows_its_tops_and_hides_the_rest():
    production = Production(0, view="overhead")
    view, game = next(production.views()), production.played()
    showing = (visibilities(view) == Visibility.CLEAR) & view.face_up
    assert showing.sum() == 10
    assert all(game.props[n].pose(0).tilt == 0 for n in np.flatnonzero(showing))


def test_a_card_that_lies_still_keeps_its_sighting():
    kept = Counter(
        seen in before.sightings
        for (_, before), (_, after) in pairwise(watched())
        for seen in after.sightings
    )
    assert kept[True] > 5 * kept[False]


def test_the_box_reads_as_the_ace_of_spades():
    view, _ = watched()[0]
    middle = view.quads[view.box].mean(axis=0)
    names = Counter(
        str(seen.reading.likeliest())
        for _, scene in watched()
        for seen in scene.sightings
        if seen.reading and np.linalg.norm(seen.centre - middle) < 15
    )
    assert names.most_common(1)[0][0] == "AS"


def test_it_errs_as_often_as_it_is_told_to():
    tally = Tally()
    for view, scene in watched():
        tally.add(view, scene)
    errors = tally.errors()
    for visibility in (Visibility.CLEAR, Visibility.FLYING, Visibility.HANDLED, Visibility.SLIVER):
        assert errors.cards[visibility].sighted == pytest.approx(
            MEASURED.cards[visibility].sighted, abs=0.15
        )
    assert errors.arms["hand"] == pytest.approx(MEASURED.arms["hand"], abs=0.15)
