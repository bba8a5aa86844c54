"""A new top on a pile, and what it takes to explain one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from cardref.referee.cards import Card
from cardref.referee.table import Place, Seat
from cardref.tracking.look import Look
from cardref.vision.sighting import Reading

PATIENCE = 1.8
"""Seconds for which a doubtful card waits for the other piles to come into view."""
LET_GO_FRAMES, SURE_FRAMES = 2, 3
MATCH, SAME, PLAIN_MATCH = 0.1, 0.3, 0.45
"""Odds that two readings are of one card."""
LIKELY_RANK = 0.6
WITHDRAWAL = 0.25
"""The most seconds that a hand is taken to need to uncover a card that it has laid down."""

Witness: TypeAlias = Callable[[Place, float], bool]
"""Whether all the piles that bear on a place have been seen since a time."""


@dataclass(frozen=True)
class Habits:
    """All that tracking needs to know of a game."""

    fits: Callable[[Card, Card | None], bool | None]
    has_hands: bool
    """Cards come from hidden hands, several decks are in play, and piles are started freely."""


@dataclass(frozen=True)
class Arrival:
    look: Look
    hidden_since: float
    interrupted: bool
    """Frames were lost, or the table was out of sight, while the pile was hidden."""
    unturned: tuple[Place, ...]
    """Hidden piles from which a card could have been turned and played unseen."""
    by: Seat | None
    crowded: bool = False
    """It begins a pile, but so near another that it may be meant for that one."""
    muddled: bool = False
    """Something that was neither this card nor the last may have lain there meanwhile, or glare
    may hide a card on a place that seems empty."""
    may_be_a_better_look: bool = False

    @property
    def reading(self) -> Reading:
        assert self.look.reading, "the arrival of no card has no reading"
        return self.look.reading

    @property
    def hidden_for(self) -> float:
        return self.look.first_seen - self.hidden_since

    @property
    def landed_at(self) -> float:
        return self.look.first_seen - min(
            self.hidden_for / 3, WITHDRAWAL
        )  # a hand comes more slowly than it goes

    @property
    def may_have_lain_unseen(self) -> bool:
        """A card that shows all at once, with no hand over it, was overlooked until now."""
        return not self.by and self.hidden_for < WITHDRAWAL

    def is_card(self, other: Reading | None) -> bool:
        seen = self.look.reading
        return bool(seen and other and seen.same_card(other) > SAME)
