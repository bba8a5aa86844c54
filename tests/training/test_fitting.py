"""The fit of the belief's weights, and the calibration of the calls."""

import json
import re
from collections import Counter
from math import e, log
from pathlib import Path

import numpy as np
import pytest

from cardref.referee.events import Rule
from cardref.referee.table import Seat
from cardref.tracking.grounds import CALLS, Assertion, Charge, Grounds
from cardref.tracking.weights import WEIGHTS, decay
from training.fitting import calls, weights
from training.fitting.loglinear import Choice, Choices
from training.fitting.slopes import as_duals, features_of
from training.simulator.habits import COMMON
from training.simulator.production import Production

ROOT = Path(__file__).parents[2]
GAME = Production(seed=3, fouls=0.3, habits=COMMON, cut=14)


def test_each_weight_is_used_and_has_a_prior_and_a_fitted_value():
    sources = "".join(path.read_text("utf-8") for path in (ROOT / "src").rglob("*.py"))
    assert set(re.findall(r"WEIGHTS\.(\w+)", sources)) == set(weights.PRIORS) == set(vars(WEIGHTS))


def test_each_kind_of_call_is_calibrated():
    assert set(CALLS.thresholds) == set(calls.BLAME)
    assert set(CALLS.frequencies) == {*Rule, Assertion.SPIT, Assertion.END}
    assert set(CALLS.weights) == set(Grounds._fields)


@pytest.mark.parametrize(
    ("formula", "powers"),
    [
        (lambda a, b: 3 * a * a / b, [2, -1]),
        (lambda a, b: np.float64(2) * a * max(b, 0.1), [1, 1]),
        (lambda a, b: a + b, [0.2 / 0.7, 0.5 / 0.7]),
        (lambda a, b: (1 - a) / (2 / b), [-0.2 / 0.8, 1]),
        (lambda a, b: decay(4 * a) * b**3, [-0.8, 3]),
        (lambda a, b: a**b, [0.5, 0.5 * log(0.2)]),
    ],
)
def test_a_dual_number_knows_the_power_of_each_weight(formula, powers):
    number = formula(*as_duals({"a": 0.2, "b": 0.5}).values())
    assert number == pytest.approx(formula(0.2, 0.5))
    assert features_of(number, 2) == pytest.approx(powers)


def test_a_beam_foretells_what_another_weight_would_make_of_it():
    nudged = weights.PRIORS | {"unseen_move": weights.PRIORS["unseen_move"] * 1.001}
    before, after = (Choices(weights.beams(each, GAME)) for each in (weights.PRIORS, nudged))
    old, new = (np.log(list(each.values())) for each in (weights.PRIORS, nudged))
    change = after.surprise(new)[0] - before.surprise(old)[0]
    assert change != 0
    assert before.surprise(new)[0] - before.surprise(old)[0] == pytest.approx(change, rel=0.05)


def test_a_fit_explains_its_game_better_and_leaves_what_is_given():
    beams = weights.beams(weights.PRIORS, GAME)
    fitted = weights.fitted(beams)
    before, after = (
        Choices(beams).surprise(np.log(list(each.values())))[0] for each in (weights.PRIORS, fitted)
    )
    assert after < before
    assert fitted["foul"] == weights.PRIORS["foul"]
    assert vars(WEIGHTS) == json.loads((ROOT / "models" / "weights.json").read_bytes())


def test_the_odds_of_a_choice_are_found_from_how_often_it_is_right():
    options = np.zeros(2), np.array([[1.0], [0.0]])
    choices = [Choice(*options, np.array([n < 300, n >= 300])) for n in range(400)]
    (log_odds,) = Choices(choices).fitted(np.zeros(1), np.full(1, 10))
    assert e**log_odds == pytest.approx(3, rel=0.2)


def case(rule, log_odds, is_true):
    grounds = Grounds(log_odds, guesswork=0, mismatches=0)
    return calls.Case(Charge(rule, Seat.TOP, 0, grounds), [(0, grounds)], is_true)


def test_a_kind_of_foul_that_is_often_false_needs_more_than_another():
    enough = log(calls.FALSE_CALL_COST) + 0.7
    sound = [case(Rule.WRONG_RANK, enough + n % 5, is_true=True) for n in range(40)]
    shaky = [
        case(Rule.NO_DRAW, enough + (4 if is_true else 1), is_true)
        for is_true in [False, False, False, False, True] * 8
    ]
    calibration = calls.with_thresholds_for(calls.fitted_model(sound), sound + shaky)
    assert all(calibration.warrants(each.charge) for each in sound)
    assert [calibration.warrants(each.charge) for each in shaky] == [e.is_true for e in shaky]


def test_a_stated_probability_is_how_often_such_calls_were_right():
    made = Counter({("wrong_rank", True): 900, ("wrong_rank", False): 100, ("spit", True): 98})
    stated = calls.frequencies(made)
    assert stated["wrong_rank"] == pytest.approx(0.9, abs=0.002)
    assert stated["two_hands"] == pytest.approx(0.9, abs=0.002)
    assert stated["spit"] == 0.99
