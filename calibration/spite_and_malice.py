"""Finds a deal of Spite and Malice: a pay-off pile for each player, around a stock."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from cardref.calibration.advice import Advice
from cardref.calibration.layout import Layout, seated
from cardref.calibration.plane import CARD_MM, Plane
from cardref.referee.spite_and_malice import STOCK
from cardref.referee.table import Place, Role
from cardref.vision import quads
from cardref.vision.sighting import Sighting
from cardref.vision.types import Floats, Quad

PLAYERS = range(2, 7)
LEAST_DEPTH_MM, MOST_DEPTH_MM = 62, 520
LEAST_SCORE, LEAST_SIZE = 0.25, 0.8
STOCK_DEPTH, BEHIND_ROW = 0.65, 1.6
"""In shares of the way to a player's row: the stock lies within one, a pay-off pile the other."""
ALIGNED = np.cos(np.radians(35))


def find_spite_and_malice(tops: list[Sighting], *, mirrored: bool) -> Layout | Advice | None:
    tops = [top for top in tops if not top.under_hand and top.score > LEAST_SCORE]
    faces = [top.quad for top in tops if top.reading]
    if len(faces) not in PLAYERS:
        return None
    plane = Plane.fit(np.array(faces))  # a thick stock's outline may take in its side
    payoffs = plane.to_table(np.array(faces))
    backs = (plane.to_table(top.quad) for top in tops if not top.reading)
    piles = [back for back in backs if _is_large_enough(back)]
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
    for pile in sorted(piles, key=lambda pile: layout.nearest_row(pile.mean(axis=0))[1]):
        seat, depth = layout.nearest_row(pile.mean(axis=0))
        if STOCK not in spots and depth <= STOCK_DEPTH:
            spots[STOCK] = pile
            layout = replace(layout, piles=len(spots), full_deal=True)
        elif depth < BEHIND_ROW and STOCK not in spots:
            return None
        elif depth < BEHIND_ROW and abs(_axes(pile) @ _unit(seats[seat])) < ALIGNED:
            return Advice.FACE_DOWN  # it points at somebody else, whose pay-off pile it must be
    return layout


def _is_large_enough(back: Quad) -> bool:
    """A check of a tablecloth, or the side of a stock, can pass for the back of a card."""
    return bool((np.linalg.norm(quads.sides(back), axis=1) > LEAST_SIZE * CARD_MM).all())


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
