"""Marks sightings on a picture, or hides them."""

from collections.abc import Collection
from functools import lru_cache
from math import ceil

import cv2
import numpy as np

from cardref.referee.cards import JOKER, Card, Suit, rank_text
from cardref.vision import quads
from cardref.vision.crops import scaled
from cardref.vision.sighting import CoverMap, Sighting
from cardref.vision.types import Image, Quad

SURE, UNSURE, FACE_DOWN = (90, 200, 40), (0, 170, 255), (200, 200, 200)
STRESSED, RED, BLACK = (60, 60, 255), (28, 22, 196), (20, 20, 20)
SMALLEST_PLATE = 16
_STEM = [(32, 55), (20, 84), (44, 84)]
_SIGNS: dict[Suit, tuple[list[list[tuple[int, int]]], list[tuple[int, int]]]] = {
    Suit.SPADES: ([[(32, 14), (4, 45), (60, 45)], _STEM], [(17, 56), (47, 56)]),
    Suit.HEARTS: ([[(32, 84), (3, 46), (32, 34), (61, 46)]], [(17, 36), (47, 36)]),
    Suit.DIAMONDS: ([[(32, 14), (5, 50), (32, 86), (59, 50)]], []),
    Suit.CLUBS: ([_STEM], [(32, 31), (15, 57), (49, 57)]),
}
"""The polygons and the circles of each suit's sign, which OpenCV's fonts lack."""
SOME_CARD = 0.15
"""The probability of a card at which a part of the picture is blurred."""
RIM = 1.3
"""A card is enlarged by this much to take in the error of its corners."""
BLUR_CELLS = 3
"""Along a blurred card: too few to count its pips."""


def marked(picture: Image, sightings: list[Sighting], stressed: Collection[Card] = ()) -> Image:
    """With each card outlined, and each face named by its rank and its suit's sign."""
    drawn = picture.copy()
    weight = max(1, round(max(picture.shape[:2]) / 640))
    labels = []
    for sighting in sightings:
        card = sighting.reading.named if sighting.reading else None
        colour = FACE_DOWN if not card else SURE if card.rank and card.suit else UNSURE
        colour = STRESSED if card in stressed else colour
        corners = sighting.quad.round().astype(np.int32)
        thickness = weight * (3 if card in stressed else 1)
        cv2.polylines(drawn, [corners], True, colour, thickness, cv2.LINE_AA)
        if card:
            labels.append((card, corners[corners.sum(axis=1).argmin()], colour))
    for card, (x, y), colour in labels:  # last, so that no outline crosses one
        plate = _plate(card, colour, max(round(max(picture.shape[:2]) / 48), SMALLEST_PLATE))
        under = drawn[max(y - len(plate), 0) :, max(x, 0) :][: len(plate), : plate.shape[1]]
        under[:] = plate[: len(under), : under.shape[1]]
    return drawn


@lru_cache(maxsize=256)
def _plate(card: Card, colour: tuple[int, int, int], height: int) -> Image:
    """A card's name on white, in a rim of this colour. It is drawn large, and shrunk."""
    rank = "?" if not card.rank else "Joker" if card == JOKER else rank_text(card.rank)
    font, ink = cv2.FONT_HERSHEY_DUPLEX, RED if card.is_red else BLACK
    width = cv2.getTextSize(rank, font, 3, 6)[0][0] + 24
    plate: Image = np.full((100, width + 80 * bool(card.suit), 3), 255, np.uint8)
    cv2.putText(plate, rank, (12, 80), font, 3, ink, 6)
    polygons, circles = _SIGNS[card.suit] if card.suit else ([], [])
    for polygon in polygons:
        cv2.fillPoly(plate, [np.array(polygon) + np.array([width, 0])], ink)
    for x, y in circles:
        cv2.circle(plate, (width + x, y), 17, ink, cv2.FILLED)
    cv2.rectangle(plate, (0, 0), (plate.shape[1], 100), colour, 12)
    return scaled(plate, height / 100)


def blurred(picture: Image, cards: CoverMap, hidden: list[Quad], *, sparing: list[Quad]) -> Image:
    """With the map's `cards` and the `hidden` ones past reading, but for those it is `sparing`."""
    height, width = picture.shape[:2]
    cells: Image = (cards.shares > SOME_CARD).astype(np.uint8)
    for quad in sparing:  # or the map's coarse cells would leave a halo round each
        _fill(cells, quads.enlarged(quad, RIM) / cards.cell - 0.5, 0)
    cells = cv2.dilate(cells, np.ones((3, 3), np.uint8))  # a card's index is at its very edge
    to_picture = cards.cell * np.array([[1, 0, 0.5], [0, 1, 0.5]])
    mask = cv2.warpAffine(cells, to_picture, (width, height), borderMode=cv2.BORDER_REPLICATE)
    for quad in hidden:
        _fill(mask, quads.enlarged(quad, RIM), 1)
    for quad in sparing:
        _fill(mask, quad, 0)
    if not cv2.countNonZero(mask):
        return picture
    length = max(map(quads.length, [*hidden, *sparing]), default=width / 4)
    size = ceil(BLUR_CELLS * width / length), ceil(BLUR_CELLS * height / length)
    small = cv2.resize(picture, (4 * size[0], 4 * size[1]))  # a whole ratio is averaged quickly
    coarse = cv2.GaussianBlur(cv2.resize(small, size, interpolation=cv2.INTER_AREA), (3, 3), 0)
    return cv2.copyTo(cv2.resize(coarse, (width, height)), mask, picture.copy())


def _fill(mask: Image, quad: Quad, value: int) -> None:
    cv2.fillConvexPoly(mask, quad.round().astype(np.int32), (value,))


def fitted(picture: Image, longest_side: int) -> Image:
    scale = min(longest_side / max(picture.shape[:2]), 1)
    # Averaging areas takes several times as long, and is needed only where pixels are skipped.
    method = cv2.INTER_LINEAR if scale >= 0.5 else cv2.INTER_AREA
    return scaled(picture, scale, method)
