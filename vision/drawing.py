"""Marks sightings on a picture."""

import cv2
import numpy as np

from cardref.vision.sighting import Sighting
from cardref.vision.types import Image

SURE, UNSURE, FACE_DOWN = (90, 200, 40), (0, 170, 255), (200, 200, 200)


def marked(picture: Image, sightings: list[Sighting]) -> Image:
    drawn = picture.copy()
    weight = max(1, round(max(picture.shape[:2]) / 640))
    for sighting in sightings:
        name = str(sighting.reading.card()) if sighting.reading else ""
        colour = FACE_DOWN if not name else UNSURE if "?" in name else SURE
        corners = sighting.quad.round().astype(np.int32)
        cv2.polylines(
            drawn, [corners], isClosed=True, color=colour, thickness=weight, lineType=cv2.LINE_AA
        )
        if name:
            x, y = np.maximum(corners[corners.sum(axis=1).argmin()], (0, 12 * weight))
            label(drawn, name, (int(x), int(y)), colour, weight * 0.35)
    return drawn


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
