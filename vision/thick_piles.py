"""Makes sense of a pile so thick that a low camera sees its side, as when a deal begins."""

from dataclasses import replace
from functools import lru_cache
from math import dist

from cardref.vision import quads
from cardref.vision.sighting import Sighting
from cardref.vision.types import Quad

SAME_CORNER = 0.1
"""In lengths of a card."""
TALLER = 1.35
"""More than perspective adds to a card that lies just in front of another."""


def with_thick_piles(sightings: list[Sighting]) -> list[Sighting]:
    """The side passes for another back, beneath a face or lying across a back."""
    faces = [seen for seen in sightings if seen.reading]
    return [
        seen if seen.reading or not _stands_alone(seen, sightings) else _uncovered(seen)
        for seen in sightings
        if seen.reading or not any(_hangs_from(seen.quad, face.quad) for face in faces)
    ]


def _hangs_from(side: Quad, top: Quad) -> bool:
    """Whether its upper edge is the lower edge of `top`, and it is too tall for the next card."""
    upper, lower = side[side[:, 1].argsort()[:2]], top[top[:, 1].argsort()[2:]]
    gaps = map(dist, sorted(upper.tolist()), sorted(lower.tolist()))
    is_taller = quads.thickness(side) > TALLER * quads.thickness(top)
    return is_taller and max(gaps) < SAME_CORNER * quads.length(top)


def _stands_alone(back: Sighting, sightings: list[Sighting]) -> bool:
    """Whether only fainter backs overlap it."""
    rivals = (seen for seen in sightings if seen.reading or seen.score > back.score)
    return not any(quads.overlap(back.quad, seen.quad) for seen in rivals)


@lru_cache(maxsize=256)  # the tracker knows a card that was not read again by its identity
def _uncovered(back: Sighting) -> Sighting:
    return replace(back, visible=1, under_card=False)
