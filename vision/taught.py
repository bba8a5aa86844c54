"""A deck that a user has taught. It names cards only while it is the deck on the table."""

from collections import deque
from statistics import median_high

import numpy as np

from cardref.referee.cards import DECK
from cardref.vision.likeness import detail, signature
from cardref.vision.sighting import RANKS, SUITS, Reading
from cardref.vision.types import Floats, Image

CLOSE_MATCH, EXACT_MATCH = 0.72, 0.9
"""Correlations at which a taught card is believed: over a doubtful reading, and over any."""
SAME_DECK = 0.92
"""The median correlation of the cards in view. A deck's own pass 0.95, and others' reach 0.89."""
RECENT_CARDS = 24
SHARPNESS = 70
"""Log-odds for each unit of correlation."""


class TaughtDeck:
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
