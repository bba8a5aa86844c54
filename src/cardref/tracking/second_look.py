"""Checks a card's name before anybody is blamed for it, so that one misreading cannot accuse."""

from collections.abc import Iterable

from cardref.tracking.tokens import CARDS, Token
from cardref.tracking.track import CardTrack

FEWEST_READINGS = 2
APART_MM = 90
"""Between two tracks that cannot be of one card."""


def is_confirmed(card: Token, same_deck: Iterable[CardTrack]) -> bool:
    """Whether several frames agree on a card's rank, and no other of its deck has its name."""
    if card.corrected:
        return True
    rank = CARDS[card.likeliest].rank
    agreeing = sum(reading.likeliest().rank is rank for reading in card.readings)
    opposed = sum(reading.named.rank not in {None, rank} for reading in card.readings)
    if not card.is_read or agreeing < FEWEST_READINGS or agreeing <= opposed:
        return False
    return not any(card.track and _are_twins(card.track, other) for other in same_deck)


def _are_twins(track: CardTrack, other: CardTrack) -> bool:
    """Whether two cards have been in view at once, and the other is plainly the same."""
    were_both_seen = max(track.first_seen, other.first_seen) < min(track.last_seen, other.last_seen)
    is_another = were_both_seen and track.distance(other) > APART_MM
    has_a_suit = other.reading is not None and other.reading.named.suit is not None
    return is_another and has_a_suit and other.is_plain and track.is_same_card(other)
