"""Makes sense of a pile so thick that a low camera sees its side, as when a deal begins."""

from dataclasses import replace
from functools import lru_cache
from math import dist

from cardref.vision import quads
from cardref.vision.sighting import Sighting
from cardref.vision.suppression import suppressed
from cardref.vision.types import Quad

SAME_CORNER = 0.1
"""In lengths of a card."""
ONE_PILE = 0.5
"""The share that two outlines have in common."""
TALLER = 1.35
"""More than perspective adds to a card that lies just in front of another."""


def with_thick_piles(sightings: list[Sighting]) -> list[Sighting]:
    """With one sighting of a pile whose side passes for a back, below a face or across a back.

    The best must come first. A back shows whole, unless a face lies on it.
    """
    faces = [seen for seen in sightings if seen.reading]
    backs = (
        seen
        for seen in sightings
        if not (seen.reading or any(_hangs_from(seen.quad, face.quad) for face in faces))
    )
    piles = suppressed(backs, lambda back, better: quads.overlap(back.quad, better.quad) > ONE_PILE)
    return faces + [
        back if any(quads.overlap(back.quad, face.quad) for face in faces) else _uncovered(back)
        for back in piles
    ]


def _hangs_from(side: Quad, top: Quad) -> bool:
    """Whether its upper edge is the lower edge of `top`, and it is too tall for the next card."""
    upper, lower = side[side[:, 1].argsort()[:2]], top[top[:, 1].argsort()[2:]]
    gaps = map(dist, sorted(upper.tolist()), sorted(lower.tolist()))
    is_taller = quads.thickness(side) > TALLER * quads.thickness(top)
    return is_taller and max(gaps) < SAME_CORNER * quads.length(top)


@lru_cache(maxsize=256)  # the tracker knows a card that was not read again by its identity
def _uncovered(back: Sighting) -> Sighting:
    return replace(back, visible=1, under_card=False)
