"""What a referee reports. `t` is when it happened on the table, in seconds."""

from dataclasses import dataclass
from enum import StrEnum, auto
from typing import TypeAlias

from cardref.referee.cards import Card
from cardref.referee.table import Place, Seat


class Verdict(StrEnum):
    LEGAL = auto()
    ILLEGAL = auto()
    UNSURE = auto()


class Rule(StrEnum):
    WRONG_RANK = auto()
    MISSED_PLAY = auto()


class Chore(StrEnum):
    TURN_CARD = auto()
    FILL_SPACE = auto()


@dataclass(frozen=True, slots=True)
class Play:
    """A player's card landed on a centre pile."""

    t: float
    seat: Seat
    card: Card
    onto: Card | None
    verdict: Verdict


@dataclass(frozen=True, slots=True)
class Foul:
    """For a missed play, `card` is one that could have gone `onto` a centre card."""

    t: float
    rule: Rule
    seat: Seat
    card: Card
    onto: Card


@dataclass(frozen=True, slots=True)
class Spit:
    t: float


@dataclass(frozen=True, slots=True)
class Flip:
    """A spit card was turned onto a centre pile."""

    t: float
    card: Card


@dataclass(frozen=True, slots=True)
class Turn:
    """A face-down layout card was turned up."""

    t: float
    seat: Seat
    card: Card


@dataclass(frozen=True, slots=True)
class Fill:
    """A layout card was moved to a space."""

    t: float
    seat: Seat
    card: Card


@dataclass(frozen=True, slots=True)
class PutBack:
    """A card went from a centre pile back to its player."""

    t: float
    seat: Seat
    card: Card


@dataclass(frozen=True, slots=True)
class Unexplained:
    """A card showed on a centre pile, and nothing tells whose it was."""

    t: float
    card: Card


@dataclass(frozen=True, slots=True)
class Reminder:
    t: float
    seat: Seat
    chore: Chore


@dataclass(frozen=True, slots=True)
class Unreadable:
    """A card that cannot be read holds up the game."""

    t: float
    place: Place


@dataclass(frozen=True, slots=True)
class RoundOver:
    t: float
    seat: Seat


Event: TypeAlias = (
    Play
    | Foul
    | Spit
    | Flip
    | Turn
    | Fill
    | PutBack
    | Unexplained
    | Reminder
    | Unreadable
    | RoundOver
)
