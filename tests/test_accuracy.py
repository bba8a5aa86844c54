"""Holds the line: from pixels, on our own renders, nothing may be worse than is committed here."""

from functools import cache

import pytest

from benchmarks.scoring import Score
from cardref.referee import HouseRules
from cardref.session.setup import Setup
from cardref.sources.video import DEMO
from tests.support.fixtures import FIXTURES, truth_of
from tests.support.watching import frames_of, refereed

FOUND = {
    "demo": {"plays": 27, "fouls": 2, "spits": 3, "ends": 1},
    "laptop": {"plays": 31, "fouls": 3, "spits": 3, "ends": 1},
    "spite": {"plays": 14, "fouls": 2, "ends": 1},
    "speed": {"plays": 40, "fouls": 4, "ends": 1},
    "partners": {"plays": 21, "fouls": 3, "ends": 1},
}
FALLEN = {("speed", "fouls"): "A three is read at 0.9995, which leaves its foul at 0.988."}


@cache
def score_of(name):
    truth, score = truth_of(name), Score()
    setup = Setup(rules=HouseRules().with_settings(truth[0]["rules"]))
    events, _ = refereed(frames_of(DEMO if name == "demo" else FIXTURES / f"{name}.mp4"), setup)
    score.add(truth, events)
    return score


def case(name, kind):
    reason = FALLEN.get((name, kind), "")
    return pytest.param(
        name, kind, marks=pytest.mark.xfail(reason != "", reason=reason, strict=True)
    )


@pytest.mark.parametrize("name", FOUND)
def test_nothing_is_false(name):
    assert score_of(name).false == []


@pytest.mark.parametrize(("name", "kind"), [case(name, e) for name in FOUND for e in FOUND[name]])
def test_accuracy_has_not_fallen(name, kind):
    assert score_of(name).found[kind] >= FOUND[name][kind], score_of(name).missed
