"""All that the rest of cardref knows of one game: how it is found, umpired, shown and coached."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import ClassVar, Protocol

from cardref.catalogue import tr
from cardref.events import Advice, Custom, Measure
from cardref.games.auditing import Auditor
from cardref.games.spread import Spread
from cardref.games.tactics import Tactics
from cardref.games.teaching import Dealing, Hinter
from cardref.games.umpire import Umpire
from cardref.referee import Card, Game, HouseRules, Place, Role, Seat
from cardref.referee.events import Foul
from cardref.referee.rules import GameName
from cardref.tracking.layout import Layout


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

    name: str
    """Of its title, in its game's part of the catalogue."""
    count: Callable[[Position], Mapping[Seat, int]]


class Display(ABC):
    """Shows one game, as it stands."""

    measure: ClassVar[Measure]
    """What `score` counts."""
    tallies: ClassVar[tuple[Tally, ...]] = (Tally("cards_left", lambda position: position.left),)

    def __init__(self, game: Game) -> None:
        self.game = game

    def score(self, seat: Seat) -> int:
        return self.game.cards_left(seat)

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
    def score_title(self) -> str:
        return tr(f"game.{self.game.name}.score")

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


@dataclass(frozen=True, kw_only=True)
class Description:
    name: GameName
    layouts: Callable[[Spread, HouseRules], Iterable[Layout | Advice]]
    """Each way to read a table as this game, or what keeps it from being one."""
    umpire: type[Umpire]
    auditor: Callable[..., Auditor]
    """It is given a game that has not begun."""
    display: Callable[[Game], Display]
    tactics: Callable[[Game], Tactics]
    dealing: Callable[[HouseRules], Dealing]
    hinter: Callable[[Umpire], Hinter]
    no_deal: Advice
    figures: tuple[str, ...]
    """Those of a player's figures that mean something in it."""
    has_hidden_hands: bool
    has_rounds: bool
    """A new deal goes on with the same game."""
    deal_tells_piles: bool
    """Later in the game, one kind of pile looks like another."""
    custom_in: Callable[[Foul, HouseRules], Custom | None] = lambda _foul, _rules: None
    """The common house rule that would allow a foul, if there is one."""
    leniency_for: Callable[[Foul, HouseRules], str | None] = lambda _foul, _rules: None
    """A rarer one that would, as in `wrap=true`."""
    rules_for: Callable[[HouseRules, int], HouseRules] = lambda rules, _: rules
    """The house rules as they apply to this many players."""
    objection: Callable[[HouseRules, int], str | None] = lambda _rules, _players: None
    """Why this many players cannot play by these house rules, if they cannot."""

    @property
    def takes_turns(self) -> bool:
        return self.umpire.takes_turns

    @property
    def title(self) -> str:
        return tr(f"game.{self.name}.title")
