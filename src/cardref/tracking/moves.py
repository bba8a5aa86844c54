"""What tracking needs to know of a game: where its piles lie, and how likely each move is."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import count
from math import exp, inf
from typing import ClassVar, NamedTuple

from cardref.referee.events import Rule
from cardref.referee.table import Place, Role, Seat
from cardref.tracking.evidence import SCATTER_MM
from cardref.tracking.layout import Layout
from cardref.tracking.state import Beneath, Kind, State, Step
from cardref.tracking.tokens import Token
from cardref.tracking.touches import Touches
from cardref.tracking.track import TOUCHING_MM, CardTrack
from cardref.tracking.tracker import CardTracker
from cardref.tracking.weights import WEIGHTS
from cardref.vision.types import Floats

DEPTH_SPREAD = 0.22
"""Of the piles of a row, or of the centre, in shares of the way from the middle to a row."""
FARTHEST_DEPTH, FARTHEST_ASIDE_MM = 2.3, 480
HAND = Place(Role.HAND)
"""Whichever player's: the ruling says."""

Explanation = tuple[float, State]
"""A state, and how likely it makes a track: its steps' priors times the track's likelihood."""
Explanations = Iterator[Explanation]


class Ruling(NamedTuple):
    """One way to understand a move."""

    prior: float
    """Beside an ordinary legal move, which has 1."""
    state: State
    seat: Seat | None = None
    foul: Rule | None = None
    disputed: bool = False
    """It is no foul, but the card is expected to go back."""
    cards: Floats | None = None
    """The cards for which it holds, if not for all. `prior` is without their probability."""

    def times(self, factor: float) -> "Ruling":
        return self._replace(prior=self.prior * factor)

    def share(self, card: Floats) -> float:
        """The probability that it holds for a card."""
        return 1 if self.cards is None else float(card.dot(self.cards))


class Moves(ABC):
    one_deck: ClassVar[bool]
    own_role: ClassVar[Role]
    """Of a pile that a player begins in their own row."""
    face_down_roles: ClassVar[frozenset[Role]]
    """Of the piles whose face-down cards are turned up where they lie."""
    unseen_hand: ClassVar[float] = 0.2
    """The odds that a hand which was not seen laid a card, on the scale of `releases.odds`."""
    first_turn: Hashable = None

    def __init__(self, layout: Layout, tracker: CardTracker) -> None:
        self.layout, self.tracker = layout, tracker
        self.touches = Touches(tracker, layout, self.unseen_hand)
        self.supplies: Mapping[Place, int] = {}
        """The cards that a place had at the start, where that is known and cannot be seen."""
        self.position = lru_cache(maxsize=256)(layout.position)

    @abstractmethod
    def reach_mm(self, role: Role) -> float:
        """How far from the table's middle, along the rows, a new pile of this role usually is."""

    @abstractmethod
    def hidden_sources(self, target: Place) -> Iterable[Place]:
        """Where a card that was never seen can come from, other than from under a face-up one."""

    @abstractmethod
    def rulings(self, state: State, move: Step) -> Iterable[Ruling]:
        """In `state` the card has left its source, and has not landed."""

    @abstractmethod
    def taking(self, state: State, centre: Place) -> float:
        """How likely it is that a whole centre pile is picked up now."""

    def winning_unseen(self, state: State, move: Step, loser: Token) -> Iterable[Ruling]:  # noqa: ARG002
        """The ways in which a card can have got in just before one that hid it at once."""
        return []

    def cards_left(self, state: State, place: Place) -> float:
        """By the count of one explanation. It is infinite where none is kept."""
        return self.supplies.get(place, inf) - state.taken.get(place, 0)

    def running_out(self, state: State, place: Place) -> float:
        """How likely it is that nothing lies under a pile's known cards."""
        has_backs = place.seat and state.piles[place].beneath is Beneath.BACKS
        return WEIGHTS.backs_run_out if has_backs else 1

    def returning(self, state: State, card: Token) -> float:
        """The odds that a card which is lifted goes back to the hand that it has just left."""
        return not any(step.kind is Kind.MOVE and step.t > card.landed_at for step in state.steps)

    def handled(self, state: State, stock: CardTrack) -> Explanations:  # noqa: ARG002
        """What it may mean that a hand has been on a stock."""
        yield 1, state

    def waiting(self, state: State, now: float) -> float:  # noqa: ARG002
        """How likely it is that what must follow a state's last steps has not come yet."""
        return 1

    def makers(self, track: CardTrack) -> dict[Seat, float]:
        """For each player, how likely the hands are if that player brought about a track."""
        return self.touches.at(track).makers

    def is_in_play(self, track: CardTrack) -> bool:
        _, depth, aside = self.position(track)
        return depth < FARTHEST_DEPTH and abs(aside) < FARTHEST_ASIDE_MM

    def new_piles(self, state: State, track: CardTrack) -> Iterator[tuple[float, Place]]:
        """The places that a card on the bare table may begin, each with how likely it is there."""
        seat, depth, aside = self.position(track)
        in_row = _at_depth(depth - 1)
        in_centre = _at_depth(depth) * (1 - in_row)
        for role, owner, fit in ((Role.CENTRE, None, in_centre), (self.own_role, seat, in_row)):
            gone = {
                place: track.distance(pile.track)
                for place, pile in state.piles.items()
                if place.role is role and place.seat is owner and pile.is_gone
            }
            nearest = min(gone, key=gone.__getitem__, default=None)
            if nearest and gone[nearest] < TOUCHING_MM:
                yield 1, nearest
                continue
            beyond = max(abs(aside) - self.reach_mm(role), 0) / (2 * SCATTER_MM)
            yield fit * exp(-(beyond**2)), nearest or free_place(state, role, owner)


def _at_depth(error: float) -> float:
    """How likely a pile is to lie this far from its usual depth, beside lying just there."""
    return exp(-((max(abs(error) - DEPTH_SPREAD, 0) / DEPTH_SPREAD) ** 2))


def free_place(state: State, role: Role, seat: Seat | None = None) -> Place:
    return next(place for n in count(1) if (place := Place(role, n, seat)) not in state.piles)
