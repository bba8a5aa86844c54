"""Events and cards as JSON and as text. docs/events.md describes the events."""

import re
from dataclasses import fields
from typing import get_args

from cardref.referee.cards import RANK_LETTERS, Card, Rank, Suit, rank_text
from cardref.referee.events import Discard, Event, Foul, GameOver, NextTurn, Play, Verdict
from cardref.referee.table import Place
from cardref.umpire.notices import Dealt, NewRound, Standing, TimedNotice
from cardref.vision.sighting import Sighting
from cardref.voice.script import Call, Script

NAMED_SCORE = 0.25
"""An outline that is less likely than this to be a card is not listed."""
SIGNS = dict(zip(Suit, "♠♥♦♣", strict=True))
Json = dict[str, object]
_SHAPES = {
    kind: (
        "deal" if kind is Dealt else re.sub(r"(?<!^)(?=[A-Z])", "_", kind.__name__).lower(),
        [field.name for field in fields(kind) if field.name != "t"],
    )
    for kind in (*get_args(Event), *get_args(TimedNotice))
}


def event_json(event: Event | TimedNotice, decided: float) -> Json:
    kind, names = _SHAPES[type(event)]
    details = {name: _plain(getattr(event, name)) for name in names}
    match event:
        case Foul():
            if not event.card:  # `onto` is then the missed card's
                details["onto"] = None
            details = {name: value for name, value in details.items() if value is not None}
        case Play(stands_for=None):
            del details["stands_for"]
        case GameOver(seats=()):
            del details["seats"]
        case NextTurn():
            details["payoff"] = dict(event.payoff)
        case Standing():
            details["counts"] = dict(event.counts)
        case Dealt():
            tops = {str(place): str(card) for place, card in event.tops}
            details |= {"players": dict(event.players), "rules": dict(event.rules), "tops": tops}
    if "target" in details:  # it moves cards
        ends = {"from": details.pop("source", None), "to": details.pop("target")}
        details |= {key: place for key, place in ends.items() if place}
    return {"t": round(event.t, 2), "decided": round(decided, 2), "type": kind, **details}


def _plain(value: object) -> object:
    if isinstance(value, Rank):
        return RANK_LETTERS[value - 1]
    return str(value) if isinstance(value, Card | Place) else value


def event_text(
    event: Event | TimedNotice, decided: float, script: Script, call: Call
) -> str | None:
    """A line for a play, a round or a call, and None for the rest."""
    match event:
        case Play():
            onto = f" on {card_text(event.onto)}" if event.onto else ""
            wild = f" as {rank_text(event.stands_for)}" if event.stands_for else ""
            doubt = " (unsure)" if event.verdict is Verdict.UNSURE else ""
            cards = f"{card_text(event.card)}{wild}{onto}{doubt}"
            return f"{clock(event.t)}    {script.name(event.seat)} plays {cards}"
        case Discard():
            return f"{clock(event.t)}    {script.name(event.seat)} discards {card_text(event.card)}"
        case NewRound():
            return f"--- Round {event.number} ---"
    return f"{clock(decided)}  > {' '.join(call)}" if call else None


def card_text(card: Card | None) -> str:
    if not card:
        return "a new stack"
    if not card.rank or card.rank is Rank.JOKER:
        return "a joker" if card.rank else "an unread card"
    return rank_text(card.rank) + (SIGNS[card.suit] if card.suit else "")


def clock(seconds: float) -> str:
    minutes, tenths = divmod(round(max(seconds, 0) * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}"


def damage_notes(name: str, broke_off_at: float | None, spoilt_at: float | None) -> list[str]:
    if broke_off_at is not None:
        return [f"{name} is damaged: it breaks off at {clock(broke_off_at)}."]
    if spoilt_at is not None:
        return [f"{name} is damaged: frames are lost from {clock(spoilt_at)}."]
    return []


def cut_short_note(name: object, line: int) -> str:
    return f"{name}: line {line} is cut short or cannot be read, and is left out."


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
            "lifted": seen.lifted,
            "corners": seen.quad.round(1).tolist(),
        }
        for seen in sightings
        if seen.reading
    ]
