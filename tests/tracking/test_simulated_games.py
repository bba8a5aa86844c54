"""Whole rounds by untidy players, seen without a model."""

import numpy as np
import pytest

from cardref.calibration.advice import Advice
from cardref.formats import event_json
from cardref.games import GAMES
from cardref.referee.table import Seat
from cardref.session import Session
from tests.support.perfect_eye import scenes
from tests.support.truth import assert_agrees
from training.simulator.spit import Habits, SpitGame


@pytest.mark.parametrize(
    ("seed", "habits"),
    [
        (0, Habits(fouls=0, feints=0.3)),
        (1, Habits(fouls=0.15, spit_cards="row", splay_mm=5)),
        (2, Habits(pace=0.7, spit_cards="held")),
    ],
)
def test_a_round_gives_its_true_events(seed, habits):
    game = SpitGame(np.random.default_rng(seed), habits, (Seat.BOTTOM, Seat.TOP))
    game.play(rounds=1)
    session = Session(GAMES["spit"])
    events = [
        event_json(report, scene.t)
        for scene in scenes(game)
        for report in session.update(scene)
        if not isinstance(report, Advice)
    ]
    assert_agrees(events, game.truth)
