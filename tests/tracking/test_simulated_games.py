"""Whole games by untidy players, seen without a model."""

from dataclasses import replace
from itertools import takewhile
from math import inf

import pytest

from cardref.events import Advice, event_json
from cardref.referee import HouseRules
from cardref.session.session import Session
from cardref.session.setup import Setup
from tests.support.perfect_eye import scenes
from tests.support.records import EXAMPLES
from tests.support.scenes import OVERHEAD
from tests.support.truth import HOUSES, assert_agrees
from training.simulator.house import House
from training.simulator.production import Production

SPIT = Production(view="overhead", fouls=0)
SPITE = replace(SPIT, game="spite-and-malice", payoff=2, seconds=200)
GAMES = {
    "a round of spit": replace(SPIT, seed=0),
    "spit to the win": replace(SPIT, seed=3, split=12, seconds=200),
    "speed to the win": replace(SPIT, game="speed", seed=0),
    "two players to the win": replace(SPITE, seed=392),
    "three players to the win": replace(SPITE, seed=1001, players=3),
}


def refereed(production, until=inf):
    game = production.played()
    camera = replace(OVERHEAD, pixels_per_mm=1.4 if production.players == 2 else 0.95)
    session = Session(Setup(rules=HouseRules().with_settings(game.rules)))
    events = [
        event_json(report, scene.t)
        for scene in takewhile(lambda scene: scene.t < until + 7, scenes(game, camera))
        for report in session.update(scene)
        if not isinstance(report, Advice)
    ]
    return ([event for event in each if event["t"] < until] for each in (events, game.truth))


@pytest.mark.parametrize("name", GAMES)
def test_a_game_gives_its_true_events(name):
    events, truth = refereed(GAMES[name])
    assert_agrees(events, truth)
    assert ("win" in name) == (truth[-1]["type"] == "game_over")


UNSEEN = {"speed.misdeal", "speed.two_hands"}
"""Only a typed record can show these."""
ONLY_DOUBTED = pytest.mark.xfail(
    strict=True, reason="The card is not seen to arrive, so the one beneath may be peeping out."
)
NOT_SURE_ENOUGH = pytest.mark.xfail(
    strict=True, reason="The belief gives it 0.98, which is short of the threshold."
)
MISSES = {"speed.take_back": ONLY_DOUBTED, "spite-and-malice.other_players_pile": NOT_SURE_ENOUGH}


@pytest.mark.parametrize(
    "path",
    [pytest.param(p, marks=MISSES.get(p.stem, ())) for p in EXAMPLES if p.stem not in UNSEEN],
    ids=lambda path: path.stem,
)
def test_each_foul_is_caught_and_nothing_else(path):
    game, rule = path.stem.split(".")
    planted = replace(SPIT, game=game, seconds=100, fouls=0.5, only=(rule,))
    planted = replace(planted, house=HOUSES.get(rule, House()))

    def first_foul(seed):
        truth = replace(planted, seed=seed).played().truth
        t = next((event["t"] for event in truth if event.get("rule") == rule), inf)
        turns = sum(event["type"] == "discard" and event["t"] < t for event in truth)
        return inf if rule == "no_draw" and turns < 3 else t  # one draw must have shown first

    seed = min(range(6), key=first_foul)  # the quickest to play
    events, truth = refereed(replace(planted, seed=seed), until=first_foul(seed) + 0.5)
    events = list(events)
    assert_agrees(events, list(truth))
    assert ("foul", rule) in {(event["type"], event.get("rule")) for event in events}
