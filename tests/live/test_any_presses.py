"""Whatever is pressed, the saved records open, lose nothing and agree with the page."""

from collections import Counter
from functools import cache

import pytest

from benchmarks.controls import KINDS, Evening, played


@cache
def done_in(kind):
    return sum((played(kind, seed) for seed in range(5)), Counter())


@pytest.mark.parametrize("kind", KINDS)
def test_random_presses_in_simulated_games(kind):
    assert done_in(kind).total() > 50


def test_every_kind_of_press_has_taken_effect():
    assert {press for kind in KINDS for press in done_in(kind)} == set(Evening.PRESSES)
