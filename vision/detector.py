"""Finds the corners of cards, roughly, in a shrunken picture."""

from dataclasses import dataclass

import cv2
import numpy as np

from cardref.models import network, outputs
from cardref.models.outputs import CELL, PADDING
from cardref.vision import quads
from cardref.vision.crops import as_input, scaled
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
        picture, scale = scaled(picture, 0.5), 2 * scale
        if min(picture.shape[:2]) < PADDING:
            break
    small = scaled(picture, scale, cv2.INTER_LINEAR)
    below, beside = (-side % PADDING for side in small.shape[:2])
    return cv2.copyMakeBorder(small, 0, below, 0, beside, cv2.BORDER_REPLICATE)


def detect(small: Image, level: int | None = None) -> Floats:
    """The network's grid of answers, channels first, for a shrunken picture or a part of one."""
    return np.asarray(network.run("detector", as_input([small], level))[0])


def outlines(grid: Floats, scale: float, known: Quad | None = None) -> list[Outline]:
    """The cards that the grid's cells vote for, best first, in the full picture's pixels.

    Votes for the `known` cards are left out.
    """
    votes, scores = _votes(grid, scale)
    centres = (votes.sum(axis=1) / 4) @ [1, 1j]
    if known is not None and len(known):
        reach = SAME_CARD * np.abs((known[:, 0] - known[:, 2]) @ [1, 1j])
        cards, voters = np.nonzero(
            np.abs(centres - (known.mean(axis=1) @ [1, 1j])[:, None]) < reach[:, None]
        )
        scores[voters[quads.distances(known[cards], votes[voters]) < SAME_CARD]] = 0

    found: list[Outline] = []
    while len(scores) and len(found) < MOST_CARDS and scores[best := scores.argmax()] > LEAST_SCORE:
        near = np.flatnonzero(
            (np.abs(centres - centres[best]) < SAME_CARD * quads.length(votes[best])) & (scores > 0)
        )
        agree = near[quads.distances(votes[best], votes[near]) < SAME_CARD]
        weights = scores[agree] ** 3
        quad = (weights @ quads.aligned(votes[agree], votes[best]).reshape(-1, 8)).reshape(
            4, 2
        ) / weights.sum()
        visible = len(agree) * (CELL / scale) ** 2 / float(quads.area(quad))
        found.append(Outline(quad, float(scores[best]), visible))
        scores[agree] = 0
    return found


def _votes(grid: Floats, scale: float) -> tuple[Quad, Floats]:
    """The corners that each cell on a card gives, and how much they count."""
    card_odds = sigmoid(grid[[outputs.FACE, outputs.BACK]]).sum(axis=0).clip(max=1)
    scores = card_odds * sigmoid(grid[outputs.FIT].max(axis=0))
    rows, columns = np.nonzero(scores > LEAST_SCORE / 2)
    cells, scores = grid[:, rows, columns].T, scores[rows, columns]
    both_sets = cells[:, outputs.CORNERS].reshape(-1, 2, 4, 2)
    offsets = both_sets[np.arange(len(cells)), cells[:, outputs.FIT].argmax(axis=1)]
    centres = (np.column_stack([columns, rows]) + 0.5) * CELL
    votes = (offsets * outputs.CORNER_UNIT + centres[:, None]) / scale - 0.5
    sound = quads.is_convex(votes)
    return votes[sound], scores[sound]


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))
