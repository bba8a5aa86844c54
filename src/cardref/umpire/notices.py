"""What an umpire says to help the game along. None of it is a ruling, or goes in the record."""

from dataclasses import dataclass
from enum import StrEnum, auto
from typing import TypeAlias

from cardref.calibration.advice import Advice
from cardref.referee.events import Event
from cardref.referee.table import Place, Seat


class Chore(StrEnum):
    TURN_CARD = auto()
    FILL_SPACE = auto()
    SHOW_PILE = auto()
    PUT_DOWN = auto()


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


Notice: TypeAlias = Reminder | Unreadable | Advice
Report: TypeAlias = Event | Notice
