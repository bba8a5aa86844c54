"""Finds the cards in one picture, with nothing known about their size."""

from dataclasses import dataclass, replace
from operator import attrgetter

from cardref.vision import detector, quads
from cardref.vision.appearance import DeckAppearance
from cardref.vision.detector import Outline
from cardref.vision.own_model import OwnModel
from cardref.vision.reader import Reader
from cardref.vision.repeats import SAME_CARD, distinct, with_panels
from cardref.vision.sighting import Sighting
from cardref.vision.strips import with_strips
from cardref.vision.suppression import suppressed
from cardref.vision.types import Image

SEARCH_SIDES = (112, 200, 360, 640, 1150)
"""The picture's longer side at each step of the search."""
KNOWN_LENGTHS = (30, 118)
"""The lengths of card, in pixels, that the detector was trained on."""
MOST_ENLARGED = 1.5


@dataclass(frozen=True)
class UserModels:
    """What a user adds to the shipped models."""

    decks: tuple[Image, ...] = ()
    model: OwnModel | None = None

    def reader(self, *, quick: bool = False) -> Reader:
        return Reader(DeckAppearance(self.decks), quick=quick)


def find_cards(picture: Image, user_models: UserModels | None = None) -> list[Sighting]:
    user_models = user_models or UserModels()
    reader, outlines = user_models.reader(), find_outlines(picture)
    sightings = list(filter(None, reader.read(picture, outlines)))
    if reader.notice_mirror(picture, sightings):
        sightings = list(filter(None, reader.read(picture, outlines)))
    sightings = stacked(distinct(with_strips(with_panels(sightings), picture, reader)))
    return user_models.model.revise(picture, sightings, reader) if user_models.model else sightings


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
    covers = (
        min([seen, *_overlapping(other, cards)], key=attrgetter("broken")) for other in others
    )
    return seen.broken - ONE_IS_ON_TOP > 0 if seen in covers else seen.under_card


def _overlapping(seen: Sighting, cards: list[Sighting]) -> list[Sighting]:
    others = (other for other in cards if other is not seen)
    return [other for other in others if quads.overlap(seen.quad, other.quad) > OVERLAP]
