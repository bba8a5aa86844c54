"""Finds a deal of Spite and Malice: a pay-off pile for each player, around a stock."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from cardref.calibration.advice import Advice
from cardref.calibration.layout import Layout, seated
from cardref.calibration.plane import Plane
from cardref.calibration.stock import LEAST_SCORE, STOCK, STOCK_DEPTH, is_large_enough
from cardref.referee.table import Place, Role
from cardref.vision import quads
from cardref.vision.sighting import Sighting
from cardref.vision.types import Floats, Quad

PLAYERS = range(2, 7)
LEAST_DEPTH_MM, MOST_DEPTH_MM = 62, 520
BEHIND_ROW = 1.6
"""In shares of the way to a player's row: beyond this, a pile is a hand that was laid down."""
ALIGNED = np.cos(np.radians(35))


def find_spite_and_malice(tops: list[Sighting], *, mirrored: bool) -> Layout | Advice | None:
    tops = [top for top in tops if not top.under_hand and top.score > LEAST_SCORE]
    faces = [top.quad for top in tops if top.reading]
    if len(faces) not in PLAYERS:
        return None
    plane = Plane.fit(np.array(faces))  # a thick stock's outline may take in its side
    payoffs = plane.to_table(np.array(faces))
    backs = (plane.to_table(top.quad) for top in tops if not top.reading)
    piles = [back for back in backs if is_large_enough(back)]
    if len(piles) > len(faces) + 1:  # besides the stock, each player's hand may lie face down
        return None
    if not (found := _rows(payoffs)):
        return None
    middle, rows = found
    seats = seated(plane, middle, rows, mirrored=mirrored)
    spots = {
        Place(Role.PAYOFF, 0, seat): payoff
        for seat, row in seats.items()
        for payoff, its_row in zip(payoffs, rows, strict=True)
        if its_row is row
    }
    layout = Layout("spite-and-malice", plane, middle, seats, spots, len(faces), full_deal=False)
    return _with_stock(layout, piles)


def _with_stock(layout: Layout, piles: list[Quad]) -> Layout | Advice | None:
    """The face-down pile nearest the middle is the stock, and the others must be hands."""
    rows = [(*layout.nearest_row(pile.mean(axis=0)), pile) for pile in piles]
    within_rows = sorted((row for row in rows if row[1] < BEHIND_ROW), key=lambda row: row[1])
    if not within_rows:
        return layout
    (_, depth, stock), *others = within_rows
    if depth > STOCK_DEPTH:
        return None
    if any(abs(_axes(pile) @ _unit(layout.rows[seat])) < ALIGNED for seat, _, pile in others):
        return Advice.FACE_DOWN  # it points at somebody else, whose pay-off pile it must be
    return replace(
        layout, spots={**layout.spots, STOCK: stock}, piles=layout.piles + 1, full_deal=True
    )


def _rows(payoffs: Quad) -> tuple[Floats, list[Floats]] | None:
    """The middle, and the way from it to each row. A pay-off pile points at its player."""
    centres, axes = payoffs.mean(axis=1), _axes(payoffs)
    mean = centres.mean(axis=0)
    offsets = centres - mean
    if len(payoffs) == 2 and abs(axes[0] @ axes[1]) > ALIGNED:
        axis = _unit(axes[0] + axes[1] * np.sign(axes[0] @ axes[1]))
        lies_sideways = abs(offsets[0] @ axis) < LEAST_DEPTH_MM
        axes = np.array([axis[::-1] * (1, -1) if lies_sideways else axis] * 2)
    outward = axes * np.sign((offsets * axes).sum(axis=1))[:, None]
    if any(first @ second > ALIGNED for first, second in combinations(outward, 2)):
        return None
    # The point from which every row is equally far, or as nearly as can be.
    terms = np.column_stack([outward, np.ones(len(outward))])
    depths = (offsets * outward).sum(axis=1)
    shift = np.linalg.solve(terms.T @ terms + np.diag([0.02, 0.02, 0]), terms.T @ depths)[:2]
    depths -= outward @ shift
    if not LEAST_DEPTH_MM < depths.min() <= depths.max() < MOST_DEPTH_MM:
        return None
    return mean + shift, list(outward * depths[:, None])


def _axes(cards: Quad) -> Floats:
    return _unit(quads.sides(cards)[..., 1, :])


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))
