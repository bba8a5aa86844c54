"""Finds the corners of cards, roughly, in a shrunken picture."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import dist

import cv2
import numpy as np

from cardref.models import network, outputs
from cardref.models.outputs import CELL, PADDING
from cardref.vision import quads
from cardref.vision.crops import as_input, scaled
from cardref.vision.sighting import Sighting
from cardref.vision.types import Floats, Image, Indices, Quad

LEAST_SCORE = 0.15
SAME_VOTE = 0.2
"""Corners this close, in shares of a card, are votes for one card."""
MOST_CARDS = 150
CLOSE_LENGTH, CLOSE_SIDE, MOST_CLOSE = 90, 192, 4
"""In a closer look: the pixels along a card and along the picture, and the cards that are kept."""
NO_CARD = -3.3
"""The log-odds, of both a face and a back, below which a cell has no vote."""


@dataclass(frozen=True, eq=False)
class Outline:
    quad: Quad
    score: float
    visible: float
    """The share of its area whose cells voted for it."""
    voters: Indices = field(default_factory=lambda: np.empty(0, int))
    """Those cells, by their numbers in the flattened grid."""
    is_back: bool = False
    """The cell with the best vote took it for one."""
    is_still: bool = False
    """Nothing has changed there since the last frame of a video."""
    last: Sighting | None = None
    """What that frame showed there."""

    @cached_property
    def centre(self) -> list[float]:
        return list((self.quad.sum(axis=0) / 4).tolist())

    @cached_property
    def length(self) -> float:
        return quads.length(self.quad)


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


def outlines(grid: Floats, scale: float, known: Sequence[Outline] = ()) -> list[Outline]:
    """The cards that the grid's cells vote for, best first, in the full picture's pixels.

    Votes for the `known` cards, which are from earlier grids of this size, are left out.
    """
    voters, votes, scores = _votes(grid, scale, [card.voters for card in known])
    if known:
        scores[_are_for(known, votes)] = 0
    found: list[Outline] = []
    while len(scores) and len(found) < MOST_CARDS and scores[best := scores.argmax()] > LEAST_SCORE:
        agree, corners = quads.near(votes[best], votes, SAME_VOTE, among=scores > 0)
        weights = scores[agree] ** 3
        quad = (weights @ corners.reshape(-1, 8)).reshape(4, 2) / weights.sum()
        visible = len(agree) * (CELL / scale) ** 2 / float(quads.area(quad))
        face, back = (grid[side].flat[voters[best]] for side in (outputs.FACE, outputs.BACK))
        found.append(Outline(quad, float(scores[best]), visible, voters[agree], bool(back > face)))
        scores[agree] = 0
    return found


def closer_look(picture: Image, outline: Outline) -> list[Outline]:
    """The cards around an outline, seen larger. On a white heap, each size shows other edges."""
    middle, scale = np.array(outline.centre), CLOSE_LENGTH / outline.length
    side = np.array([CLOSE_SIDE, CLOSE_SIDE])
    origin = middle - side / 2 / scale
    part = cv2.getRectSubPix(picture, (side / scale).round().astype(int).tolist(), outline.centre)
    found = outlines(detect(cv2.resize(part, side.tolist(), interpolation=cv2.INTER_AREA)), scale)
    moved = [Outline(each.quad + origin, each.score, each.visible) for each in found]
    return [each for each in moved if dist(each.centre, middle) < outline.length / 2][:MOST_CLOSE]


def _are_for(known: Sequence[Outline], votes: Quad) -> Indices:
    """The numbers of the votes that are for one of these cards."""
    centres = np.array([complex(*card.centre) for card in known])
    reaches = SAME_VOTE * np.array([card.length for card in known])
    gaps = np.abs(votes.sum(axis=1) @ [0.25, 0.25j] - centres[:, None])
    cards, near = np.nonzero(gaps < reaches[:, None])
    corners = np.array([card.quad for card in known])
    return np.asarray(near[quads.distances(corners[cards], votes[near]) < SAME_VOTE])


def _votes(grid: Floats, scale: float, spent: list[Indices]) -> tuple[Indices, Quad, Floats]:
    """The cells on a card that are not `spent`, the corners that each gives, and their scores."""
    cells = grid.reshape(len(grid), -1)
    on_a_card = np.maximum(cells[outputs.FACE], cells[outputs.BACK]) > NO_CARD
    for voters in spent:
        on_a_card[voters] = False
    voters = np.flatnonzero(on_a_card)
    probabilities = sigmoid(cells[: outputs.FIT.stop, voters])
    scores = np.minimum(
        probabilities[outputs.FACE] + probabilities[outputs.BACK], 1
    ) * probabilities[outputs.FIT].max(axis=0)
    counts = scores > LEAST_SCORE / 2
    voters, scores = voters[counts], scores[counts]
    answers = cells[:, voters].T
    both_sets = answers[:, outputs.CORNERS].reshape(-1, 2, 4, 2)
    offsets = both_sets[np.arange(len(voters)), answers[:, outputs.FIT].argmax(axis=1)]
    centres = (np.column_stack(np.divmod(voters, grid.shape[2])[::-1]) + 0.5) * CELL
    votes = (offsets * outputs.CORNER_UNIT + centres[:, None]) / scale - 0.5
    sound = quads.is_convex(votes)
    return voters[sound], votes[sound], scores[sound]


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))
