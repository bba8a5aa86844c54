"""Marks sightings on a picture, or hides them."""

from collections.abc import Collection, Iterable
from functools import lru_cache
from math import ceil
from typing import NamedTuple

import cv2
import numpy as np

from cardref.referee.cards import JOKER, Card, Suit, index_of
from cardref.vision import quads
from cardref.vision.crops import scaled
from cardref.vision.sighting import Sighting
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
RIM = 1.08
"""A card is enlarged by this much to take in the error of its corners."""
CELLS, MEDIAN_CELLS = 16, 11
"""Along a card that is blurred, and along the patch of it that is reduced to one colour."""
SMALLEST_CARD, UNSEEN_CARD = 0.08, 0.15
"""In widths of the picture: the least length that a card is taken to have, and with none seen."""


class Mark(NamedTuple):
    """A card as it is drawn. It has no name if it lies face down."""

    quad: Quad
    card: Card | None
    is_outlined: bool = True

    @classmethod
    def of(cls, seen: Sighting, *, is_outlined: bool = True) -> "Mark":
        return cls(seen.quad, seen.reading.named if seen.reading else None, is_outlined)


def marked(picture: Image, marks: Iterable[Mark], stressed: Collection[Card] = ()) -> Image:
    """With each card outlined clear of its index, and each face named by its rank and suit."""
    drawn = picture.copy()
    weight = max(1, max(picture.shape[:2]) // 800)
    labels = []
    for quad, card, _ in marks:
        colour = FACE_DOWN if not card else SURE if card.rank and card.suit else UNSURE
        colour = STRESSED if card in stressed else colour
        corners = quads.enlarged(quad, RIM).round().astype(np.int32)
        thickness = weight * (3 if card in stressed else 1)
        cv2.polylines(drawn, [corners], True, colour, thickness, cv2.LINE_AA)
        if card:
            labels.append((card, corners[corners.sum(axis=1).argmin()], colour))
    for card, (x, y), colour in labels:  # last, so that no outline crosses one
        plate = _plate(
            _rank_of(card), card, colour, max(round(max(picture.shape[:2]) / 48), SMALLEST_PLATE)
        )
        under = drawn[max(y - len(plate), 0) :, max(x, 0) :][: len(plate), : plate.shape[1]]
        under[:] = plate[: len(under), : under.shape[1]]
    return drawn


def _rank_of(card: Card) -> str:
    return "?" if not card.rank else "Joker" if card == JOKER else index_of(card.rank)


@lru_cache(maxsize=256)
def _plate(rank: str, card: Card, colour: tuple[int, int, int], height: int) -> Image:
    """A card's name on white, in a rim of this colour. It is drawn large, and shrunk."""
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


def without_print(
    picture: Image, card_length: float | None, clear: list[Quad], covered: list[Quad]
) -> Image:
    """With every card made blank, found or not, but for the `clear` ones where not `covered`.

    A median keeps the outlines of hands and piles, and takes away all that is as small as print.
    """
    height, width = picture.shape[:2]
    side = max(height, width)
    scale = CELLS / (max(card_length, SMALLEST_CARD * side) if card_length else UNSEEN_CARD * side)
    size = ceil(scale * width), ceil(scale * height)
    small = cv2.resize(picture, (3 * size[0], 3 * size[1]))  # a whole ratio is averaged quickly
    small = cv2.medianBlur(cv2.resize(small, size, interpolation=cv2.INTER_AREA), MEDIAN_CELLS)
    blank = cv2.resize(cv2.GaussianBlur(small, (3, 3), 0), (width, height))
    mask = np.zeros((height, width), np.uint8)
    for shown, cards in ((1, clear), (0, covered)):
        for quad in cards:
            _fill(mask, quads.enlarged(quad, RIM), shown)
    return cv2.copyTo(picture, mask, blank)


def _fill(mask: Image, quad: Quad, value: int) -> None:
    cv2.fillConvexPoly(mask, quad.round().astype(np.int32), (value,))


def fitted(picture: Image, longest_side: int) -> Image:
    scale = min(longest_side / max(picture.shape[:2]), 1)
    # Averaging areas takes several times as long, and is needed only where pixels are skipped.
    method = cv2.INTER_LINEAR if scale >= 0.5 else cv2.INTER_AREA
    return scaled(picture, scale, method)


def jpeg_of(picture: Image, quality: int) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
