"""Holds the line: from pixels, on our own renders, nothing may be worse than is committed here."""

import pytest

from benchmarks.scoring import Score
from cardref.referee import HouseRules
from cardref.session.session import Setup
from cardref.sources.video import DEMO
from tests.support.fixtures import FIXTURES, truth_of
from tests.support.watching import frames_of, refereed

FOUND = {
    "demo": {"plays": 27, "fouls": 2, "spits": 3, "ends": 1},
    "laptop": {"plays": 31, "fouls": 3, "spits": 3, "ends": 1},
    "spite": {"plays": 14, "fouls": 2, "ends": 1},
    "speed": {"plays": 40, "fouls": 3, "ends": 1},
    "partners": {"plays": 21, "fouls": 3, "ends": 1},
}


@pytest.mark.parametrize("name", FOUND)
def test_accuracy_has_not_fallen(name):
    truth, score = truth_of(name), Score()
    setup = Setup(rules=HouseRules().with_settings(truth[0]["rules"]))
    events, _ = refereed(frames_of(DEMO if name == "demo" else FIXTURES / f"{name}.mp4"), setup)
    score.add(truth, events)
    assert score.false == []
    assert all(score.found[kind] >= least for kind, least in FOUND[name].items()), score.missed
