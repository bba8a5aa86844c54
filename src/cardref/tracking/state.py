"""One explanation of all that has been seen: how the table lies, and the steps that led there."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from math import inf, prod

from cardref.referee.cards import Card
from cardref.referee.events import Rule
from cardref.referee.table import Place, Role, Seat
from cardref.tracking.tokens import Token
from cardref.tracking.track import CardTrack
from cardref.tracking.weights import WEIGHTS, decay

SAME_MOVE_SECONDS = 1.5
AIR_SECONDS = 0.8
"""For which a card is usually in the air."""
LONGEST_FLIGHT = 5.0
"""Seconds after which a card that has not landed is taken for lost."""
DEEPEST_PILE = 14
"""The most cards of a pile that are remembered."""


class Beneath(Enum):
    """What lies under a pile's known cards."""

    TABLE = auto()
    BACKS = auto()
    UNKNOWN = auto()


@dataclass(frozen=True, eq=False)
class Pile:
    track: CardTrack
    """The latest track at it."""
    cards: tuple[Token, ...] = ()
    """Face up, from the bottom."""
    beneath: Beneath = Beneath.TABLE

    @property
    def top(self) -> Token | None:
        return self.cards[-1] if self.cards else None

    @property
    def is_gone(self) -> bool:
        return not self.cards and self.beneath is Beneath.TABLE

    @cached_property
    def key(self) -> Hashable:
        return tuple((card.likeliest, card.disputed) for card in self.cards[-2:]) or self.beneath

    @cached_property
    def footprint(self) -> tuple[tuple[float, float], ...]:
        """Its top card's middle, and the middle of its last few, in the steady picture."""
        tracks = [card.track for card in self.cards[-4:] if card.track] or [self.track]
        xs, ys = [track.x for track in tracks], [track.y for track in tracks]
        return (xs[-1], ys[-1]), (sum(xs) / len(xs), sum(ys) / len(ys))


@dataclass(frozen=True, eq=False)
class Flight:
    """A card in the air, or a whole pile."""

    cards: tuple[Token, ...]
    source: Place | None
    """None for a card that was first seen in the air."""
    since: float
    """When it was known to have left."""

    @property
    def seat(self) -> Seat | None:
        """The player whose pile it has left."""
        return self.source.seat if self.source else None

    def unseen_for(self, t: float) -> float:
        """The seconds since it left, or since it last showed in a hand."""
        track = self.cards[-1].track
        return max(t - (max(self.since, track.last_seen) if track else self.since), 0)

    def survival(self, t: float) -> float:
        """The probability of its being in the air for so long."""
        if not self.source or len(self.cards) > 1:
            return 1
        usual, slow = self.unseen_for(t) / WEIGHTS.flight_seconds, WEIGHTS.slow_flight
        return WEIGHTS.lost_in_the_air + (1 - slow) * decay(usual**2) + slow * decay(usual)


class Kind(Enum):
    MOVE = auto()
    TURN = auto()
    """A card that was in the pile shows for the first time."""
    UNKNOWN = auto()
    """The table is adopted as it lies."""
    HELD = auto()
    """The card that was seen is only held above the pile."""
    STAY = auto()
    """The card that was seen lay there already."""


@dataclass(frozen=True, eq=False)
class Step:
    kind: Kind
    track: CardTrack
    """What it helps to explain."""
    card: Token
    target: Place
    t: float
    earliest: float = -inf
    source: Place | None = None
    onto: Token | None = None
    lifted_at: float = inf
    """When the card was seen to have left its source, if that was before it landed."""
    seat: Seat | None = None
    foul: Rule | None = None
    error: float = 0
    """Of its time, in seconds."""

    @property
    def is_seen(self) -> bool:
        return self.card.track is self.track

    @property
    def is_fair_move(self) -> bool:
        return self.kind is Kind.MOVE and not self.foul

    @property
    def may_have_lost_a_race(self) -> bool:
        return self.is_fair_move and self.card.disputed and self.target.role is Role.CENTRE

    @property
    def changes_table(self) -> bool:
        return self.kind not in (Kind.HELD, Kind.STAY)

    def lies_in(self, state: "State") -> bool:
        """Whether its card is still on top, where it landed."""
        top = state.top(self.target)
        return top is not None and top.likeliest == self.card.likeliest

    def is_like(self, other: "Step") -> bool:
        """Whether both bring one card to one pile, whatever else they disagree on."""
        if self.target != other.target or self.changes_table != other.changes_table:
            return False
        if self.track is other.track and self.is_seen and other.is_seen:
            return True
        is_close = abs(self.t - other.t) < SAME_MOVE_SECONDS
        return is_close and self.card.likeliest == other.card.likeliest


