"""Sorts out several sightings of one card."""

from cardref.vision import quads
from cardref.vision.sighting import Sighting

SAME_CARD = 0.12


def distinct(sightings: list[Sighting]) -> list[Sighting]:
    """One sighting for each physical card: the best, unless that is only of a part of it."""
    wholes = [seen for seen in sightings if not seen.buried and _is_named(seen)]
    kept: list[Sighting] = []
    for seen in sorted(sightings, key=lambda seen: -seen.score):
        betters = kept + wholes if seen.buried else kept
        if not any(_is_repeat(seen, better) for better in betters):
            kept.append(seen)
    return kept


def _is_named(seen: Sighting) -> bool:
    return not seen.reading or seen.reading.named.rank is not None


def _is_repeat(sighting: Sighting, better: Sighting) -> bool:
    shared = quads.overlap(sighting.quad, better.quad) if sighting.near(better) else 0
    if shared < 0.3:
        return False
    if sighting.reading and better.reading and sighting.reading.same_card(better.reading) > 0.3:
        return True
    if quads.area(sighting.quad) < 0.4 * quads.area(better.quad):
        return shared > 0.8  # a panel or a pip, mistaken for a small card
    return quads.distance(better.quad, sighting.quad) < SAME_CARD
