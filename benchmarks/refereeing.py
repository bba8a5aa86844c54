"""Referees scenes in this process."""

from collections.abc import Iterable, Mapping

from benchmarks.scoring import Json
from cardref.events import Advice, event_json
from cardref.hindsight.readings import Readings
from cardref.hindsight.retelling import retold
from cardref.hindsight.smoothing import with_hindsight
from cardref.referee import HouseRules, Record
from cardref.session.session import Session
from cardref.session.setup import Setup
from cardref.vision.sighting import Scene


def records_of(scenes: Iterable[Scene], rules: Mapping[str, object]) -> list[Record]:
    """Those that `cardref replay --save` would write."""
    session, sheets = Session(Setup(rules=HouseRules().with_settings(rules))), Readings()
    for _ in session.follow(scenes):
        sheets.note(session.sheet)
    return [with_hindsight(record) for record in sheets.games()]


def events_in_hindsight(records: Iterable[Record]) -> list[Json]:
    told = ((t, event) for record in records for t, events in retold(record) for event in events)
    return [event_json(event, t) for t, event in told if not isinstance(event, Advice)]


def events_of(scenes: Iterable[Scene], rules: Mapping[str, object]) -> list[Json]:
    """The events that `cardref replay --json` would print, with the game left unnamed."""
    session = Session(Setup(rules=HouseRules().with_settings(rules)))
    return [
        event_json(report, scene.t)
        for scene in scenes
        for report in session.update(scene)
        if not isinstance(report, Advice)
    ]
