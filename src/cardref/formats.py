"""Events and cards as JSON and as text. docs/commands.md describes both."""

import re
from dataclasses import fields

from cardref.referee.events import Event, Foul, Play, Rule, Unreadable, Verdict
from cardref.vision.sighting import Sighting
from cardref.voice.script import Script

NAMED_SCORE = 0.25
"""An outline that is less likely than this to be a card is not listed."""
Json = dict[str, object]


def event_json(event: Event, decided: float) -> Json:
    kind = re.sub(r"(?<!^)(?=[A-Z])", "_", type(event).__name__).lower()
    details: Json
    match event:
        case Foul(rule=Rule.MISSED_PLAY):  # no card moved
            details = {"rule": event.rule, "seat": event.seat}
        case Unreadable(place=place):
            details = {"seat": place.seat, "pile": place.index + 1}
        case _:
            values = {field.name: getattr(event, field.name) for field in fields(event)}
            details = {name: value and str(value) for name, value in values.items() if name != "t"}
    return {"t": round(event.t, 2), "decided": round(decided, 2), "type": kind, **details}


def event_text(event: Event, decided: float, script: Script) -> str | None:
    """A line for a play or a call, and None for the rest."""
    if isinstance(event, Play):
        onto = f" on {event.onto}" if event.onto else ""
        doubt = " (unsure)" if event.verdict is Verdict.UNSURE else ""
        return f"{clock(event.t)}    {script.name(event.seat)} plays {event.card}{onto}{doubt}"
    call = script.call(event)
    return f"{clock(decided)}  > {' '.join(call)}" if call else None


def clock(seconds: float) -> str:
    minutes, tenths = divmod(round(seconds * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}"


def nameable(sightings: list[Sighting]) -> list[Sighting]:
    """The backs, and the faces that show enough to be named, from left to right."""
    kept = [
        seen
        for seen in sightings
        if seen.score >= NAMED_SCORE and (not seen.reading or seen.reading.card().rank)
    ]
    return sorted(kept, key=lambda seen: seen.centre[0])


def cards_json(sightings: list[Sighting]) -> list[Json]:
    return [
        {
            "card": str(seen.reading.card()),
            "confidence": round(seen.reading.confidence, 3),
            "top": not seen.under_card,
            "corners": seen.quad.round(1).tolist(),
        }
        for seen in sightings
        if seen.reading
    ]
