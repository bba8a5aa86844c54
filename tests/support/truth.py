"""Compares events with a simulated game's true ones."""

import json

KINDS = {"play", "foul", "spit", "round_over"}


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def assert_agrees(events, truth):
    """Every true event is reported, within a second of its time, and nothing else is."""
    left = [event for event in events if event["type"] in KINDS]
    missed = []
    for true in (event for event in truth if event["type"] in KINDS):
        match = next(
            (e for e in left if _gist(e) == _gist(true) and abs(e["t"] - true["t"]) < 1), None
        )
        if match:
            left.remove(match)
        else:
            missed.append(true)
    assert (missed, left) == ([], [])


def _gist(event):
    return event["type"], event.get("rule"), event.get("seat"), event.get("card", "?")[0]
