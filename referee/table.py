"""Seats, the places where cards lie, and the cards on them."""

from collections import defaultdict
from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import cache
from typing import NamedTuple

from cardref.referee.cards import Card


class Seat(StrEnum):
    """The side of the picture where a player sits, in clockwise order."""

    BOTTOM = "bottom"
    BOTTOM_LEFT = "bottom-left"
    LEFT = "left"
    TOP_LEFT = "top-left"
    TOP = "top"
    TOP_RIGHT = "top-right"
    RIGHT = "right"
    BOTTOM_RIGHT = "bottom-right"


class Role(StrEnum):
    CENTRE = auto()
    """A shared pile, built face up."""
    ROW = auto()
    """A pile of a Spit player's layout."""
    PAYOFF = auto()
    SIDE = auto()
    HAND = auto()
    DRAW = auto()
    """The face-down pile from which a Speed player fills their hand."""
    STOCK = auto()
    """A face-down supply: a player's spit cards, Speed's side piles, or the shared stock."""
    ASIDE = auto()
    """Out of play: finished stacks."""


NUMBERED = frozenset({Role.CENTRE, Role.ROW, Role.SIDE})
SHARED = frozenset({Role.CENTRE, Role.ASIDE})
"""The kinds of pile that are never one player's."""


class Place(NamedTuple):
    role: Role
    number: int = 0
    """From 1, where a player has several. A row's number 0 holds all its face-down cards."""
    seat: Seat | None = None

    def __str__(self) -> str:
        return f"{f'{self.seat}:' if self.seat else ''}{self.role}{self.number or ''}"


@cache
def hand_of(seat: Seat) -> Place:
    return Place(Role.HAND, 0, seat)


@dataclass
class Table:
    """Face-up cards by name, and the others by number. No method changes their total."""

    face_up: defaultdict[Place, list[Card]] = field(default_factory=lambda: defaultdict(list))
    """Each pile from its bottom card."""
    face_down: defaultdict[Place, int] = field(default_factory=lambda: defaultdict(int))
    missing: list[Card] = field(default_factory=list)
    """Face-up cards that left the table unseen."""
    uncounted: int = 0
    """What the other counts are short by, when they are only estimates."""

    def top(self, place: Place) -> Card | None:
        pile = self.face_up.get(place)
        return pile[-1] if pile else None

    def tops(self, role: Role | None = None, seat: Seat | None = None) -> dict[Place, Card]:
        return {
            place: pile[-1]
            for place, pile in self.face_up.items()
            if pile and (not role or place.role is role) and (not seat or place.seat is seat)
        }

    def count(self, role: Role | None = None, seat: Seat | None = None) -> int:
        """The cards in all such places, face up or down."""
        sizes = [*self.face_down.items(), *((at, len(pile)) for at, pile in self.face_up.items())]
        return sum(
            size
            for place, size in sizes
            if (not role or place.role is role) and (not seat or place.seat is seat)
        )

    def total(self) -> int:
        return self.count() + len(self.missing) + self.uncounted

    def shift(self, source: Place, target: Place, cards: int) -> int:
        """Move face-down cards: as many of them as there are, which it returns."""
        cards = min(cards, self.face_down[source])
        self.face_down[source] -= cards
        self.face_down[target] += cards
        return cards

    def recount(self, place: Place, cards: int) -> None:
        self.uncounted += self.face_down[place] - cards
        self.face_down[place] = cards

    def reveal(self, card: Card, supply: Place | None, target: Place) -> None:
        """Lay face up a card that was face down in `supply`, or was missing."""
        if card in self.missing:
            self.missing.remove(card)
        elif supply and self.face_down[supply] > 0:
            self.face_down[supply] -= 1
        else:
            self.uncounted -= 1
        self.face_up[target].append(card)

    def gather(self, source: Place, target: Place) -> None:
        """Put a whole pile face down on another."""
        cards = len(self.face_up.pop(source, ())) + self.face_down.pop(source, 0)
        self.face_down[target] += cards

    def lose(self, place: Place, keep: int) -> None:
        """All but the lowest `keep` cards of a pile turn out not to be there."""
        self.missing += self.face_up[place][keep:]
        del self.face_up[place][keep:]
