"""Geometry of a card's four corners."""

import cv2
import numpy as np

from cardref.vision.types import Floats, Quad

UNIT_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
_BOTH_WAYS_UP = np.array([[0, 1, 2, 3], [2, 3, 0, 1]])
_SIDES = UNIT_SQUARE.T - 0.5


def card_to_picture(quad: Quad) -> Floats:
    return cv2.getPerspectiveTransform(UNIT_SQUARE, quad.astype(np.float32))


def transform(matrix: Floats, points: Floats) -> Floats:
    """Points of any leading shape through a homography."""
    moved = cv2.perspectiveTransform(points.reshape(-1, 1, 2).astype(np.float64), matrix)
    return moved.reshape(points.shape)


def half_turned(quads: Quad) -> Quad:
    return quads[..., [2, 3, 0, 1], :]


def sides(quads: Quad) -> Floats:
    """The vectors across a card and along it."""
    return np.asarray(_SIDES @ quads)


def area(quads: Quad) -> Floats:
    """Negative if the corners run anticlockwise."""
    return np.asarray(np.linalg.det(sides(quads)))


def length(quad: Quad) -> float:
    """Of the side that is longer in the picture."""
    return float(np.linalg.norm(sides(quad), axis=-1).max())


def thickness(quad: Quad) -> float:
    """Across the card's narrowest direction in the picture."""
    return float(area(quad)) / length(quad)


def distance(quad: Quad, others: Quad) -> Floats:
    """How far the others' corners lie from this card's, either way up, in shares of this card."""
    to_card = np.linalg.inv(sides(quad))
    gaps = (others[..., None, :, :] - quad[_BOTH_WAYS_UP]) @ to_card
    return np.asarray(np.hypot(gaps[..., 0], gaps[..., 1]).sum(axis=-1).min(axis=-1) / 4)


def aligned(quads: Quad, reference: Quad) -> Quad:
    """Each turned half round, if that brings its corners closer to the reference's."""
    agrees = (sides(quads) * sides(reference)).sum(axis=(-2, -1)) > 0
    return np.where(agrees[..., None, None], quads, half_turned(quads))


def overlap(quad: Quad, other: Quad) -> float:
    """The share of the smaller one that they have in common."""
    shared, _ = cv2.intersectConvexConvex(quad.astype(np.float32), other.astype(np.float32))
    return shared / float(min(area(quad), area(other))) if shared > 0 else 0.0


def is_convex(quads: Quad) -> Floats:
    edges = quads[..., [1, 2, 3, 0], :] - quads
    following = edges[..., [1, 2, 3, 0], :]
    turns = edges[..., 0] * following[..., 1] - edges[..., 1] * following[..., 0]
    return np.asarray(turns.min(axis=-1) > 0.3 * np.abs(turns).max(axis=-1))
