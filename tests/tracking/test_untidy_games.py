"""Games by players who don't play for the camera, seen by an eye that errs."""

from dataclasses import replace
from itertools import takewhile

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from benchmarks.refereeing import events_of
from benchmarks.scoring import Score
from training.simulator.habits import Habit
from training.simulator.production import Production

LEGAL = Production(fps=15, fouls=0)
GAMES = [LEGAL, replace(LEGAL, game="spite-and-malice", seconds=30), replace(LEGAL, game="speed")]
SECONDS = 25
"""From the first play, since a slow deal may take longer than that."""


@settings(max_examples=8, phases=[Phase.generate])  # a game takes too long to be shrunk
@given(st.sampled_from(GAMES), st.integers(0, 2**20), st.frozensets(st.sampled_from(list(Habit))))
def test_legal_play_with_any_mix_of_habits_draws_no_foul(game, seed, habits):
    production = replace(game, seed=seed, habits=habits)
    truth, score = production.truth(), Score()
    begins = next(event["t"] for event in truth if event["type"] in {"play", "discard"})
    scenes = takewhile(lambda scene: scene.t < begins + SECONDS, production.scenes())
    # A pause for talk can be a missed play, so the truth has the last word.
    score.add(truth, events_of(scenes, truth[0]["rules"]))
    assert [event for event in score.false if event["type"] == "foul"] == []
    assert score.found["plays"]