@dataclass(frozen=True, eq=False, slots=True)
class State:
    piles: Mapping[Place, Pile]
    moved_at: float
    air: tuple[Flight, ...] = ()
    turn: Hashable = None
    """Whatever else the game keeps track of."""
    steps: tuple[Step, ...] = ()
    """Of the last few seconds."""
    taken: Mapping[Place, int] = field(default_factory=dict)
    """How many more cards have left each place than have come to it."""

    def top(self, place: Place) -> Token | None:
        pile = self.piles.get(place)
        return pile.top if pile else None

    def standing(self, role: Role, seat: Seat | None = None) -> dict[Place, Pile]:
        """The piles of one kind that are not known to be gone."""
        return {
            place: pile
            for place, pile in self.piles.items()
            if place.role is role and place.seat is seat and not pile.is_gone
        }

    # These are too hot for `replace`.
    def with_pile(self, place: Place, pile: Pile) -> "State":
        piles = {**self.piles, place: pile}
        return State(piles, self.moved_at, self.air, self.turn, self.steps, self.taken)

    def with_step(self, step: Step) -> "State":
        moved_at, taken = self.moved_at, self.taken
        if step.changes_table:  # a card that landed face down has been turned since
            moved_at = max(moved_at, step.t, step.track.first_seen - 0.6)
        if step.source:
            left, reached = step.source, step.target
            taken = {**taken, left: taken.get(left, 0) + 1, reached: taken.get(reached, 0) - 1}
        return State(self.piles, moved_at, self.air, self.turn, (*self.steps, step), taken)

    def with_air(self, air: tuple[Flight, ...]) -> "State":
        return State(self.piles, self.moved_at, air, self.turn, self.steps, self.taken)

    def with_turn(self, turn: Hashable) -> "State":
        return State(self.piles, self.moved_at, self.air, turn, self.steps, self.taken)

    def without(self, flight: Flight) -> "State":
        return self.with_air(tuple(other for other in self.air if other is not flight))

    def with_beneath(self, place: Place, beneath: Beneath) -> "State":
        return self.with_pile(place, replace(self.piles[place], beneath=beneath))

    def renamed(self, place: Place, wrong: Card, card: Card, change: int) -> "State":
        """With a new name for a card that lies at `place`, or has just left it."""

        def named(token: Token, *places: Place | None) -> Token:
            if token.card != wrong or place not in {*places, token.came_from}:
                return token
            return replace(token, corrections=(*token.corrections, (change, card)))

        return self._with_tokens(named)

    def without_correction(self, change: int) -> "State":
        def named(token: Token, *_: Place | None) -> Token:
            kept = tuple(each for each in token.corrections if each[0] != change)
            return token if kept == token.corrections else replace(token, corrections=kept)

        return self._with_tokens(named)

    def _with_tokens(self, named: Callable[..., Token]) -> "State":
        """`named` is given each token, and the places where it lies or has just been."""

        def cards(holder: Pile | Flight, place: Place | None) -> tuple[Token, ...]:
            return tuple(named(token, place) for token in holder.cards)

        def renamed(step: Step) -> Step:
            onto = step.onto and named(step.onto, step.target)
            return replace(step, card=named(step.card, step.source, step.target), onto=onto)

        piles = {at: replace(pile, cards=cards(pile, at)) for at, pile in self.piles.items()}
        air = tuple(replace(flight, cards=cards(flight, flight.source)) for flight in self.air)
        return replace(self, piles=piles, air=air, steps=tuple(map(renamed, self.steps)))

    def laid(self, place: Place, cards: tuple[Token, ...], track: CardTrack) -> "State":
        """With cards put on top of a pile, or on the bare table where `track` is."""
        pile = self.piles.get(place) or Pile(track)
        kept = (*pile.cards, *cards)[-DEEPEST_PILE:]
        return self.with_pile(place, Pile(cards[-1].track or pile.track, kept, pile.beneath))

    def lifted(self, place: Place, cards: int, t: float) -> "State":
        """With the top cards of a pile in the air, as one."""
        pile = self.piles[place]
        piles = {**self.piles, place: Pile(pile.track, pile.cards[:-cards], pile.beneath)}
        air = (*self.air, Flight(pile.cards[-cards:], place, t))
        return State(piles, max(self.moved_at, t), air, self.turn, self.steps, self.taken)

    def survival(self, t: float) -> float:
        return prod(flight.survival(t) for flight in self.air) if self.air else 1

    def key(self, since: float) -> Hashable:
        """Equal for two states that differ in nothing that matters, such as a pile's number."""
        piles = Counter(
            (place.role, place.seat, pile.key)
            for place, pile in self.piles.items()
            if not pile.is_gone and place.role is not Role.ASIDE
        )
        air = {(_kind(each.source), each.cards[-1].likeliest) for each in self.air if each.source}
        steps = {
            (step.card.likeliest, _kind(step.source), _kind(step.target), step.seat, step.foul)
            for step in self.steps
            if step.t > since and step.changes_table
        }
        return frozenset(piles.items()), frozenset(air), frozenset(steps), self.turn


def _kind(place: Place | None) -> Hashable:
    return place and (place.role, place.seat)
