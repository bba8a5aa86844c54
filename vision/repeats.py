"""Sorts out several sightings of one card."""

from dataclasses import replace
from functools import lru_cache
from math import dist

from cardref.vision import quads
from cardref.vision.detector import LEAST_SCORE
from cardref.vision.sighting import COURTS, Sighting
from cardref.vision.suppression import suppressed

SAME_CARD = 0.12
PANEL_SHARES, OFF_CENTRE = (0.2, 0.55), 0.05
"""Of its card's area, and of its length."""


def distinct(sightings: list[Sighting]) -> list[Sighting]:
    """One sighting for each physical card: the best, unless that is only of a part of it."""
    wholes = [seen for seen in sightings if _is_whole(seen)]
    candidates = (
        seen
        for seen in sorted(sightings, key=lambda seen: -seen.score)
        if not (seen.buried and any(_is_repeat(seen, whole) for whole in wholes))
    )
    return suppressed(candidates, _is_repeat)


def with_panels(sightings: list[Sighting]) -> list[Sighting]:
    """A card with large indices has its pips in a panel, which is read as a card of its own.

    They are larger in that look than in the look at the whole card, so it counts as well.
    """

    def confirmed(card: Sighting) -> Sighting:
        for panel in sightings:
            if card.reading and panel.reading and _is_panel_of(panel, card):
                return replace(card, reading=card.reading.confirmed_by(panel.reading))
        return card

    return list(map(confirmed, sightings))


def _is_panel_of(panel: Sighting, card: Sighting) -> bool:
    has_pips = panel.rank not in {None, *COURTS}
    is_in_the_middle = dist(panel.centre, card.centre) < OFF_CENTRE * quads.length(card.quad)
    share = quads.area(panel.quad) / quads.area(card.quad)
    return has_pips and is_in_the_middle and bool(PANEL_SHARES[0] < share < PANEL_SHARES[1])


def _is_whole(seen: Sighting) -> bool:
    is_named = not seen.reading or seen.rank is not None
    return is_named and not seen.buried and seen.score >= LEAST_SCORE


@lru_cache(maxsize=2048)  # most cards of a video are the same sightings as in the last frame
def _is_repeat(sighting: Sighting, better: Sighting) -> bool:
    shared = quads.overlap(sighting.quad, better.quad) if sighting.near(better) else 0
    if shared < 0.3:
        return False
    if sighting.reading and better.reading and sighting.reading.same_card(better.reading) > 0.3:
        return True
    share = quads.area(sighting.quad) / quads.area(better.quad)
    has_its_rank = (
        sighting.reading and better.reading and sighting.reading.same_rank(better.reading) > 0.5
    )
    if share < (0.75 if has_its_rank else 0.4):
        return shared > 0.8  # a corner, a panel or a pip, mistaken for a small card
    return quads.distance(better.quad, sighting.quad) < SAME_CARD
