"""Games by players who don't play for the camera, seen by an eye that errs."""

from dataclasses import replace
from functools import cache
from itertools import takewhile

import pytest

from benchmarks.refereeing import events_of
from benchmarks.scoring import Score
from training.simulator.habits import mixed_habits
from training.simulator.production import Production

LEGAL = Production(fps=15, fouls=0)
GAMES = [LEGAL, replace(LEGAL, game="spite-and-malice", seconds=30), replace(LEGAL, game="speed")]
SECONDS = 25
"""From the first play, since a slow deal may take longer than that."""
TO_DECIDE, SEEDS = 5, range(4)


@cache
def score_of(game, seed):
    production = replace(game, seed=seed, habits=mixed_habits(seed, held_out=True))
    truth, score = production.truth(), Score()
    end = next(event["t"] for event in truth if event["type"] in {"play", "discard"}) + SECONDS
    scenes = takewhile(lambda scene: scene.t < end + TO_DECIDE, production.scenes())
    events = events_of(scenes, truth[0]["rules"])
    # A pause for talk can be a missed play, so the truth has the last word.
    score.add([e | {"optional": True} if e["t"] > end else e for e in truth], events)
    return score


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.game)
def test_legal_play_with_a_mix_of_habits_draws_no_foul(game, seed):
    assert [event for event in score_of(game, seed).false if event["type"] == "foul"] == []


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.game)
def test_it_is_not_by_silence_since_nine_plays_in_ten_are_found(game):
    scores = [score_of(game, seed) for seed in SEEDS]
    found, due = (sum(getattr(e, count)["plays"] for e in scores) for count in ("found", "true"))
    assert found >= 0.9 * due > 0
