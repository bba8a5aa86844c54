"""A game in which every card is known, to be played out by a program."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, ClassVar, NamedTuple, Self

from cardref.catalogue import tr
from cardref.referee.actions import Action, Move
from cardref.referee.cards import Card
from cardref.referee.errors import ActionError, IllegalMoveError, RulesError
from cardref.referee.events import GameOver
from cardref.referee.game import Game
from cardref.referee.hidden import Hidden
from cardref.referee.rules import HouseRules
from cardref.referee.table import Place, Seat, hand_of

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
            return tr("board.pass", seat=self.seat) if self.seat else tr("board.flip")
        return tr("board.move", **self._asdict())


@dataclass
class BoardState:
    """How the cards lie after a move. Boards share it, so it changes only while that is made."""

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
    before: "BoardState | None" = field(default=None, repr=False, compare=False)
    deals: int = 1
    legal: list[Choice] | None = field(default=None, repr=False, compare=False)
    """Worked out when it is first asked for."""

    def after(self, choice: Choice) -> "BoardState":
        # This is too hot for `replace`.
        table = self.seed, dict(self.piles), self.turn, self.outcome, self.shown
        return BoardState(*table, self.t + STEP_SECONDS, (), choice, self, self.deals)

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
        """Shuffles by the seed, and moves that on. A move that is made again shuffles alike."""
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
        """Raises RulesError for a handicap that is not a seat's."""
        self._game = self.referee(seats, rules)
        """It is asked only what the rules allow, so it never changes."""
        self.seats, self.rules = self._game.seats, self._game.rules
        if strangers := [who for who, _ in self.rules.handicap if who not in self.seats]:
            raise RulesError(tr("board.handicap", name=strangers[0]))
        self.seed = Random().getrandbits(64) if seed is None else seed
        self._state = BoardState(self.seed)
        self._deal(self._state)

    @classmethod
    def from_game(cls, game: Game, *, seed: int | None = None) -> Self:
        """A board that goes on from where a game stands, with its hidden cards dealt at random.

        Raises ActionError if that game's deal is over.
        """
        if game.deal_is_over or game.outcome:
            raise ActionError(tr("referee.game_over"))
        board = object.__new__(cls)
        board._game = cls.referee(game.seats, game.rules)
        board.seats, board.rules = game.seats, game.rules
        board.seed = Random().getrandbits(64) if seed is None else seed
        board._state = state = BoardState(board.seed)
        hidden = Hidden(state.shuffled(board._deck()), game.table.face_up)
        state.piles = {place: hidden.named(pile) for place, pile in game.table.face_up.items()}
        board._lay_out(state, game, hidden)
        return board

    @property
    def deals(self) -> int:
        """How many have been made on this board: in Spit, one for each round."""
        return self._state.deals

    @property
    def turn(self) -> Seat | None:
        """None in a game without turns."""
        return self._state.turn

    @property
    def outcome(self) -> GameOver | None:
        return self._state.outcome

    @property
    def moves(self) -> list[Choice]:
        return [state.choice for state in self._history() if state.choice]

    @property
    def actions(self) -> list[Action]:
        """The game so far, as a `Game` or a `Record` takes it."""
        return [action for state in self._history() for action in state.actions]

    def pile(self, place: Place) -> tuple[Card, ...]:
        """All its cards from the bottom, hidden or not."""
        return self._state.pile(place)

    def top(self, place: Place) -> Card | None:
        return self._state.top(place)

    def hand(self, seat: Seat) -> tuple[Card, ...]:
        return self.pile(hand_of(seat))

    def legal_moves(self, seat: Seat | None = None) -> list[Choice]:
        """Lists everybody's, or those of one player, who may have none while the other can play."""
        state = self._state
        if state.legal is None:
            state.legal = [] if state.outcome else self._legal_moves(state)
        return [move for move in state.legal if not seat or move.seat in (None, seat)]

    def push(self, move: Choice) -> None:
        """Makes a move. Raises IllegalMoveError, and changes nothing, unless it is legal."""
        if not isinstance(move, Choice) or move not in self.legal_moves():
            raise IllegalMoveError(tr("board.illegal", move=move))
        self._state = self._state.after(move)
        self._make(self._state, move)

    def pop(self) -> Choice:
        """Takes back the last move."""
        move, before = self._state.choice, self._state.before
        if not move or not before:
            raise ActionError(tr("referee.nothing_to_undo"))
        self._state = before
        return move

    def copy(self) -> Self:
        """Returns a board that goes its own way. Like `pop`, it is quick however long the game."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    __copy__ = copy

    def play_out(self, choose: Callable[[list[Choice]], Choice]) -> GameOver:
        """Makes whichever of the legal moves is chosen, until the game is over."""
        while not self._state.outcome:
            self.push(choose(self.legal_moves()))
        return self._state.outcome

    @abstractmethod
    def cards_left(self, seat: Seat) -> int:
        """What a player must still get rid of."""

    @abstractmethod
    def _deck(self) -> tuple[Card, ...]: ...

    @abstractmethod
    def _lay_out(self, state: BoardState, game: Any, hidden: Hidden) -> None:
        """Adds the hidden cards to a game's face-up ones, and does what leaves no choice."""

    @abstractmethod
    def _deal(self, state: BoardState) -> None: ...

    @abstractmethod
    def _legal_moves(self, state: BoardState) -> list[Choice]: ...

    @abstractmethod
    def _make(self, state: BoardState, move: Choice) -> None: ...

    def _history(self) -> Iterator[BoardState]:
        states = [self._state]
        while states[-1].before:
            states.append(states[-1].before)
        return reversed(states)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of seed {self.seed}, after {len(self.moves)} moves>"

    def __str__(self) -> str:
        """Every pile from its bottom card, hidden or not."""
        piles = sorted((str(place), pile) for place, pile in self._state.piles.items() if pile)
        return "\n".join(f"{place}: {' '.join(map(str, pile))}" for place, pile in piles)

    def __reduce__(self) -> tuple[object, ...]:
        """Pickles it as its first state and its moves, since its states are nested too deeply."""
        first = next(self._history())
        return _replayed, (type(self), self.seats, self.rules, self.seed, first, self.moves)


def _replayed(
    kind: type[Board],
    seats: Sequence[Seat],
    rules: HouseRules,
    seed: int,
    first: BoardState,
    moves: list[Choice],
) -> Board:
    board = kind(seats, rules, seed=seed)
    board._state = first
    for move in moves:
        board.push(move)
    return board
