"""A token stands for one physical card, with a probability for each card that it may be."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf

import numpy as np

from cardref.referee.cards import DECK, JOKER, Card, Rank
from cardref.referee.events import Rule
from cardref.referee.table import Place, Seat
from cardref.tracking.track import KEPT_READINGS, CardTrack
from cardref.vision.sighting import COURTS, NAMED_RANK, NAMED_SUIT, RANKS, SUITS, Reading
from cardref.vision.types import Floats

CARDS = [Card(rank, suit) for rank in RANKS for suit in SUITS]
"""The order of every vector of probabilities here."""
ANY_CARD = np.array([card.rank is not Rank.JOKER for card in CARDS]) / len(DECK)
MISREAD, MISREAD_COURT, MISREAD_SUIT = 1.5e-4, 5e-5, 0.005
"""How often real photos show a sure reading to be wrong: in rank, between courts, and in suit."""
OVERCONFIDENCE = 3.0
"""How much more often a doubtful reading is wrong than the reader says."""
_IS_COURT = np.array([rank in COURTS for rank in RANKS])


def probabilities(reading: Reading) -> Floats:
    """The reader's word, with room for the mistakes that it makes with confidence."""
    ranks = np.minimum(reading.ranks * OVERCONFIDENCE, np.maximum(reading.ranks, 0.01))
    doubt = 1 - reading.rank_probability
    if _IS_COURT[ranks.argmax()]:  # pictures differ between decks, so any doubt is of which court
        ranks = np.where(_IS_COURT, ranks, ranks * min(20 * doubt, 1))
        ranks = ranks + _IS_COURT * (MISREAD_COURT + min(doubt * doubt * 100, 0.02))
    suits = reading.suits + MISREAD_SUIT * (reading.suits[::-1] + 0.01)
    joint = np.outer(ranks + MISREAD / len(RANKS), suits).ravel()
    return np.asarray(joint / joint.sum())


def fitting(fits: Callable[[Card, Card], bool | None]) -> Floats:
    """A table with a row for each card, and a 1 for each that it may go on."""
    return np.array([[fits(card, onto) is not False for onto in CARDS] for card in CARDS], float)


@dataclass(frozen=True, eq=False)
class Token:
    read: Floats
    """By its looks alone."""
    track: CardTrack | None = None
    """Where it was last seen, if it ever was."""
    ruled: Floats | None = None
    """Which cards agree with how its last move was judged."""
    corrections: tuple[tuple[int, Card], ...] = ()
    """What the players have said that it is, each time with the number of their change."""
    came_from: Place | None = None
    by: Seat | None = None
    landed_at: float = -inf
    disputed: bool = False
    """It came by a foul, a lost race or in a way that was not seen, and so it may go back."""
    foul: Rule | None = None
    held: CardTrack | None = None
    """Where a hand was last seen with it, if it was then covered before it was seen to lie."""
    height: int = 1
    """Its number among the face-up cards of its pile, from the bottom."""
    earlier: tuple[Reading, ...] = ()
    """Its last few readings before its present track."""

    @property
    def readings(self) -> tuple[Reading, ...]:
        """Each is from another frame."""
        return tuple(dict.fromkeys((*self.earlier, *(self.track.readings if self.track else ()))))

    @property
    def corrected(self) -> Card | None:
        return self.corrections[-1][1] if self.corrections else None

    @cached_property
    def as_read(self) -> Card:
        """What it looks most like, whatever the rules or the players say."""
        return CARDS[int(self.read.argmax())]

    @cached_property
    def believed(self) -> Floats:
        """With the help of the rules."""
        if self.corrected:
            return probabilities(Reading.of(self.corrected, 1))
        if self.ruled is None:
            return self.read
        joint = self.read * (self.ruled + 1e-12)
        return np.asarray(joint / joint.sum())

    @cached_property
    def likeliest(self) -> int:
        """An index of `CARDS`."""
        return int(self.believed.argmax())

    @cached_property
    def is_read(self) -> bool:
        """Whether its looks alone give the rank that it is believed to have."""
        return self.corrected is not None or self.rank_probability > 0.5

    @cached_property
    def rank_probability(self) -> float:
        return float(self.read.reshape(len(RANKS), -1)[self.likeliest // len(SUITS)].sum())

    @cached_property
    def card(self) -> Card:
        """Its name, without the parts that are in doubt."""
        table, card = self.believed.reshape(len(RANKS), -1), CARDS[self.likeliest]
        is_named = self.is_read or table.sum(axis=1).max() >= NAMED_RANK
        if self.corrected or (is_named and card.rank is Rank.JOKER):
            return self.corrected or JOKER
        suit = card.suit if table.sum(axis=0).max() >= NAMED_SUIT else None
        return Card(card.rank if is_named else None, suit)

    def likeness(self, read: Floats) -> float:
        """How much likelier a reading is from this card than from any card."""
        return len(DECK) * float(self.read.dot(read))

    def seen_again(self, track: CardTrack, read: Floats) -> "Token":
        """Two tracks that agree are worth the better one, since a card repeats its misreading."""
        earlier = self.readings[-KEPT_READINGS:]
        if read.argmax() != self.read.argmax():
            joint = read * self.read
            return replace(self, read=joint / joint.sum(), track=track, earlier=earlier)
        # The track that is surer of the suit may be the less sure of the rank.
        tables = [each.reshape(len(RANKS), -1) for each in (read, self.read)]
        ranks, suits = (max((each.sum(axis) for each in tables), key=np.max) for axis in (1, 0))
        joint = np.outer(ranks, suits).ravel()
        return replace(self, read=joint / joint.sum(), track=track, earlier=earlier)
