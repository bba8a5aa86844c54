"""Follows the table when the camera moves."""

from collections.abc import Iterable

import cv2
import numpy as np

from cardref.vision import quads
from cardref.vision.sighting import Reading, Sighting
from cardref.vision.types import Floats, Quad

FEWEST_LANDMARKS = 3
MOVED_MM = 4
AGREEMENT_MM = 10


def camera_shift(known: Iterable[tuple[Reading, Quad]], sightings: list[Sighting]) -> Floats | None:
    """If most cards have moved as one, the affine map that takes them back to where they lay."""
    known = list(known)
    if len(known) < 2 or _mostly_in_place(known, sightings):
        return None
    faces = [(seen.reading, seen.quad) for seen in sightings if seen.reading and not seen.buried]
    now, before = [], []
    for reading, spot in known:
        matches = [quad for other, quad in faces if reading.same_card(other) > 0.5]
        if len(matches) == 1:
            now.append(quads.aligned(matches[0], spot))
            before.append(spot)
    if len(now) < min(FEWEST_LANDMARKS, len(known)):
        return None
    moved = np.linalg.norm(np.mean(now, axis=1) - np.mean(before, axis=1), axis=1) > MOVED_MM
    if moved.mean() < 0.7:
        return None
    shift, agreeing = cv2.estimateAffine2D(
        np.concatenate(now), np.concatenate(before), ransacReprojThreshold=AGREEMENT_MM
    )
    return np.asarray(shift) if shift is not None and agreeing.mean() > 0.7 else None


def _mostly_in_place(known: list[tuple[Reading, Quad]], sightings: list[Sighting]) -> bool:
    """A quick test, which spares most frames the matching."""
    spots = np.array([spot for _, spot in known]).mean(axis=1)
    centres = np.array([seen.centre for seen in sightings]).reshape(-1, 1, 2)
    gaps = np.linalg.norm(centres - spots, axis=2).min(axis=0, initial=np.inf)
    return bool((gaps < MOVED_MM).mean() > 0.4)
