"""What tracking tells of the table, whichever game is on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from math import inf
from typing import TypeAlias

from cardref.referee.cards import Card
from cardref.referee.table import Place, Role, Seat


class Blank(Enum):
    FACE_DOWN = auto()
    EMPTY = auto()


Top: TypeAlias = Card | Blank


@dataclass(frozen=True, slots=True)
class Landing:
    """A face-up card came to rest on `target`."""

    t: float
    card: Card
    source: Place | None
    """None if the card was not seen before: it was face down, or in a hand."""
    target: Place
    onto: Card | None = None
    sure: bool = True
    """Nothing can have come between it and `onto` unseen. On a centre pile, where their ranks
    matter, both were also read beyond doubt."""
    by: Seat | None = None
    """Whose arm was there, if that was plain."""
    odds: float = 1
    within: float = 0
    """Seconds by which `t` may be out."""
    in_the_air: tuple[float, float] = (inf, -inf)
    """A time in which the card was plainly at neither end."""
    candidates: tuple[Card, ...] = ()
    """The few cards that it is surely one of, or none."""


@dataclass(frozen=True, slots=True)
class Removal:
    """A whole centre pile has gone."""

    t: float
    place: Place
    by: Seat | None
    sure: bool


@dataclass(frozen=True, slots=True)
class Reach:
    """Something was over a face-down supply, and has gone again."""

    t: float
    place: Place
    by: Seat | None
    began: float
    only_near: bool = False
    """No hand was seen over it, but unseen fingers may have been."""


@dataclass(frozen=True, slots=True)
class Nudge:
    """After a hand came by, a side stack shows much the same card, but not quite as it was.

    With several decks, the card's twin may have been laid on it.
    """

    t: float
    place: Place
    card: Card


Happening: TypeAlias = Landing | Removal | Reach | Nudge


@dataclass(frozen=True, slots=True)
class Survey:
    """The table as it lies at `t`."""

    t: float
    tops: Mapping[Place, Top]
    """What lay on each place when it was last seen."""
    still_since: float
    """When a card last moved."""
    since: Mapping[Place, float] = field(default_factory=dict)
    """When each top was first seen."""
    hidden: frozenset[Place] = frozenset()
    """The places that are not in plain view."""
    pending: frozenset[Place] = frozenset()
    """The places whose new card is not explained yet."""
    doubtful: frozenset[Place] = frozenset()
    """The places whose card is not read well enough to accuse anybody."""
    glaring: frozenset[Place] = frozenset()
    in_flight: bool = False
    """A card has lately left a pile, and has not arrived."""
    clear_since: float | None = 0
    """Since when every pile has been in plain view, with no card on its way; or None."""
    interrupted_at: float = -inf
    """When frames were last lost, or the table was last out of sight."""
    untidy: frozenset[Seat] = frozenset()
    """The players before whom a card lies that is on none of their piles."""
    candidates: Mapping[Place, Sequence[Card]] = field(default_factory=dict)
    """For a card that cannot be named, the few that it is surely one of."""

    def may_be(self, place: Place) -> Sequence[Card | None]:
        return self.candidates.get(place) or [self.card(place)]

    def card(self, place: Place) -> Card | None:
        top = self.tops.get(place)
        return top if isinstance(top, Card) else None

    @property
    def stocks(self) -> int:
        """How many face-down supplies are in sight."""
        return sum(
            top is Blank.FACE_DOWN and at.role is Role.STOCK for at, top in self.tops.items()
        )
