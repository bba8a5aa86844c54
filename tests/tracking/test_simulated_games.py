"""Whole games by untidy players, seen without a model."""

from dataclasses import replace

import pytest

from cardref.calibration.advice import Advice
from cardref.formats import event_json
from cardref.referee import HouseRules
from cardref.session import Session, Setup
from tests.support.perfect_eye import scenes
from tests.support.scenes import OVERHEAD
from tests.support.truth import assert_agrees
from training.simulator.production import Production

SPIT = Production(view="overhead", fouls=0)
SPITE = replace(SPIT, game="spite-and-malice", payoff=2, seconds=200)
GAMES = {
    "a round of spit": replace(SPIT, seed=0),
    "spit to the win": replace(SPIT, seed=3, split=12, seconds=200),
    "two players to the win": replace(SPITE, seed=392),
    "three players to the win": replace(SPITE, seed=1001, players=3),
}


@pytest.mark.parametrize("name", GAMES)
def test_a_game_gives_its_true_events(name):
    production = GAMES[name]
    game = production.played()
    camera = replace(OVERHEAD, pixels_per_mm=1.4 if production.players == 2 else 0.95)
    session = Session(Setup(rules=HouseRules().with_settings(game.rules)))
    events = [
        event_json(report, scene.t)
        for scene in scenes(game, camera)
        for report in session.update(scene)
        if not isinstance(report, Advice)
    ]
    assert_agrees(events, game.truth)
    assert ("win" in name) == (game.truth[-1]["type"] == "game_over")
