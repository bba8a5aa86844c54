"""Finds the cards in one picture, with nothing known about their size."""

from cardref.vision import detector, quads, reader
from cardref.vision.detector import Outline
from cardref.vision.sighting import Sighting
from cardref.vision.types import Image

SEARCH_SIDES = (112, 200, 360, 640, 1150)
"""The picture's longer side at each step of the search."""
KNOWN_LENGTHS = (30, 118)
"""The lengths of card, in pixels, that the detector was trained on."""
MOST_ENLARGED = 1.5


def find_cards(picture: Image) -> list[Sighting]:
    found: list[Outline] = []
    for side in SEARCH_SIDES:
        scale = side / max(picture.shape[:2])
        if scale > MOST_ENLARGED and side > SEARCH_SIDES[0]:
            break
        grid = detector.detect(detector.shrink(picture, scale))
        found += [
            outline
            for outline in detector.outlines(grid, scale)
            if KNOWN_LENGTHS[0] <= quads.length(outline.quad) * scale <= KNOWN_LENGTHS[1]
        ]
    best: list[Outline] = []
    for outline in sorted(found, key=lambda outline: -outline.score):
        if all(quads.distance(other.quad, outline.quad) > reader.SAME_CARD for other in best):
            best.append(outline)
    return reader.distinct([sighting for sighting in reader.read(picture, best) if sighting])
