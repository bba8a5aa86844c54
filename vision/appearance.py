"""Knows a card by its pixels, so that what is learned of a deck outlives any model."""

from collections import deque
from collections.abc import Sequence
from statistics import median_high

import cv2
import numpy as np

from cardref.referee.cards import DECK, Card
from cardref.vision.crops import View
from cardref.vision.sighting import RANKS, SUITS, Reading, Sighting
from cardref.vision.types import Floats, Image, Quad

FACE = View((48, 68), (0.03, 0.025), (0.97, 0.975))


def signature(face: Image) -> Floats:
    """The ink's pattern, whatever the light. The dot product of two is their correlation."""
    pixels = face.astype(np.float32) + 1
    paper = cv2.blur(cv2.dilate(pixels, np.ones((15, 15))), (15, 15))
    ink = cv2.GaussianBlur(1 - pixels / paper, (0, 0), 1.0)
    pattern = (ink - ink.mean()).ravel()
    return np.asarray(pattern / (np.linalg.norm(pattern) + 1e-6))


def both_ways(face: Image) -> Floats:
    """Two columns: the signatures of the face as it is, and turned half round."""
    return np.array([signature(face), signature(face[::-1, ::-1])]).T


def detail(signatures: Floats) -> Floats:
    """Columns of signatures without the broad shapes that all decks, and all courts, share."""
    width, height = FACE.size
    patterns = np.ascontiguousarray(signatures.T).reshape(-1, height, width, 3)
    fine = np.array([(each - cv2.GaussianBlur(each, (0, 0), 3)).ravel() for each in patterns]).T
    return np.asarray(fine / (np.linalg.norm(fine, axis=0) + 1e-6))


CLOSE_MATCH, EXACT_MATCH = 0.72, 0.9
"""Correlations at which a taught card is believed: over a doubtful reading, and over any."""
SAME_DECK = 0.92
"""The median correlation of the cards in view. A deck's own pass 0.95, and others' reach 0.89."""
RECENT_CARDS = 24
SHARPNESS = 70
"""Log-odds for each unit of correlation."""


class TaughtDeck:
    """A deck that a user has taught. It names cards only while it is the deck on the table."""

    def __init__(self, faces: Image) -> None:
        """`faces` is a stack of `FACE` crops, in the order of `DECK`."""
        self._signatures = detail(np.array([signature(face) for face in faces]).T).T
        self._recent: deque[float] = deque(maxlen=RECENT_CARDS)

    @property
    def fit(self) -> float:
        """How well it has matched the latest cards that were in full view."""
        return median_high(self._recent or [0])

    @property
    def is_on_the_table(self) -> bool:
        return self.fit > SAME_DECK

    def note(self, card: Floats, *, seems_a_face: bool) -> None:
        """Takes in a card's signatures. One that seems no face counts only in the deck's favour."""
        match = float(self._matches(card).max())
        if seems_a_face or match > EXACT_MATCH:
            self._recent.append(match)

    def reading(self, card: Floats, *, strictly: bool) -> Reading | None:
        """The taught card that has these signatures, if there is one."""
        matches = self._matches(card)
        if matches.max() <= (EXACT_MATCH if strictly else CLOSE_MATCH):
            return None
        shares = np.exp(SHARPNESS * (matches - matches.max())).reshape(len(SUITS), -1)
        shares /= shares.sum()
        jokers = len(RANKS) - len(DECK) // len(SUITS)
        return Reading(np.pad(shares.sum(axis=0), (0, jokers)), shares.sum(axis=1))

    def _matches(self, card: Floats) -> Floats:
        return np.asarray((self._signatures @ detail(card)).max(axis=1))


FAMILIAR_MATCH, FAMILIAR_LEAD, FAMILIAR_PROBABILITY = 0.9, 0.04, 0.97
"""A familiar look names a card, but is never enough to accuse anybody."""
WORTH_KEEPING = 0.999
PLAIN_BACK, BACK_MATCH, MOST_BACKS = 0.35, 0.6, 6


class DeckAppearance:
    """What the cards in play look like: taught all at once, or picked up from sure readings."""

    def __init__(self, taught: Sequence[Image] = ()) -> None:
        """Each taught deck is a stack of `FACE` crops, in the order of `DECK`."""
        self._taught = list(map(TaughtDeck, taught))
        self._familiar: dict[Card, Floats] = {}
        self._backs: deque[Floats] = deque(maxlen=MOST_BACKS)

    def note_card(self, picture: Image, quad: Quad, *, is_face: bool, mirrored: bool) -> None:
        """A card in full view tells which of the taught decks is on the table, if any."""
        if self._taught:
            card = both_ways(FACE.cut(picture, quad, mirrored=mirrored))
            for deck in self._taught:
                deck.note(card, seems_a_face=is_face)

    def note_back(self, picture: Image, back: Sighting) -> None:
        if back.score > PLAIN_BACK and not back.under_card and not back.under_hand:
            card = both_ways(FACE.cut(picture, back.quad))
            if not self._matches_a_back(card):
                self._backs.append(card[:, 0])

    def is_back(self, picture: Image, quad: Quad) -> bool:
        return bool(self._backs) and self._matches_a_back(both_ways(FACE.cut(picture, quad)))

    def reading(
        self, picture: Image, quad: Quad, first: Reading | None, *, mirrored: bool
    ) -> Reading | None:
        """The network's `first` reading of an uncovered card, bettered if its looks allow."""
        is_new = (
            first is not None
            and first.confidence > WORTH_KEEPING
            and first.named not in self._familiar
        )
        may_be_familiar = first is not None and not first.named.rank and bool(self._familiar)
        in_use = [deck for deck in self._taught if deck.is_on_the_table]
        if not (in_use or is_new or may_be_familiar):
            return first
        card = both_ways(FACE.cut(picture, quad, mirrored=mirrored))
        for deck in sorted(in_use, key=lambda deck: -deck.fit):
            if taught := deck.reading(card, strictly=first is None or first.beyond_doubt):
                return taught
        if first and is_new:
            self._familiar[first.named] = card[:, 0]
        return self._recognised(card, first) if first and may_be_familiar else first

    def _matches_a_back(self, card: Floats) -> bool:
        return any((back @ card).max() > BACK_MATCH for back in self._backs)

    def _recognised(self, seen: Floats, first: Reading) -> Reading:
        matches = {card: float((look @ seen).max()) for card, look in self._familiar.items()}
        best = max(matches, key=matches.__getitem__)
        rival = max(
            (match for card, match in matches.items() if card.rank is not best.rank), default=0
        )
        familiar = Reading.of(best, FAMILIAR_PROBABILITY)
        plain = matches[best] > max(FAMILIAR_MATCH, rival + FAMILIAR_LEAD)
        return familiar if plain and familiar.same_rank(first) > 0.1 else first
