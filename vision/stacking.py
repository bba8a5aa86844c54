"""Settles which of the cards that overlap in a photo lies on top."""

from dataclasses import replace

from cardref.vision import quads
from cardref.vision.sighting import Sighting

OVERLAP = 0.06
"""The share of a card that is more than an error in its corners."""
LEAST_STACKED_SCORE = 0.25
ONE_IS_ON_TOP = 4.0
"""The log-odds that it adds to know that, of two cards that overlap, just one is covered."""


def stacked(sightings: list[Sighting]) -> list[Sighting]:
    """Real cards meet white on white, so the one whose print is less broken is the upper one."""
    cards = [seen for seen in sightings if seen.score >= LEAST_STACKED_SCORE]
    return [replace(seen, under_card=_is_covered(seen, cards)) for seen in sightings]


def _is_covered(seen: Sighting, cards: list[Sighting]) -> bool:
    others = _overlapping(seen, cards)
    if any(other.broken < seen.broken for other in others):
        return seen.broken + ONE_IS_ON_TOP > 0
    # A neighbour's broken print speaks for this card only if no third card accounts for it.
    covers = (min([seen, *_overlapping(other, cards)], key=_broken) for other in others)
    return seen.broken - ONE_IS_ON_TOP > 0 if seen in covers else seen.under_card


def _broken(seen: Sighting) -> float:
    return seen.broken


def _overlapping(seen: Sighting, cards: list[Sighting]) -> list[Sighting]:
    return [
        other
        for other in cards
        if other is not seen and quads.overlap(seen.quad, other.quad) > OVERLAP
    ]
