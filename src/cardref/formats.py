"""Events and cards as JSON and as text. docs/commands.md describes both."""

import re
from dataclasses import fields
from typing import get_args

from cardref.referee.cards import Card, Rank
from cardref.referee.events import Discard, Event, Foul, GameOver, NextTurn, Play, Verdict
from cardref.referee.table import Place
from cardref.umpire.notices import Reminder, Unreadable
from cardref.vision.sighting import Sighting
from cardref.voice.script import Script

NAMED_SCORE = 0.25
"""An outline that is less likely than this to be a card is not listed."""
Json = dict[str, object]
_SHAPES = {
    kind: (
        re.sub(r"(?<!^)(?=[A-Z])", "_", kind.__name__).lower(),
        [field.name for field in fields(kind) if field.name != "t"],
    )
    for kind in (*get_args(Event), Reminder, Unreadable)
}


def event_json(event: Event | Reminder | Unreadable, decided: float) -> Json:
    kind, names = _SHAPES[type(event)]
    details = {name: _plain(getattr(event, name)) for name in names}
    match event:
        case Foul():
            if not event.card:  # `onto` is then the missed card's
                details["onto"] = None
            details = {name: value for name, value in details.items() if value is not None}
        case GameOver(seats=()):
            del details["seats"]
        case NextTurn():
            details["payoff"] = dict(event.payoff)
    return {"t": round(event.t, 2), "decided": round(decided, 2), "type": kind, **details}


def _plain(value: object) -> object:
    return str(value) if isinstance(value, Card | Place) else value


def event_text(event: Event | Reminder | Unreadable, decided: float, script: Script) -> str | None:
    """A line for a play or a call, and None for the rest."""
    if isinstance(event, Play):
        onto = f" on {event.onto}" if event.onto else ""
        doubt = " (unsure)" if event.verdict is Verdict.UNSURE else ""
        return f"{clock(event.t)}    {script.name(event.seat)} plays {event.card}{onto}{doubt}"
    if isinstance(event, Discard):
        return f"{clock(event.t)}    {script.name(event.seat)} discards {event.card}"
    call = script.call(event)
    return f"{clock(decided)}  > {' '.join(call)}" if call else None


def clock(seconds: float) -> str:
    minutes, tenths = divmod(round(seconds * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}"


def damage_note(name: str, t: float) -> str:
    return f"{name} is damaged: it breaks off at {clock(t)}."


def nameable(sightings: list[Sighting], *, unread: bool = False) -> list[Sighting]:
    """The backs, and the faces that show enough to be named, from left to right.

    With `unread`, also the top cards that cannot be named.
    """
    kept = [
        seen
        for seen in sightings
        if seen.score >= NAMED_SCORE
        and (
            not seen.reading
            or (unread and not seen.buried)
            or seen.reading.card().rank not in {None, Rank.JOKER}
        )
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
