"""Geometry of a card's four corners."""

from collections.abc import Iterable
from math import hypot
from typing import Any

import cv2
import numpy as np

from cardref.vision.types import Floats, Indices, Mask, Quad

CARD_MM = np.array([61.0, 88.0])
"""Between a bridge card and a poker card."""
UNIT_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
_BOTH_WAYS_UP = np.array([[0, 1, 2, 3], [2, 3, 0, 1]])
_SIDES = UNIT_SQUARE.T - 0.5


def card_to_picture(quad: Quad) -> Floats:
    return cv2.getPerspectiveTransform(UNIT_SQUARE, quad.astype(np.float32))


def transform(matrix: Floats, points: Floats) -> Floats:
    """Points of any leading shape through a homography."""
    moved = cv2.perspectiveTransform(points.reshape(-1, 1, 2).astype(np.float64), matrix)
    return moved.reshape(points.shape)


def stack(quads: Iterable[Quad]) -> Quad:
    """As one array, though there be none."""
    corners: Floats = np.array(list(quads)).reshape(-1, 4, 2)
    return corners


def half_turned(quads: Quad) -> Quad:
    return quads[..., [2, 3, 0, 1], :]


def enlarged(quad: Quad, factor: float) -> Quad:
    centre = quad.sum(axis=0) / 4
    return np.asarray(centre + factor * (quad - centre))


def turned(quad: Quad, degrees: float) -> Quad:
    """The same card, turned about its middle as it lies on the table."""
    steps = _complex((UNIT_SQUARE - 0.5) * CARD_MM) * np.exp(1j * np.radians(degrees))
    return transform(
        card_to_picture(quad), np.column_stack([steps.real, steps.imag]) / CARD_MM + 0.5
    )


def sides(quads: Floats) -> Floats:
    """The vectors across a card and along it, in the picture or on the table."""
    return np.asarray(_SIDES @ quads)


def area(quads: Quad) -> Floats:
    """Negative if the corners run anticlockwise."""
    (a, c), (b, d) = sides(quads).T
    return np.asarray(a * d - b * c)


def length(quad: Quad) -> float:
    """Of the side that is longer in the picture."""
    return max(hypot(*side) for side in sides(quad).tolist())


def thickness(quad: Quad) -> float:
    """Across the card's narrowest direction in the picture."""
    return float(area(quad)) / length(quad)


def distance(quad: Quad, other: Quad) -> float:
    """How far the other's corners lie from this card's, either way up, in shares of this card."""
    mine, theirs = _complex(quad).tolist(), _complex(other).tolist()
    straight, crossed = _to_card(*mine)
    a, b, c, d, e, f, g, h = (straight * at + crossed * at.conjugate() for at in mine + theirs)
    upright = abs(a - e) + abs(b - f) + abs(c - g) + abs(d - h)
    return float(min(upright, abs(a - g) + abs(b - h) + abs(c - e) + abs(d - f))) / 4


def distances(quads: Quad, others: Quad) -> Floats:
    """`distance`, for stacks of cards whose leading shapes broadcast."""
    mine = _complex(quads)
    straight, crossed = (part[..., None, None] for part in _to_card(*np.moveaxis(mine, -1, 0)))
    gaps = _complex(others)[..., None, :] - mine[..., _BOTH_WAYS_UP]
    return np.asarray(np.abs(straight * gaps + crossed * gaps.conj()).sum(axis=-1).min(axis=-1) / 4)


def near(quad: Quad, others: Quad, limit: float, among: Mask) -> tuple[Indices, Quad]:
    """Which of the others are within this `distance` of a card, and those, turned its way up."""
    mine, theirs = _complex(quad), _complex(others)
    reach = 4 * limit * length(quad)
    close = np.flatnonzero(among & (np.abs((theirs - mine).sum(axis=1)) < reach))
    straight, crossed = _to_card(*mine.tolist())
    gaps = theirs[close, None] - mine[_BOTH_WAYS_UP]
    totals = np.abs(straight * gaps + crossed * gaps.conj()).sum(axis=-1)
    is_near = totals.min(axis=1) < 4 * limit
    found = close[is_near]
    return found, others[found[:, None], _BOTH_WAYS_UP[totals[is_near].argmin(axis=1)]]


def _complex(points: Floats) -> Floats:
    return np.ascontiguousarray(points, np.float64).view(np.complex128)[..., 0]


def _to_card(first: Any, second: Any, third: Any, fourth: Any) -> tuple[Any, Any]:
    """p and q, such that p z + q z* measures a step z in shares of the card."""
    across, along = (second + third - first - fourth) / 2, (third + fourth - first - second) / 2
    scale = 2 * (across.conjugate() * along).imag + 1e-9
    return (1j * across.conjugate() - along.conjugate()) / scale, (along - 1j * across) / scale


def aligned(quads: Quad, reference: Quad) -> Quad:
    """Each turned half round, if that brings its corners closer to the reference's."""
    agrees = (sides(quads) * sides(reference)).sum(axis=(-2, -1)) > 0
    return np.where(agrees[..., None, None], quads, half_turned(quads))


def overlap(quad: Quad, other: Quad) -> float:
    """The share of the smaller one that they have in common."""
    shared, _ = cv2.intersectConvexConvex(quad.astype(np.float32), other.astype(np.float32))
    return shared / float(min(area(quad), area(other))) if shared > 0 else 0.0


def is_convex(quads: Quad) -> Mask:
    edges = quads[..., [1, 2, 3, 0], :] - quads
    following = edges[..., [1, 2, 3, 0], :]
    turns = edges[..., 0] * following[..., 1] - edges[..., 1] * following[..., 0]
    return np.asarray(turns.min(axis=-1) > 0.3 * np.abs(turns).max(axis=-1))
