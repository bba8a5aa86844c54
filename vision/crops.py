"""Cuts a card, or its index corner, out of a picture and sets it upright for a reader."""

from dataclasses import dataclass
from math import hypot

import cv2
import numpy as np

from cardref.models.outputs import WHITE
from cardref.vision.quads import card_to_picture, sides
from cardref.vision.types import Image, Quad


@dataclass(frozen=True)
class View:
    """A window onto a card, in shares of the card's width and height."""

    size: tuple[int, int]
    start: tuple[float, float]
    end: tuple[float, float]

    def cut(self, picture: Image, quad: Quad, *, mirrored: bool = False) -> Image:
        (left, top), (right, bottom), (width, height) = self.start, self.end, self.size
        across, along = (hypot(*side) for side in sides(quad).tolist())
        # Large cards are cut large and then averaged down, or fine print would alias.
        pixels = max(across * (right - left) / width, along * (bottom - top) / height)
        excess = min(max(int(pixels + 0.6), 1), 6)
        size = width * excess, height * excess
        x, y = (right - left) / size[0], (bottom - top) / size[1]
        window = np.array([[x, 0, left + x / 2], [0, y, top + y / 2], [0, 0, 1]])
        matrix = card_to_picture(quad[[1, 0, 3, 2]] if mirrored else quad) @ window
        crop = cv2.warpPerspective(
            picture, matrix, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        )
        return cv2.resize(crop, self.size, interpolation=cv2.INTER_AREA) if excess > 1 else crop


WHOLE_CARD = View((72, 104), (-0.1, -0.08), (1.1, 1.08))
INDEX = View((32, 48), (-0.07, -0.05), (0.33, 0.37))
COLOUR_NOISE, DARKEST = 4, 40
"""Levels of grey: the colour that compression leaves, and the dimmest white that is made up for."""


def scaled(picture: Image, scale: float, method: int = cv2.INTER_AREA) -> Image:
    """However thin it is, each side keeps a pixel."""
    height, width = picture.shape[:2]
    across, down = max(scale, 1 / width), max(scale, 1 / height)
    return cv2.resize(picture, None, fx=across, fy=down, interpolation=method)


def brightest(picture: Image, step: int = 4) -> int:
    """The level that only a fiftieth of the picture passes."""
    sample = picture[::step, ::step].ravel()
    return int(np.searchsorted(np.bincount(sample).cumsum(), 0.98 * len(sample)))


def is_grey(picture: Image) -> bool:
    """Whether it has no more colour than compression leaves in a black-and-white picture."""
    step = max(1, min(picture.shape[:2]) // 64)
    blue, green, red = cv2.split(np.ascontiguousarray(picture[::step, ::step]))
    return max(cv2.norm(green, other, cv2.NORM_INF) for other in (blue, red)) <= COLOUR_NOISE


def gain_for(level: int) -> float:
    """What brings a picture whose brightest part has this level to the networks' white."""
    return WHITE / max(level, DARKEST)


def as_input(pictures: list[Image], level: int | None = None) -> Image:
    """A batch for any of the networks, each picture scaled by its brightest part or by `level`."""
    batch = np.empty((len(pictures), *pictures[0].shape[:2], 4), np.uint8)
    for pixels, picture in zip(batch, pictures, strict=True):
        cv2.cvtColor(picture, cv2.COLOR_BGR2BGRA, pixels)
        cv2.convertScaleAbs(pixels, pixels, gain_for(level or brightest(picture)))
    return batch
