"""What is said to help the game along. None of it is a ruling, or goes in the record."""

from dataclasses import dataclass
from enum import StrEnum, auto
from typing import TypeAlias

from cardref.calibration.advice import Advice
from cardref.referee.cards import Card
from cardref.referee.events import Event, Rule
from cardref.referee.forms import Written
from cardref.referee.rules import GameName
from cardref.referee.table import Place, Seat

TOO_LATE = 2.5
"""Seconds after which an illegal card has been played on, and calling it would only confuse."""


class Chore(StrEnum):
    TURN_CARD = auto()
    FILL_SPACE = auto()
    SHOW_PILE = auto()
    PUT_DOWN = auto()
    TAKE_BACK = auto()
    TAKE_BACK_LAST = auto()
    WAIT_FOR_WINNER = auto()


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
    glare: bool = False


@dataclass(frozen=True, slots=True)
class Opening:
    t: float
    game: GameName
    seats: tuple[Seat, ...]
    number: int = 1
    """Of this game, among those that these players have won one after another."""
    best_of: int = 1
    resumed: bool = False


@dataclass(frozen=True, slots=True)
class Dealt:
    """How a deal lies before its first move."""

    t: float
    game: GameName
    players: tuple[tuple[Seat, str], ...]
    rules: tuple[tuple[str, Written], ...]
    tops: tuple[tuple[Place, Card], ...]


@dataclass(frozen=True, slots=True)
class Seen:
    """A pile shows this card, or none, and no move has said so."""

    t: float
    card: Card | None
    target: Place


@dataclass(frozen=True, slots=True)
class NewRound:
    t: float
    number: int


@dataclass(frozen=True, slots=True)
class Challenge:
    """A card is surely illegal, and it is not sure whose it is. It counts against nobody."""

    t: float
    rule: Rule
    card: Card
    onto: Card | None


@dataclass(frozen=True, slots=True)
class NoRemedy:
    """The card that is called has been covered or lifted, so nobody is asked to take it back."""

    t: float


@dataclass(frozen=True, slots=True)
class PutRight:
    """A card that was called has gone back."""

    t: float
    seat: Seat


class Measure(StrEnum):
    CARDS = auto()
    PENALTY_CARDS = auto()
    ROUNDS = auto()
    PAYOFF = auto()
    FOULS = auto()
    GAMES = auto()
    POINTS = auto()


@dataclass(frozen=True, slots=True)
class Standing:
    t: float
    of: Measure
    counts: tuple[tuple[Seat, int], ...]


@dataclass(frozen=True, slots=True)
class SinglePile:
    """A player will have no spit cards in the next round, and can win the game in it."""

    t: float
    seat: Seat


@dataclass(frozen=True, slots=True)
class MatchOver:
    t: float
    seats: tuple[Seat, ...]


class Custom(StrEnum):
    """A foul that many families allow. Its value is the house rule that does."""

    STACK_EQUAL = "stack-equal"
    KINGS_WILD = "kings-wild"
    FOUR_STACKS = "centre-stacks=4"


@dataclass(frozen=True, slots=True)
class Question:
    """Whether the house allows what a player has just done."""

    t: float
    seat: Seat
    custom: Custom


TimedNotice: TypeAlias = (
    Reminder | Unreadable | Opening | NewRound | PutRight | Standing | SinglePile | MatchOver
    | Question | Dealt | Seen | Challenge | NoRemedy
)  # fmt: skip
Notice: TypeAlias = TimedNotice | Advice
Report: TypeAlias = Event | Notice
