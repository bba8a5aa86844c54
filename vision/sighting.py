"""What vision hands on: the cards in a frame, with odds for what each one is."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from cardref.referee.cards import Card, Rank, Suit
from cardref.vision.types import Floats, Image, Quad

NAMED_RANK, NAMED_SUIT = 0.9, 0.8
"""The odds at which a card is named."""
BEYOND_DOUBT = 0.99
"""The odds for its rank at which a player may be accused."""
MOSTLY_VISIBLE = 0.65
RANKS, SUITS = list(Rank), list(Suit)


@dataclass(frozen=True)
class Frame:
    t: float
    """Seconds from the first frame."""
    picture: Image


@dataclass(frozen=True, eq=False)
class Reading:
    """Odds for each rank (ace to king, then the joker) and each suit."""

    ranks: Floats
    suits: Floats

    @property
    def confidence(self) -> float:
        return float(self.ranks.max() * self.suits.max())

    @property
    def beyond_doubt(self) -> bool:
        return self.card(BEYOND_DOUBT).rank is not None

    def card(self, rank_odds: float = NAMED_RANK, suit_odds: float = NAMED_SUIT) -> Card:
        """The card, without the parts whose odds fall short."""
        rank, suit = self.ranks[: len(RANKS)].argmax(), self.suits.argmax()
        return Card(
            RANKS[rank] if self.ranks[rank] >= rank_odds else None,
            SUITS[suit] if self.suits[suit] >= suit_odds else None,
        )

    def likeliest(self) -> Card:
        return self.card(0, 0)

    def same_rank(self, other: "Reading") -> float:
        return float(self.ranks @ other.ranks)

    def same_card(self, other: "Reading") -> float:
        """The odds that both name one card, allowing that a suit may pass for its colour-mate."""
        suits = 0.9 * self.suits + 0.1 * self.suits[::-1]
        return self.same_rank(other) * float(suits @ other.suits)

    def blended(self, other: "Reading", share: float) -> "Reading":
        """For another look at the same scene, which is no independent evidence."""
        return Reading(
            self.ranks + share * (other.ranks - self.ranks),
            self.suits + share * (other.suits - self.suits),
        )

    def confirmed_by(self, other: "Reading") -> "Reading":
        """For a look at the same card in another place, which is."""
        ranks, suits = self.ranks * other.ranks + 1e-9, self.suits * other.suits + 1e-9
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

    @property
    def buried(self) -> bool:
        """Much of it lies under another card, and not only a corner."""
        return self.under_card and self.visible < MOSTLY_VISIBLE

    @cached_property
    def centre(self) -> Floats:
        return np.asarray(self.quad.mean(axis=0))


@dataclass(frozen=True, eq=False)
class CoverMap:
    """A coarse map of how much of the picture one kind of thing covers."""

    odds: Floats
    cell: float
    """Pixels along the side of a cell."""

    def within(self, quad: Quad) -> float:
        """The share of `quad` that is covered. What lies outside the picture counts as covered."""
        steps = np.linspace(0.15, 0.85, 5)[:, None]
        near, far = quad[0] + steps * (quad[1] - quad[0]), quad[3] + steps * (quad[2] - quad[3])
        points = (near + steps[:, None] * (far - near)) / self.cell - 0.5
        covered = cv2.remap(
            self.odds, points.astype(np.float32), None, cv2.INTER_LINEAR, borderValue=1
        )
        return float(covered.mean())


@dataclass(frozen=True)
class Scene:
    t: float
    sightings: list[Sighting]
    hands: CoverMap
    cards: CoverMap
    brightness: float
    """Of the picture's brightest part, from 0 to 1."""
