"""Referees scenes in this process."""

from collections.abc import Iterable, Mapping

from benchmarks.scoring import Json
from cardref.events import Advice, event_json
from cardref.referee import HouseRules
from cardref.session.session import Session
from cardref.session.setup import Setup
from cardref.vision.sighting import Scene


def events_of(scenes: Iterable[Scene], rules: Mapping[str, object]) -> list[Json]:
    """The events that `cardref replay --json` would print, with the game left unnamed."""
    session = Session(Setup(rules=HouseRules().with_settings(rules)))
    return [
        event_json(report, scene.t)
        for scene in scenes
        for report in session.update(scene)
        if not isinstance(report, Advice)
    ]
