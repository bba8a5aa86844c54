"""Seats, and the places where cards lie."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import TypeAlias

from cardref.referee.cards import Card


class Seat(StrEnum):
    """The side of the picture where a player sits."""

    BOTTOM = auto()
    TOP = auto()
    LEFT = auto()
    RIGHT = auto()


class Role(Enum):
    CENTRE = auto()
    """A shared pile, built face up."""
    LAYOUT = auto()
    """A player's pile: face down, but for its top card."""
    STOCK = auto()
    """A face-down supply."""


@dataclass(frozen=True, slots=True)
class Place:
    role: Role
    index: int
    """From 0. A player's piles count from that player's left."""
    seat: Seat | None = None


class Blank(Enum):
    FACE_DOWN = auto()
    EMPTY = auto()


Top: TypeAlias = Card | Blank
