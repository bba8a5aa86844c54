"""Marks sightings on a picture, or hides them."""

from collections.abc import Collection
from math import ceil

import cv2
import numpy as np
import PIL.Image
from PIL import ImageDraw, ImageFont

from cardref.referee.cards import Card
from cardref.vision import quads
from cardref.vision.sighting import CoverMap, Sighting
from cardref.vision.types import Image, Quad

SURE, UNSURE, FACE_DOWN = (90, 200, 40), (0, 170, 255), (200, 200, 200)
STRESSED = (90, 90, 255)
SOME_CARD = 0.15
"""The probability of a card at which a part of the picture is blurred."""
RIM = 1.3
"""A card is enlarged by this much to take in the error of its corners."""
BLUR_CELLS = 3
"""Along a blurred card: too few to count its pips."""


def marked(picture: Image, sightings: list[Sighting], stressed: Collection[Card] = ()) -> Image:
    drawn = picture.copy()
    weight = max(1, round(max(picture.shape[:2]) / 640))
    labels = []
    for sighting in sightings:
        name = str(sighting.reading.card()) if sighting.reading else ""
        colour = FACE_DOWN if not name else UNSURE if "?" in name else SURE
        is_stressed = sighting.reading is not None and sighting.reading.named in stressed
        colour = STRESSED if is_stressed else colour
        corners = sighting.quad.round().astype(np.int32)
        cv2.polylines(
            drawn,
            [corners],
            isClosed=True,
            color=colour,
            thickness=weight * (1 + is_stressed),
            lineType=cv2.LINE_AA,
        )
        if name:
            x, y = np.maximum(corners[corners.sum(axis=1).argmin()], (0, 12 * weight))
            labels.append((name, (int(x), int(y)), colour))
    for name, at, colour in labels:  # last, so that no outline crosses one
        label(drawn, name, at, colour, weight * 0.35)
    return drawn


def blurred(picture: Image, cards: CoverMap, hidden: list[Quad], *, sparing: list[Quad]) -> Image:
    """With the map's `cards` and the `hidden` ones past reading, but for those it is `sparing`."""
    height, width = picture.shape[:2]
    cells: Image = (cards.odds > SOME_CARD).astype(np.uint8)
    for quad in sparing:  # or the map's coarse cells would leave a halo round each
        _fill(cells, quads.enlarged(quad, RIM) / cards.cell - 0.5, 0)
    cells = cv2.dilate(cells, np.ones((3, 3), np.uint8))  # a card's index is at its very edge
    to_picture = cards.cell * np.array([[1, 0, 0.5], [0, 1, 0.5]])
    mask = cv2.warpAffine(cells, to_picture, (width, height), borderMode=cv2.BORDER_REPLICATE)
    for quad in hidden:
        _fill(mask, quads.enlarged(quad, RIM), 1)
    for quad in sparing:
        _fill(mask, quad, 0)
    length = max(map(quads.length, [*hidden, *sparing]), default=width / 4)
    size = ceil(BLUR_CELLS * width / length), ceil(BLUR_CELLS * height / length)
    coarse = cv2.GaussianBlur(cv2.resize(picture, size, interpolation=cv2.INTER_AREA), (3, 3), 0)
    return cv2.copyTo(cv2.resize(coarse, (width, height)), mask, picture.copy())


def _fill(mask: Image, quad: Quad, value: int) -> None:
    cv2.fillConvexPoly(mask, quad.round().astype(np.int32), (value,))


def label(
    picture: Image, text: str, at: tuple[int, int], colour: tuple[int, ...], size: float
) -> None:
    """Dark text on a coloured plate whose lower left corner is `at`."""
    font, weight = cv2.FONT_HERSHEY_SIMPLEX, max(1, round(size * 2))
    (width, height), _ = cv2.getTextSize(text, font, size, weight)
    pad = height // 4
    cv2.rectangle(
        picture, at, (at[0] + width + 2 * pad, at[1] - height - 2 * pad), colour, cv2.FILLED
    )
    cv2.putText(
        picture, text, (at[0] + pad, at[1] - pad), font, size, (20, 20, 20), weight, cv2.LINE_AA
    )


def captioned(picture: Image, words: str) -> Image:
    """With Pillow, since OpenCV's fonts have no accents for names."""
    height, width = picture.shape[:2]
    canvas = PIL.Image.fromarray(picture)
    pen, size = ImageDraw.Draw(canvas), min(width / 22, 1.8 * width / len(words))
    pen.rectangle((0, height - 1.8 * size, width, height), "black")
    pen.text(
        (width / 2, height - 0.9 * size), words, "white", ImageFont.load_default(size), anchor="mm"
    )
    return np.asarray(canvas)


def fitted(picture: Image, longest_side: int) -> Image:
    scale = min(longest_side / max(picture.shape[:2]), 1)
    return cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
