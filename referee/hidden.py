"""The cards that nobody can see, from which a board is dealt in the middle of a game."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, cycle, islice

from cardref.referee.cards import JOKER, Card
from cardref.referee.table import Place


class Hidden:
    def __init__(self, shuffled: Sequence[Card], face_up: Mapping[Place, Sequence[Card]]) -> None:
        shown = [card for pile in face_up.values() for card in pile]
        self._cards = list(shuffled)
        for card in shown:
            if card in self._cards:
                self._cards.remove(card)
        self._spare: Iterator[Card] = cycle(shuffled)
        """A camera's counts may come to more cards than there are."""

    def __len__(self) -> int:
        return len(self._cards)

    def named(self, pile: Iterable[Card]) -> tuple[Card, ...]:
        """With a hidden card that it may be in the place of each that was not read in full."""
        return tuple(
            card if card == JOKER or (card.rank and card.suit) else self._like(card)
            for card in pile
        )

    def draw(self, cards: int) -> tuple[Card, ...]:
        drawn = tuple(islice(chain(self._cards, self._spare), max(cards, 0)))
        del self._cards[: len(drawn)]
        return drawn

    def _like(self, card: Card) -> Card:
        for index, other in enumerate(self._cards):
            if card.may_be(other):
                return self._cards.pop(index)
        return card
