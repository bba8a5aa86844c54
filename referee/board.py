"""A game in which every card is known, to be played out by a program."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field
from random import Random
from typing import ClassVar, NamedTuple, Self

from cardref.referee.actions import Action, Move
from cardref.referee.cards import Card
from cardref.referee.errors import ActionError, IllegalMoveError
from cardref.referee.events import GameOver
from cardref.referee.game import Game
from cardref.referee.rules import HouseRules
from cardref.referee.table import Place, Seat

STEP_SECONDS = 2.0
"""Between two moves of the record: too long for a race."""


class Choice(NamedTuple):
    """A move that a player can make. With no card, it is a pass."""

    seat: Seat | None
    """None when both players are stuck, and flip."""
    card: Card | None = None
    source: Place | None = None
    target: Place | None = None

    def __str__(self) -> str:
        if not self.card:
            return f"{self.seat} passes" if self.seat else "both flip"
        return f"{self.seat}: {self.card} from {self.source} to {self.target}"


@dataclass
class Position:
    """It is changed only while a move is made, so that boards can share it afterwards."""

    seed: int
    piles: dict[Place, tuple[Card, ...]] = field(default_factory=dict)
    """Each from its bottom card."""
    turn: Seat | None = None
    outcome: GameOver | None = None
    shown: frozenset[Card] = frozenset()
    """The cards that have been turned up, in a game whose piles show several."""
    t: float = 0
    actions: tuple[Action, ...] = ()
    """What the last move came to, in the record."""
    choice: Choice | None = None
    before: "Position | None" = field(default=None, repr=False, compare=False)

    def after(self, choice: Choice) -> "Position":
        t, piles = self.t + STEP_SECONDS, dict(self.piles)
        return Position(self.seed, piles, self.turn, None, self.shown, t, (), choice, self)

    def pile(self, place: Place) -> tuple[Card, ...]:
        return self.piles.get(place, ())

    def top(self, place: Place) -> Card | None:
        return pile[-1] if (pile := self.pile(place)) else None

    def note(self, action: Action) -> None:
        self.actions += (action,)

    def move(self, seat: Seat, card: Card, source: Place, target: Place) -> None:
        """Lays a card face up, and notes that."""
        pile = self.piles[source]
        index = len(pile) - 1 - pile[::-1].index(card)
        self.piles[source] = pile[:index] + pile[index + 1 :]
        self.piles[target] = (*self.pile(target), card)
        self.note(Move(self.t, seat, card, source, target))

    def shift(self, source: Place, target: Place, cards: int | None = None) -> None:
        """Moves the top cards unseen: as many of them as there are, or all."""
        pile = self.pile(source)
        cut = 0 if cards is None else max(len(pile) - max(cards, 0), 0)
        self.piles[source], self.piles[target] = pile[:cut], self.pile(target) + pile[cut:]

    def shuffled(self, cards: Iterable[Card]) -> tuple[Card, ...]:
        """The seed moves on, so that a move which is undone and made again shuffles alike."""
        chance, order = Random(self.seed), list(cards)
        chance.shuffle(order)
        self.seed = chance.getrandbits(64)
        return tuple(order)


class Board(ABC):
    """Shuffles and deals. What leaves a player no choice, such as drawing, happens by itself."""

    referee: ClassVar[type[Game]]

    def __init__(
        self,
        seats: Sequence[Seat] = (Seat.BOTTOM, Seat.TOP),
        rules: HouseRules | None = None,
        *,
        seed: int | None = None,
    ) -> None:
        self._game = self.referee(seats, rules)
        """It is asked only what the rules allow, so it never changes."""
        self.seats, self.rules = self._game.seats, self._game.rules
        self._position = Position(Random(seed).getrandbits(64))
        self._deal(self._position)

    @property
    def turn(self) -> Seat | None:
        """None in a game without turns."""
        return self._position.turn

    @property
    def outcome(self) -> GameOver | None:
        return self._position.outcome

    @property
    def moves(self) -> list[Choice]:
        return [position.choice for position in self._history() if position.choice]

    @property
    def actions(self) -> list[Action]:
        """The game so far, as a `Game` or a `Record` takes it."""
        return [action for position in self._history() for action in position.actions]

    def pile(self, place: Place) -> tuple[Card, ...]:
        """All its cards from the bottom, hidden or not."""
        return self._position.pile(place)

    def top(self, place: Place) -> Card | None:
        return self._position.top(place)

    def legal_moves(self, seat: Seat | None = None) -> list[Choice]:
        """Everybody's, or those that one player can make or join in. None are left at the end."""
        moves = [] if self.outcome else self._legal_moves(self._position)
        return [move for move in moves if not seat or move.seat in (None, seat)]

    def push(self, move: Choice) -> None:
        """Makes a move. Raises IllegalMoveError, and changes nothing, unless it is legal."""
        if move not in self.legal_moves():
            raise IllegalMoveError(f"this is not legal now: {move}")
        self._position = self._position.after(move)
        self._make(self._position, move)

    def pop(self) -> Choice:
        """Takes back the last move."""
        move, before = self._position.choice, self._position.before
        if not move or not before:
            raise ActionError("there is nothing to undo")
        self._position = before
        return move

    def copy(self) -> Self:
        """Like `pop`, it takes the same short time however long the game has been."""
        return copy(self)

    def play_out(self, choose: Callable[[list[Choice]], Choice]) -> GameOver:
        """Makes whichever of the legal moves is chosen, until the game is over."""
        while not self._position.outcome:
            self.push(choose(self.legal_moves()))
        return self._position.outcome

    @abstractmethod
    def cards_left(self, seat: Seat) -> int:
        """What a player must still get rid of."""

    @abstractmethod
    def _deal(self, position: Position) -> None: ...

    @abstractmethod
    def _legal_moves(self, position: Position) -> list[Choice]: ...

    @abstractmethod
    def _make(self, position: Position, move: Choice) -> None: ...

    def _history(self) -> Iterator[Position]:
        positions: list[Position] = []
        position: Position | None = self._position
        while position:
            positions.append(position)
            position = position.before
        return reversed(positions)

    def __deepcopy__(self, _: object) -> Self:
        return self.copy()
