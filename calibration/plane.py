"""The table's plane, from the fact that all cards are rectangles of one size."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cardref.vision import quads
from cardref.vision.quads import CARD_MM
from cardref.vision.types import Floats, Millimetres, Pixels, Quad

FLAT = 0.25
"""The share by which a side of a card on the table may seem too long or too short."""
FEWEST_TO_SIFT, MOST_SIFTED = 3, 3
_SPANS = np.linalg.norm((quads.UNIT_SQUARE[:, None] - quads.UNIT_SQUARE) * CARD_MM, axis=-1)
"""From each corner of a card to each other."""
_NUDGE = 1e-6


@dataclass(frozen=True, eq=False)
class Plane:
    """Maps the picture to the table, in millimetres, without mirroring it."""

    matrix: Floats

    @classmethod
    def fit(cls, cards: Quad) -> "Plane":
        """From a stack of outlines, less any that prove to be held up, or to be no card.

        The cards' mean long side becomes the y axis.
        """
        fewest = max(FEWEST_TO_SIFT, len(cards) - MOST_SIFTED)
        while len(cards) > fewest and _misshapen(_roughly_flat(cards)).max() > FLAT:
            # An outlier bends the fit towards itself, so it is known by the fit without it.
            rests = [np.delete(cards, number, axis=0) for number in range(len(cards))]
            cards = min(rests, key=lambda rest: _misshapen(_roughly_flat(rest)).sum())
        plane = _with_slope(cards, _slope_by_shape(cards))
        long_sides = quads.sides(plane.to_table(cards))[:, 1] @ np.array([1, 1j])
        return plane.turned(float(np.pi / 2 - np.angle((long_sides**2).sum()) / 2))

    def holds(self, card: Quad) -> bool:
        """Whether an outline in the picture is that of a card lying on this plane."""
        return bool(_misshapen(self.to_table(card)) < FLAT)

    def to_table(self, points: Pixels) -> Millimetres:
        return quads.transform(self.matrix, points)

    def to_picture(self, points: Millimetres) -> Pixels:
        return quads.transform(self._inverse, points)

    @cached_property
    def _inverse(self) -> Floats:
        return np.linalg.inv(self.matrix)

    def turned(self, radians: float) -> "Plane":
        sin, cos = np.sin(radians), np.cos(radians)
        return self.then(np.array([[cos, -sin], [sin, cos]]))

    def then(self, affine: Floats) -> "Plane":
        """This plane, followed by a 2x2 or 2x3 map of the table."""
        step = np.eye(3)
        step[:2, : affine.shape[1]] = affine
        return Plane(step @ self.matrix)


def _misshapen(cards: Millimetres) -> Floats:
    lengths = np.linalg.norm(quads.sides(cards), axis=-1)
    return np.asarray(np.abs(np.log(lengths / CARD_MM + 1e-9)).max(axis=-1))


def _roughly_flat(cards: Quad) -> Millimetres:
    return _with_slope(cards, _slope_by_size(cards)).to_table(cards)


def _with_slope(cards: Quad, slope: Floats) -> Plane:
    """`slope` is the share by which things grow for each pixel in x and y."""
    origin = cards.mean(axis=(0, 1))
    flat = Plane(np.array([[1, 0, -origin[0]], [0, 1, -origin[1]], [*slope, 1 - slope @ origin]]))
    # Averaged over both sides of every card, a true view has no favoured direction.
    sides = (quads.sides(flat.to_table(cards)) / CARD_MM[:, None]).reshape(-1, 2)
    return flat.then(np.linalg.inv(np.linalg.cholesky(sides.T @ sides / len(cards))))


def _slope_by_size(cards: Quad) -> Floats:
    """Under perspective, the cube root of a card's area is linear in its position."""
    centres, sizes = cards.mean(axis=1), np.cbrt(quads.area(cards))
    offsets, growth = centres - centres.mean(axis=0), sizes / sizes.mean() - 1
    damping = 0.05 * sizes.mean() ** 3 * np.eye(2)  # one row of cards says nothing about depth
    return np.linalg.solve(offsets.T @ offsets + damping, offsets.T @ growth)


def _slope_by_shape(cards: Quad) -> Floats:
    """A few cards' sizes tell too little, so Gauss-Newton steps make each a true rectangle."""

    def errors(slope: Floats) -> Floats:
        flat = _with_slope(cards, slope).to_table(cards)
        spans = np.linalg.norm(flat[:, :, None] - flat[:, None], axis=-1)
        return np.asarray(spans - _SPANS).ravel()

    slope = _slope_by_size(cards)
    for _ in range(3):
        now = errors(slope)
        rates = np.column_stack([errors(slope + step) - now for step in _NUDGE * np.eye(2)])
        slope = slope - _NUDGE * np.linalg.lstsq(rates, now, rcond=None)[0]
    return slope
