"""Finds the cards in one picture, with nothing known about their size."""

from dataclasses import dataclass

from cardref.vision import detector, quads
from cardref.vision.detector import Outline
from cardref.vision.looks import DeckLooks
from cardref.vision.own_model import OwnModel
from cardref.vision.reader import Reader
from cardref.vision.repeats import SAME_CARD, distinct, with_panels
from cardref.vision.sighting import Sighting
from cardref.vision.stacking import stacked
from cardref.vision.strips import with_strips
from cardref.vision.suppression import suppressed
from cardref.vision.types import Image

SEARCH_SIDES = (112, 200, 360, 640, 1150)
"""The picture's longer side at each step of the search."""
KNOWN_LENGTHS = (30, 118)
"""The lengths of card, in pixels, that the detector was trained on."""
MOST_ENLARGED = 1.5


@dataclass(frozen=True)
class Aids:
    """What a user adds to the shipped models."""

    decks: tuple[Image, ...] = ()
    model: OwnModel | None = None

    def reader(self, *, quick: bool = False) -> Reader:
        return Reader(DeckLooks(self.decks), quick=quick)


def find_cards(picture: Image, aids: Aids | None = None) -> list[Sighting]:
    aids = aids or Aids()
    reader, outlines = aids.reader(), find_outlines(picture)
    sightings = list(filter(None, reader.read(picture, outlines)))
    if reader.notice_mirror(picture, sightings):
        sightings = list(filter(None, reader.read(picture, outlines)))
    sightings = stacked(distinct(with_strips(with_panels(sightings), picture, reader)))
    return aids.model.revise(picture, sightings, reader) if aids.model else sightings


def find_outlines(picture: Image) -> list[Outline]:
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
    return suppressed(
        sorted(found, key=lambda outline: -outline.score),
        lambda outline, better: quads.distance(better.quad, outline.quad) <= SAME_CARD,
    )
