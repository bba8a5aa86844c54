"""Finds the corners of cards, roughly, in a shrunken picture."""

from dataclasses import dataclass

import cv2
import numpy as np

from cardref.models import network, outputs
from cardref.models.outputs import CELL, PADDING
from cardref.vision import quads
from cardref.vision.crops import as_input
from cardref.vision.types import Floats, Image, Quad

LEAST_SCORE = 0.15
SAME_CARD = 0.2
"""Corners this close, in shares of a card, are votes for one card."""
MOST_CARDS = 150


@dataclass(frozen=True, eq=False)
class Outline:
    quad: Quad
    score: float
    visible: float
    """The share of its area whose cells voted for it."""


def shrink(picture: Image, scale: float) -> Image:
    """The picture at `scale`, padded to a size that the network takes."""
    while scale <= 0.5:  # halving is several times faster than averaging by any other factor
        picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        scale *= 2
        if min(picture.shape[:2]) < PADDING:
            break
    small = cv2.resize(picture, None, fx=scale, fy=scale)
    below, beside = (-side % PADDING for side in small.shape[:2])
    return cv2.copyMakeBorder(small, 0, below, 0, beside, cv2.BORDER_CONSTANT)


def detect(small: Image, window: tuple[slice, slice] = np.s_[:, :]) -> Floats:
    """The network's grid of answers, channels first, for a window of a shrunken picture."""
    return np.asarray(network.run("detector", as_input([small])[..., window[0], window[1]])[0])


def outlines(grid: Floats, scale: float) -> list[Outline]:
    """The cards that the grid's cells vote for, best first, in the full picture's pixels."""
    card_odds = sigmoid(grid[[outputs.FACE, outputs.BACK]]).sum(axis=0).clip(max=1)
    scores = card_odds * sigmoid(grid[outputs.FIT].max(axis=0))
    rows, columns = np.nonzero(scores > LEAST_SCORE / 2)
    cells, scores = grid[:, rows, columns].T, scores[rows, columns]
    both_sets = cells[:, outputs.CORNERS].reshape(-1, 2, 4, 2)
    offsets = both_sets[np.arange(len(cells)), cells[:, outputs.FIT].argmax(axis=1)]
    centres = (np.column_stack([columns, rows]) + 0.5) * CELL
    votes = (offsets * outputs.CORNER_UNIT + centres[:, None]) / scale - 0.5
    sound = quads.is_convex(votes)
    votes, scores = votes[sound], scores[sound]

    found: list[Outline] = []
    while len(scores) and scores.max() > LEAST_SCORE and len(found) < MOST_CARDS:
        best = votes[scores.argmax()]
        agree = quads.distance(best, votes) < SAME_CARD
        quad = np.average(quads.aligned(votes[agree], best), axis=0, weights=scores[agree] ** 3)
        voting_area = agree.sum() * (CELL / scale) ** 2
        if quads.is_convex(quad):
            found.append(Outline(quad, float(scores.max()), voting_area / float(quads.area(quad))))
        votes, scores = votes[~agree], scores[~agree]
    return found


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))
