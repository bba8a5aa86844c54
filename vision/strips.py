"""Finds the cards in a photo of which only a strip shows, as in a ribbon or a cascade."""

from dataclasses import replace

import numpy as np

from cardref.vision import quads
from cardref.vision.detector import LEAST_SCORE, Outline
from cardref.vision.reader import PLAIN_OUTLINE, Reader
from cardref.vision.repeats import SAME_CARD, distinct
from cardref.vision.sighting import NAMED_RANK, Reading, Sighting
from cardref.vision.types import Floats, Image, Quad

LAPPED, UNLIKE = 0.1, 2
"""The share of a card under its neighbour, and the most by which their areas differ."""
NAMED_BESIDE_A_CARD = 0.15
"""What it adds to the detector's faint score that the strip has a rank, and a card lies on it."""
SAME_STRIP = 0.25
"""In shares of a card. The detector has to guess most of such a card's corners."""
STEPS = [(x, y) for x in (-0.2, 0, 0.2) for y in (-0.14, 0, 0.14) if x or y]
"""From one strip to the next, in shares of a card's width and height: about an index."""
MOST_STEPS = 3


def with_strips(sightings: list[Sighting], picture: Image, reader: Reader) -> list[Sighting]:
    """Reads on from each strip to those beside it, which the detector often takes for one."""
    searched: list[Quad] = []
    for _ in range(MOST_STEPS):
        strips = [
            seen.quad
            for seen in distinct(_all_weighed(sightings))
            if _is_strip(seen) and all(quads.distance(e, seen.quad) > SAME_CARD for e in searched)
        ]
        if not strips:
            break
        searched += strips
        beside = reader.read(picture, [each for quad in strips for each in _outlines_beside(quad)])
        sightings = sightings + [e for e in beside if e and e.under_card and e.is_plain]
    return _all_weighed(sightings)


def _is_strip(seen: Sighting) -> bool:
    return bool(seen.rank and seen.buried) and seen.score > LEAST_SCORE + NAMED_BESIDE_A_CARD / 2


def _outlines_beside(quad: Quad) -> list[Outline]:
    to_picture = quads.card_to_picture(quad)
    moved = (quads.transform(to_picture, quads.UNIT_SQUARE + step) for step in STEPS)
    return [Outline(each, LEAST_SCORE, visible=LAPPED) for each in moved]


def _all_weighed(sightings: list[Sighting]) -> list[Sighting]:
    """Each covered card that has a rank, as all the sightings around it show it."""
    faces = [seen for seen in sightings if seen.reading]
    return [_weighed(seen, faces) for seen in sightings]


def _weighed(seen: Sighting, faces: list[Sighting]) -> Sighting:
    if not (seen.under_card and seen.reading):
        return seen
    if not seen.rank:  # most such outlines take in several strips
        return replace(seen, score=min(seen.score, LEAST_SCORE))
    around = [other for other in faces if other is not seen and seen.near(other)]
    alike = [other for other in around if _has_same_rank(other, seen)]
    appearance = [seen, *(e for e in alike if quads.distance(seen.quad, e.quad) < SAME_STRIP)]
    neighbours = (other for other in around if not _is_same_card(other, seen))
    gain = NAMED_BESIDE_A_CARD * any(_is_plain_neighbour(other, seen) for other in neighbours)
    reading = Reading(seen.reading.ranks, _pooled_suits(appearance))
    return replace(seen, reading=reading, score=seen.score + gain * (1 - seen.score))


def _is_plain_neighbour(other: Sighting, seen: Sighting) -> bool:
    is_alike = 1 / UNLIKE < quads.area(seen.quad) / quads.area(other.quad) < UNLIKE
    is_plain = other.score > PLAIN_OUTLINE
    return bool(is_plain and is_alike and quads.overlap(seen.quad, other.quad) > LAPPED)


def _has_same_rank(one: Sighting, other: Sighting) -> bool:
    return bool(one.reading and other.reading and one.reading.same_rank(other.reading) > NAMED_RANK)


def _is_same_card(one: Sighting, other: Sighting) -> bool:
    return bool(one.reading and other.reading and one.reading.same_card(other.reading) > 0.5)


def _pooled_suits(appearance: list[Sighting]) -> Floats:
    """The geometric mean, since the looks share their errors. One small pip tells the suit."""
    logs = [np.log(look.reading.suits + 1e-9) for look in appearance if look.reading]
    suits = np.exp(np.average(logs, axis=0, weights=[look.score for look in appearance]))
    return np.asarray(suits / suits.sum())
