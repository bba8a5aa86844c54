"""What is wrong with the camera's view, whichever game it is, and where in the picture."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cardref.events import Advice
from cardref.vision import quads
from cardref.vision.sighting import BLACK, Scene
from cardref.vision.types import Quad, in_pixels

DARK = 0.12
STAND_BY_SECONDS = 1.5
LEAST_THICKNESS = 16
"""Pixels across a card, below which it cannot be read."""
GLARE_SHARE = 0.012
"""Of the picture: about one card."""
EDGE = 0.5
"""The odds of a card, in a cell at the picture's edge, at which it is cut off."""
BAND = 0.08
"""The share of the picture that is marked along an edge."""


@dataclass(frozen=True)
class Fault:
    advice: Advice
    regions: Sequence[Quad] = ()
    """Where it is, in the picture."""


def fault_in(scene: Scene, cards: Sequence[Quad]) -> Fault | None:
    """The worst fault in the view of these cards."""
    has_faces = any(seen.rank for seen in scene.sightings)
    is_fixed = scene.unchanged_for >= STAND_BY_SECONDS and not scene.has_moved
    if is_fixed and scene.brightness > BLACK and not has_faces:  # as an idle virtual camera shows
        return Fault(Advice.STAND_BY)
    if not cards:
        return Fault(Advice.TOO_DARK if scene.brightness < DARK else Advice.NO_CARDS)
    if np.percentile([quads.thickness(card) for card in cards], 20) < LEAST_THICKNESS:
        small = [card for card in cards if quads.thickness(card) < LEAST_THICKNESS]
        return Fault(Advice.TOO_SMALL, small)
    return _cut_off(scene, cards) or _glare(scene)


def _cut_off(scene: Scene, cards: Sequence[Quad]) -> Fault | None:
    x, y = np.concatenate(cards).T
    width, height = scene.size
    rows, columns = (max(int(side / scene.cards.cell), 1) for side in (height, width))
    # A card that is mostly outside is not named, but its cells still show at the edge.
    cells = scene.cards.shares[:rows, :columns] > EDGE
    near, far = y.max() > height or cells[-1].sum() > 2, y.min() < 0 or cells[0].sum() > 2
    aside = x.min() < 0 or x.max() > width or cells[:, [0, -1]].sum() > 2
    if not (near or far or aside):
        return None
    edges = [
        (near, (0, 1 - BAND, 1, 1)),
        (far, (0, 0, 1, BAND)),
        (aside and (x.min() < 0 or cells[:, 0].any()), (0, 0, BAND, 1)),
        (aside and (x.max() > width or cells[:, -1].any()), (1 - BAND, 0, 1, 1)),
    ]
    regions = [_box(*band) * scene.size for is_cut, band in edges if is_cut]
    if aside or (near and far):
        return Fault(Advice.CUT_OFF, regions)
    return Fault(Advice.TILT_DOWN if near else Advice.TILT_UP, regions)


def _glare(scene: Scene) -> Fault | None:
    burnt = (scene.glare.shares > 0.5) & (scene.cards.shares < 0.3)
    if burnt.mean() < GLARE_SHARE:
        return None
    y, x = np.nonzero(burnt)
    third = int(3 * x.mean() / burnt.shape[1])
    advice = (Advice.GLARE_LEFT, Advice.GLARE_MIDDLE, Advice.GLARE_RIGHT)[third]
    box = _box(*map(float, (x.min(), y.min(), x.max() + 1, y.max() + 1)))
    return Fault(advice, [box * scene.glare.cell])


def _box(left: float, top: float, right: float, bottom: float) -> Quad:
    return in_pixels([(left, top), (right, top), (right, bottom), (left, bottom)])
