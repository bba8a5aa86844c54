"""A quick part of `python -m benchmarks.fuzz`."""

import pytest

from benchmarks.fuzz import PARSERS, fuzzed


@pytest.mark.parametrize("parser", PARSERS)
def test_spoilt_input_gives_a_result_or_a_clear_refusal(home, parser):
    outcome = fuzzed(parser, inputs=400, seed=0, home=home)
    assert outcome.faults == {}
    assert min(outcome.results, outcome.refusals) > 20
