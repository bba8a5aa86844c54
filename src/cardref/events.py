"""What the camera's side adds to the referee's events, and all of them as JSON.

No notice is a ruling, or goes in the record. docs/events.md describes each.
"""

import re
from enum import Enum, StrEnum, auto
from functools import cache
from typing import Any, TypeAlias

from msgspec import Struct

from cardref.catalogue import tr
from cardref.referee import events
from cardref.referee.cards import RANK_LETTERS, Card, Rank
from cardref.referee.events import Rule
from cardref.referee.rules import GameName
from cardref.referee.table import Place, Seat

TOO_LATE = 2.5
"""Seconds after which an illegal card has been played on, and calling it would only confuse."""
Json = dict[str, object]
Counts = tuple[tuple[Seat, int], ...]


class Advice(Enum):
    """What the referee says about itself and its view. It is no part of the JSON."""

    TOO_DARK = auto()
    NO_CARDS = auto()
    TOO_SMALL = auto()
    TILT_DOWN = auto()
    TILT_UP = auto()
    CUT_OFF = auto()
    GLARE_LEFT = auto()
    GLARE_MIDDLE = auto()
    GLARE_RIGHT = auto()
    NOT_SPIT = auto()
    NOT_SPITE = auto()
    NOT_SPEED = auto()
    NOT_A_DEAL = auto()
    FACE_DOWN = auto()
    UNKNOWN_DECK = auto()
    MIRRORED = auto()
    READY = auto()
    JOINED = auto()
    SHOW_PAYOFF = auto()
    DEAD_HEAT = auto()
    TURN_CENTRE = auto()
    STRAIGHTEN = auto()
    LOST_SIGHT = auto()
    LOST_TRACK = auto()
    CAMERA_GONE = auto()
    FROZEN = auto()
    STAND_BY = auto()
    FEW_FRAMES = auto()
    TOO_SLOW = auto()
    SLOW_MOTION = auto()
    TIME_LAPSE = auto()
    BLURRED = auto()
    GAP = auto()
    BACK = auto()
    LAY_SPADES = auto()
    LAY_HEARTS = auto()
    LAY_DIAMONDS = auto()
    LAY_CLUBS = auto()
    TWO_ROWS = auto()
    SUIT_AGAIN = auto()
    DECK_LEARNED = auto()
    UNFINISHED = auto()
    OTHER_TABLE = auto()
    RESULT_WITHDRAWN = auto()
    ALLOWED = auto()
    NOT_ALLOWED = auto()
    DISK_FULL = auto()

    @property
    def key(self) -> str:
        return f"voice.advice.{self.name.lower()}"

    @property
    def words(self) -> str:
        return tr(self.key)


class Chore(StrEnum):
    TURN_CARD = auto()
    FILL_SPACE = auto()
    SHOW_PILE = auto()
    PUT_DOWN = auto()
    TAKE_BACK = auto()
    TAKE_BACK_LAST = auto()
    WAIT_FOR_WINNER = auto()


class Measure(StrEnum):
    CARDS = auto()
    PENALTY_CARDS = auto()
    ROUNDS = auto()
    PAYOFF = auto()
    FOULS = auto()
    GAMES = auto()
    POINTS = auto()
    ALL_GAMES = auto()
    ALL_POINTS = auto()


class Custom(StrEnum):
    """A foul that many families allow. Its value is the house rule that does."""

    STACK_EQUAL = "stack-equal"
    KINGS_WILD = "kings-wild"
    FOUR_STACKS = "centre-stacks=4"


class Notice(Struct, frozen=True):
    t: float


class Reminder(Notice, frozen=True):
    seat: Seat
    chore: Chore


class Unreadable(Notice, frozen=True):
    """A card that cannot be read holds up the game."""

    place: Place
    glare: bool = False


class Opening(Notice, frozen=True):
    game: GameName
    seats: tuple[Seat, ...]
    number: int = 1
    """Of this game, among those that these players have won one after another."""
    best_of: int = 1
    resumed: bool = False


class NewRound(Notice, frozen=True):
    number: int


class Challenge(Notice, frozen=True):
    """A card is surely illegal, and it is not sure whose it is. It counts against nobody."""

    rule: Rule
    card: Card
    onto: Card | None


class NoRemedy(Notice, frozen=True):
    """The card that is called has been covered or lifted, so nobody is asked to take it back."""


class PutRight(Notice, frozen=True):
    """A card that was called has gone back."""

    seat: Seat


class Standing(Notice, frozen=True):
    of: Measure
    counts: Counts


class SinglePile(Notice, frozen=True):
    """A player will have no spit cards in the next round, and can win the game in it."""

    seat: Seat


class MatchOver(Notice, frozen=True):
    seats: tuple[Seat, ...]


class TargetReached(Notice, frozen=True):
    """In the standings, which outlast a sitting."""

    seats: tuple[Seat, ...]


class Question(Notice, frozen=True):
    """Whether the house allows what a player has just done."""

    seat: Seat
    custom: Custom

    @property
    def key(self) -> str:
        return f"voice.question.{self.custom.name.lower()}"

    @property
    def words(self) -> str:
        return tr(self.key)


class Hint(Notice, frozen=True):
    """What a learner is told: a step of the deal, what is wrong with it, or what to do next."""

    topic: str
    seat: Seat | None
    """None if it is for everybody."""
    rank: Rank | None
    onto: Rank | None
    """Those of a player's face-up card, and of the one that it goes on."""
    ranks: tuple[Rank, ...]
    count: int | None

    @property
    def key(self) -> str:
        return f"voice.hint.{self.topic}"


AnyEvent: TypeAlias = events.TableEvent | Notice | Advice


def event_json(event: events.TableEvent | Notice, decided: float) -> Json:
    its_class: type = type(event)
    kind, names = _shape(its_class)
    details = {name: _plain(getattr(event, name)) for name in names}
    match event:
        case Hint():
            details = {name: value for name, value in details.items() if value not in {None, ()}}
        case events.Breach():
            if not event.card:  # `onto` is then the missed card's
                details["onto"] = None
            details = {name: value for name, value in details.items() if value is not None}
        case events.Play(stands_for=None):
            del details["stands_for"]
        case events.GameOver(seats=()):
            del details["seats"]
        case events.NextTurn():
            details["payoff"] = dict(event.payoff)
        case Standing():
            details["counts"] = dict(event.counts)
        case events.Dealt():
            tops = {str(place): str(card) for place, card in event.tops}
            details |= {"players": dict(event.players), "rules": dict(event.rules), "tops": tops}
    if "target" in details:  # it moves cards
        ends = {"from": details.pop("source", None), "to": details.pop("target")}
        details |= {key: place for key, place in ends.items() if place}
    return {"t": round(event.t, 2), "decided": round(decided, 2), "type": kind, **details}


def clock(seconds: float) -> str:
    minutes, tenths = divmod(round(max(seconds, 0) * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}"


@cache
def _shape(kind: Any) -> tuple[str, list[str]]:
    """An event's `type`, and its fields after `t`."""
    names = kind.__struct_fields__ if issubclass(kind, Notice) else kind.__dataclass_fields__
    words = re.findall("[A-Z][a-z]+", "Deal" if kind is events.Dealt else kind.__name__)
    return "_".join(words).lower(), [name for name in names if name != "t"]


def _plain(value: object) -> object:
    if isinstance(value, Rank):
        return RANK_LETTERS[value - 1]
    if type(value) is tuple:
        return tuple(map(_plain, value))
    return str(value) if isinstance(value, Card | Place) else value
