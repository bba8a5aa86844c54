"""Cuts a card, or its index corner, out of a picture and sets it upright for a reader."""

from dataclasses import dataclass

import cv2
import numpy as np

from cardref.vision.quads import card_to_picture
from cardref.vision.types import Floats, Image, Quad


@dataclass(frozen=True)
class View:
    """A window onto a card, in shares of the card's width and height."""

    size: tuple[int, int]
    start: tuple[float, float]
    end: tuple[float, float]

    def cut(self, picture: Image, quad: Quad) -> Image:
        span = np.subtract(self.end, self.start)
        pixels = np.linalg.norm(quad[[1, 3]] - quad[0], axis=1) * span
        # Large cards are cut large and then averaged down, or fine print would alias.
        excess = int(np.clip(max(pixels / self.size) + 0.6, 1, 6))
        size = self.size[0] * excess, self.size[1] * excess
        step = span / size
        x, y = self.start + step / 2
        window = np.array([[step[0], 0, x], [0, step[1], y], [0, 0, 1]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        crop = cv2.warpPerspective(picture, card_to_picture(quad) @ window, size, flags=flags)
        return cv2.resize(crop, self.size, interpolation=cv2.INTER_AREA)


WHOLE_CARD = View((72, 104), (-0.1, -0.08), (1.1, 1.08))
INDEX = View((32, 48), (-0.07, -0.05), (0.33, 0.37))


def as_input(pictures: list[Image]) -> Floats:
    """A batch for any of the networks, each picture scaled by its brightest part."""
    batch = np.stack(pictures).astype(np.float32)
    sample = batch[:, ::4, ::4].reshape(len(batch), -1)
    brightest = np.maximum(np.percentile(sample, 98, axis=1), 40).astype(np.float32)
    batch *= (2 / brightest)[:, None, None, None]
    batch -= 1
    return batch.transpose(0, 3, 1, 2)
