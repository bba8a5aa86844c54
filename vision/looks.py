"""What this deck's cards look like: taught all at once, or picked up from sure readings."""

from collections import deque
from collections.abc import Sequence

from cardref.referee.cards import Card
from cardref.vision.likeness import FACE, both_ways
from cardref.vision.sighting import Reading, Sighting
from cardref.vision.taught import TaughtDeck
from cardref.vision.types import Floats, Image, Quad

FAMILIAR_MATCH, FAMILIAR_LEAD, FAMILIAR_PROBABILITY = 0.9, 0.04, 0.97
"""A familiar look names a card, but is never enough to accuse anybody."""
WORTH_KEEPING = 0.999
PLAIN_BACK, BACK_MATCH, MOST_BACKS = 0.35, 0.6, 6


class DeckLooks:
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
