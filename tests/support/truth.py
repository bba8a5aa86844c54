"""Compares events with a simulated game's true ones."""

from benchmarks.scoring import Score


def assert_agrees(events, truth):
    """Every true event is reported in time, and nothing else is."""
    score = Score()
    score.add(truth, events)
    assert (score.missed, score.false) == ([], [])
    assert score.true
