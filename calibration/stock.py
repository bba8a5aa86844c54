"""Which face-down pile can be the stock that all the players draw from."""

import numpy as np

from cardref.calibration.layout import Layout
from cardref.referee.table import Place, Role
from cardref.vision import quads
from cardref.vision.quads import CARD_MM
from cardref.vision.sighting import Sighting
from cardref.vision.types import Quad

STOCK = Place(Role.STOCK)
LEAST_SCORE, LEAST_SIZE = 0.25, 0.8
STOCK_DEPTH = 0.65
"""The share of the way to a player's row within which it lies."""


def could_be_stock(layout: Layout, back: Sighting) -> bool:
    """`back` has its corners on the table."""
    is_plain = back.score > LEAST_SCORE and is_large_enough(back.quad)
    return is_plain and layout.nearest_row(back.centre)[1] <= STOCK_DEPTH


def is_large_enough(back: Quad) -> bool:
    """A check of a tablecloth, or the side of a stock, can pass for the back of a card."""
    return bool((np.linalg.norm(quads.sides(back), axis=1) > LEAST_SIZE * CARD_MM).all())
