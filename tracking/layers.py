"""The last few cards of a centre pile, and the runs of cards that could lie unseen on it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, permutations

from cardref.referee.cards import DECK, Card, Rank
from cardref.tracking.arrivals import LIKELY_RANK, SURE_FRAMES, Habits
from cardref.tracking.look import Look
from cardref.tracking.origins import Origin
from cardref.vision.sighting import Reading

MOST_UNSEEN = 3
MOST_FROM_A_HAND = 4
MOST_SUSPECTS = 12


@dataclass
class Layer:
    """A card in the pile: as it was seen there, as it was seen before, or both."""

    look: Look | None
    origin: Origin | None = None
    fitting: frozenset[Rank | None] = frozenset()
    """The ranks that could be played on the card beneath, if that one is beyond doubt."""

    @property
    def reading(self) -> Reading:
        here, before = self.look and self.look.reading, self.origin and self.origin.reading
        if here and before:
            return here.confirmed_by(before)
        either = here or before
        assert either, "a layer was seen somewhere"
        return either

    @property
    def card(self) -> Card:
        return self.reading.card(LIKELY_RANK)

    @property
    def candidates(self) -> list[Card]:
        """The cards that it is surely one of, or none."""
        if not self.look or not self.look.reading:
            return []
        agree = not self.origin or self.origin.reading.same_rank(self.look.reading) > 0.5
        seen_enough = self.look.topmost_frames >= SURE_FRAMES or self.origin is not None
        reading = self.reading
        candidates = reading.candidates if agree and seen_enough else []
        # Only a foul and a misreading together could name the one legal card wrongly.
        legal = [card for card in candidates if card.rank in self.fitting]
        return legal if legal == [reading.named] else candidates

    @property
    def sure(self) -> bool:
        return len(self.candidates) == 1


def runs(habits: Habits, top: Card | None, cards: Sequence[Origin]) -> Iterator[tuple[Origin, ...]]:
    """Every way to play some of these cards legally on `top`, longest first."""
    names = {origin: origin.reading.likeliest() for origin in cards[:MOST_SUSPECTS]}
    for count in range(MOST_UNSEEN, -1, -1):
        for run in permutations(names, count):
            steps = pairwise([top, *(names[origin] for origin in run)])
            if all(upper and habits.fits(upper, lower) for lower, upper in steps):
                yield run


def fewest_between(habits: Habits, top: Card | None, card: Card) -> int | None:
    """How many cards from nowhere would make `card` legal on `top`; None if too many."""
    any_card = DECK[: len(DECK) // 2]  # each rank, in black and in red
    reached: set[Card | None] = {top}
    for count in range(1, MOST_FROM_A_HAND + 1):
        reached = {new for new in any_card for old in reached if habits.fits(new, old) is not False}
        if any(habits.fits(card, old) is not False for old in reached):
            return count
    return None
