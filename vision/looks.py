"""What this deck's cards look like: taught all at once, or picked up from sure readings.

Cards are compared by their pixels, so a taught deck outlives any change of model.
"""

from collections import deque
from collections.abc import Sequence

import cv2
import numpy as np

from cardref.referee.cards import DECK, Card
from cardref.vision.crops import View
from cardref.vision.sighting import RANKS, SUITS, Reading, Sighting
from cardref.vision.types import Floats, Image, Quad

FACE = View((48, 68), (0.03, 0.025), (0.97, 0.975))
TAUGHT_MATCH, EXACT_MATCH = 0.72, 0.9
"""Correlations at which a taught card is believed: over a doubtful reading, and over any."""
SHARPNESS = 70
"""Log-odds for each unit of correlation."""
FAMILIAR_MATCH, FAMILIAR_LEAD, FAMILIAR_ODDS = 0.9, 0.04, 0.97
"""A familiar look names a card, but is never enough to accuse anybody."""
WORTH_KEEPING = 0.999
PLAIN_BACK, BACK_MATCH, MOST_BACKS = 0.35, 0.6, 6


class DeckLooks:
    def __init__(self, taught: Sequence[Image] = ()) -> None:
        """Each taught deck is a stack of `FACE` crops, in the order of `DECK`."""
        self._taught = np.array([[_signature(face) for face in deck] for deck in taught])
        self._familiar: dict[Card, Floats] = {}
        self._backs: deque[Floats] = deque(maxlen=MOST_BACKS)

    def note_back(self, picture: Image, back: Sighting) -> None:
        if back.score > PLAIN_BACK and not back.under_card and not back.under_hand:
            both_ways = _both_ways(FACE.cut(picture, back.quad))
            if not self._matches_a_back(both_ways):
                self._backs.append(both_ways[:, 0])

    def is_back(self, picture: Image, quad: Quad) -> bool:
        return bool(self._backs) and self._matches_a_back(_both_ways(FACE.cut(picture, quad)))

    def reading(
        self, picture: Image, quad: Quad, first: Reading | None, *, mirrored: bool
    ) -> Reading | None:
        """The network's `first` reading of an uncovered card, bettered if its looks allow."""
        is_sure = first is not None and first.beyond_doubt
        is_new = (
            first is not None
            and first.confidence > WORTH_KEEPING
            and first.named not in self._familiar
        )
        may_be_familiar = first is not None and not first.named.rank and bool(self._familiar)
        if not (len(self._taught) or is_new or may_be_familiar):
            return first
        both_ways = _both_ways(FACE.cut(picture, quad, mirrored=mirrored))
        if len(self._taught):
            matches = (self._taught @ both_ways).max(axis=(0, 2))
            if matches.max() > (EXACT_MATCH if is_sure or not first else TAUGHT_MATCH):
                return _from_matches(matches)
        if first and is_new:
            self._familiar[first.named] = both_ways[:, 0]
        return self._recognised(both_ways, first) if first and may_be_familiar else first

    def _matches_a_back(self, both_ways: Floats) -> bool:
        return any((back @ both_ways).max() > BACK_MATCH for back in self._backs)

    def _recognised(self, both_ways: Floats, first: Reading) -> Reading:
        matches = {card: float((look @ both_ways).max()) for card, look in self._familiar.items()}
        best = max(matches, key=matches.__getitem__)
        rival = max(
            (match for card, match in matches.items() if card.rank is not best.rank), default=0
        )
        familiar = Reading.of(best, FAMILIAR_ODDS)
        plain = matches[best] > max(FAMILIAR_MATCH, rival + FAMILIAR_LEAD)
        return familiar if plain and familiar.same_rank(first) > 0.1 else first


def _both_ways(face: Image) -> Floats:
    return np.array([_signature(face), _signature(face[::-1, ::-1])]).T


def _signature(face: Image) -> Floats:
    """The ink's pattern, whatever the light: a vector of length one."""
    pixels = face.astype(np.float32) + 1
    paper = cv2.blur(cv2.dilate(pixels, np.ones((15, 15))), (15, 15))
    ink = cv2.GaussianBlur(1 - pixels / paper, (0, 0), 1.0)
    pattern = (ink - ink.mean()).ravel()
    return np.asarray(pattern / (np.linalg.norm(pattern) + 1e-6))


def _from_matches(matches: Floats) -> Reading:
    odds = np.exp(SHARPNESS * (matches - matches.max())).reshape(
        len(SUITS), len(DECK) // len(SUITS)
    )
    odds /= odds.sum()
    return Reading(np.pad(odds.sum(axis=0), (0, len(RANKS) - odds.shape[1])), odds.sum(axis=1))
