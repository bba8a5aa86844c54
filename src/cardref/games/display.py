"""How a game is shown, on the live page and in the report."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import ClassVar, Protocol

from cardref.referee.cards import Card
from cardref.referee.game import Game
from cardref.referee.table import Place, Role, Seat
from cardref.umpire.notices import Measure


class Position(Protocol):
    """How a game stands between two moves."""

    @property
    def piles(self) -> Mapping[Place, tuple[Card, ...]]:
        """The face-up cards, from the bottom of each pile."""

    @property
    def left(self) -> Mapping[Seat, int]:
        """The cards that each player must still get rid of."""


@dataclass(frozen=True)
class Tally:
    """A count for each player, which the report draws through the game."""

    title: str
    count: Callable[[Position], Mapping[Seat, int]]


class Display(ABC):
    """Shows one game, as it stands."""

    score_title: ClassVar[str]
    measure: ClassVar[Measure]
    """What `score` counts."""
    tallies: ClassVar[tuple[Tally, ...]]

    def __init__(self, game: Game) -> None:
        self.game = game

    @abstractmethod
    def score(self, seat: Seat) -> int: ...

    @abstractmethod
    def own_places(self, seat: Seat) -> list[Place]:
        """A player's row of the diagram, from their left."""

    @abstractmethod
    def centre_places(self) -> list[Place]:
        """The diagram's middle row."""

    @abstractmethod
    def counted_place(self, seat: Seat) -> Place:
        """Where the face-down part of a player's cards left is counted."""

    @property
    def turn(self) -> Seat | None:
        """Whose turn it is, or was at the end. None in a game without turns."""
        return None

    def _places(self, role: Role, seat: Seat | None, *, fewest: int) -> list[Place]:
        """The piles of one kind that show a card, with empty places to make up the number."""
        places = set(self.game.table.tops(role, seat))
        for number in range(1, fewest + 1):
            if len(places) < fewest:
                places.add(Place(role, number, seat))
        return sorted(places)
