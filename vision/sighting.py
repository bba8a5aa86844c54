"""What vision hands on: the cards in a frame, with probabilities for what each one is."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import dist, inf
from typing import NamedTuple

import cv2
import numpy as np

from cardref.referee.cards import JOKER, Card, Rank, Suit
from cardref.vision.types import Floats, Image, Pixels, Quad

NAMED_RANK, NAMED_SUIT = 0.9, 0.8
"""The probabilities at which a card is named."""
BEYOND_DOUBT = 0.999
"""The probability of its rank at which a player may be accused."""
SOME_COURT = 0.995
MOST_CANDIDATES = 4
COURTS = frozenset({Rank.JACK, Rank.QUEEN, Rank.KING})
MOSTLY_VISIBLE = 0.65
NAMED_SCORE = 0.25
"""An outline that is less likely than this to be a card is not listed."""
MOST_JOKERS = 4
FROZEN_SECONDS = 2.0
BLACK = 0.05
"""A picture as dark as this is a covered lens."""
RANKS, SUITS = list(Rank), list(Suit)
_STEPS = np.linspace(0.15, 0.85, 5)
_PROBES = np.array(
    [[[(1 - x) * (1 - y), x * (1 - y), x * y, (1 - x) * y] for x in _STEPS] for y in _STEPS]
)
"""Points all over a card, as mixes of its corners."""
_COLOUR_MATES = 0.9 * np.eye(len(SUITS)) + 0.1 * np.eye(len(SUITS))[::-1]


@dataclass(frozen=True)
class Frame:
    t: float
    """Seconds from the first frame."""
    picture: Image


@dataclass(frozen=True, eq=False)
class Reading:
    """A probability for each rank (ace to king, then the joker) and each suit."""

    ranks: Floats
    suits: Floats

    @classmethod
    def of(cls, card: Card, probability: float) -> "Reading":
        """With the rest of the probability spread evenly."""

        def spread(names: Sequence[object], name: object) -> Floats:
            rest = (1 - probability) / (len(names) - 1)
            return np.array([probability if each is name else rest for each in names])

        suits = spread(SUITS, card.suit) if card.suit else np.full(len(SUITS), 1 / len(SUITS))
        return cls(spread(RANKS, card.rank), suits)

    @cached_property
    def named(self) -> Card:
        return self.card()

    @property
    def confidence(self) -> float:
        return self.rank_probability * float(self.suits.max())

    @property
    def beyond_doubt(self) -> bool:
        return self.rank_probability >= BEYOND_DOUBT

    @cached_property
    def candidates(self) -> list[Card]:
        """The cards that it is surely one of, or none. A court passes only for another court."""
        if self.beyond_doubt:
            return [self.named]
        order = np.argsort(-self.ranks)
        needed = int(np.searchsorted(self.ranks[order].cumsum(), BEYOND_DOUBT)) + 1
        ranks = {RANKS[n] for n in order[:needed]}
        if sum(self.ranks[RANKS.index(rank)] for rank in COURTS) >= SOME_COURT:
            ranks = set(COURTS)
        ranks |= COURTS if ranks & COURTS else set()
        is_few = len(ranks) <= MOST_CANDIDATES
        return [Card(rank, self.named.suit) for rank in sorted(ranks) if is_few]

    @cached_property
    def rank_probability(self) -> float:
        return float(self.ranks.max())

    def card(
        self, rank_probability: float = NAMED_RANK, suit_probability: float = NAMED_SUIT
    ) -> Card:
        """The card, without the parts whose probability falls short."""
        rank, suit = self.ranks.argmax(), self.suits.argmax()
        if RANKS[rank] is Rank.JOKER and self.rank_probability >= rank_probability:
            return JOKER
        return Card(
            RANKS[rank] if self.ranks[rank] >= rank_probability else None,
            SUITS[suit] if self.suits[suit] >= suit_probability else None,
        )

    def likeliest(self) -> Card:
        return self.card(0, 0)

    def same_rank(self, other: "Reading") -> float:
        return float(self.ranks.dot(other.ranks))

    def same_card(self, other: "Reading") -> float:
        """The probability that both name one card. A suit may pass for its colour-mate."""
        if self._is_suitless or other._is_suitless:
            return self.same_rank(other)
        return self.same_rank(other) * float(self.suits.dot(_COLOUR_MATES).dot(other.suits))

    def without_suit(self) -> "Reading":
        return Reading(self.ranks, np.full(len(SUITS), 1 / len(SUITS)))

    @cached_property
    def _is_suitless(self) -> bool:
        return bool(self.suits.min() == self.suits.max())

    def confirmed_by(self, other: "Reading") -> "Reading":
        """Combines it with an independent look at the same card."""
        ranks, suits = self.ranks * other.ranks + 1e-9, self.suits * other.suits + 1e-9
        if RANKS[best := ranks.argmax()] in COURTS:  # an unfamiliar picture misleads both looks
            ranks = max(self.ranks, other.ranks, key=lambda each: each[best])
        return Reading(ranks / ranks.sum(), suits / suits.sum())


@dataclass(frozen=True, eq=False)
class Sighting:
    quad: Quad
    reading: Reading | None
    """None for a card that lies face down."""
    under_card: bool = False
    under_hand: bool = False
    score: float = 1
    """How sure it is that a card lies at these corners."""
    visible: float = 1
    """Roughly, the share of it that shows."""
    backwards: float = 0
    """The log-odds that it was read as its mirror image."""
    broken: float = -inf
    """The log-odds that another card breaks its print, by its own looks alone."""
    lifted: bool = False
    """It is held or in flight, and does not lie on the table."""

    @property
    def rank(self) -> Rank | None:
        """If it is a face, and that can be named."""
        return self.reading.named.rank if self.reading else None

    @property
    def is_plain(self) -> bool:
        """Whether it is a face that is read beyond doubt."""
        return self.reading is not None and self.reading.beyond_doubt

    @property
    def is_handled(self) -> bool:
        return self.under_hand or self.lifted

    @property
    def buried(self) -> bool:
        """Much of it lies under another card, and not only a corner."""
        return self.under_card and self.visible < MOSTLY_VISIBLE

    @cached_property
    def centre(self) -> Pixels:
        return np.asarray(self.quad.sum(axis=0) / 4)

    @cached_property
    def middle(self) -> list[float]:
        """`centre` as plain numbers, which are far quicker one at a time."""
        return list(self.centre.tolist())

    @cached_property
    def _radius(self) -> float:
        return max(dist(corner, self.middle) for corner in self.quad.tolist())

    def near(self, other: "Sighting") -> bool:
        """Whether they may overlap: far quicker than finding by how much."""
        return dist(self.middle, other.middle) < 0.75 * (self._radius + other._radius)


@dataclass(frozen=True, eq=False)
class HandSighting:
    """Its points are pixels, as x + yj."""

    grip: complex
    """Where its fingers would pinch a card."""
    wrist: complex
    forearm: complex
    """The way from the wrist to the elbow. It is shorter than 1 by as much as it is unsure."""
    score: float


@dataclass(frozen=True, eq=False)
class CoverMap:
    """A coarse map of how much of the picture one kind of thing covers."""

    shares: Floats
    cell: float
    """Pixels along the side of a cell."""

    def within(self, quad: Quad, outside: float = 1) -> float:
        """The share of `quad` that is covered. By default, so is all beyond the picture."""
        points = (_PROBES @ quad / self.cell - 0.5).astype(np.float32)
        shares = cv2.remap(self.shares, points, None, cv2.INTER_LINEAR, borderValue=outside)
        return float(cv2.mean(shares)[0])

    def touches(self, quads: Sequence[Quad]) -> list[bool]:
        """For each, whether any of it is covered."""
        if not quads:
            return []
        points = (_PROBES.reshape(-1, 4) @ np.array(quads) / self.cell - 0.5).astype(np.float32)
        covered = cv2.remap(self.shares, points, None, cv2.INTER_LINEAR)
        return [share > 0 for share in covered.max(axis=1).tolist()]


class Difference(NamedTuple):
    """How a frame differs from the one before."""

    has_changed: bool
    has_moved: bool
    flickers: bool
    """Even its quieter parts show noise."""


@dataclass(frozen=True)
class Scene:
    t: float
    sightings: list[Sighting]
    hands: list[HandSighting]
    arms: CoverMap
    """With their hands."""
    cards: CoverMap
    glare: CoverMap
    brightness: float
    """Of the picture's brightest part, from 0 to 1."""
    size: tuple[int, int]
    """The picture's width and height."""
    mirrored: bool = False
    unchanged_for: float = 0
    """Seconds for which not even a camera's noise has changed the picture."""
    has_grain: bool = False
    """Such noise shows in this source, as a rule."""
    has_moved: bool = True
    """Something has moved since the first frame."""
    is_blurred: bool = False
    difference: Difference | None = None

    def is_frozen(self, seconds: float = FROZEN_SECONDS) -> bool:
        return self.has_grain and self.unchanged_for >= seconds and self.brightness > BLACK


def nameable(sightings: list[Sighting], *, unread: bool = False) -> list[Sighting]:
    """The backs, and the faces that show enough to be named, from left to right.

    With `unread`, also the top cards that cannot be named.
    """

    def is_kept(seen: Sighting) -> bool:
        is_named = not seen.reading or seen.rank not in {None, Rank.JOKER}
        return seen.score >= NAMED_SCORE and (is_named or (unread and not seen.buried))

    return sorted(filter(is_kept, sightings), key=lambda seen: seen.centre[0])


def are_unreadable(faces: list[Reading]) -> bool:
    """Whether most have no name. A strange face can pass for a joker, but jokers are few."""
    ranks = [face.named.rank for face in faces]
    jokers = ranks.count(Rank.JOKER)
    unread = ranks.count(None) + jokers * (jokers > MOST_JOKERS)
    return len(ranks) >= 2 and 2 * unread > len(ranks)
