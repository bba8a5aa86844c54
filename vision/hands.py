"""Finds the hands in a shrunken picture: where each one grips, and where its arm goes."""

import cv2
import numpy as np

from cardref.models import network, outputs
from cardref.models.outputs import CELL
from cardref.vision.crops import as_input
from cardref.vision.detector import shrink, sigmoid
from cardref.vision.sighting import HandSighting
from cardref.vision.suppression import suppressed
from cardref.vision.types import Floats, Image

CARD_LENGTH = 25
"""In the pixels of the picture that it is given. A hand must show with some of its arm."""
LEAST_SIDE = 256
LEAST_SCORE = 0.06
LEAST_SUPPORT = 1.5
"""The cells' worth of hand that must agree on it."""
SAME_HAND, LEAST_SPAN = 0.5, 30
"""Votes are for one hand within this share of its span, taken to be at least so many pixels."""
SAME_WAY = 0.5
"""In radians, roughly."""
PLAINLY_HAND, DRAWN_IN = 3.5, np.linspace(0, 0.7, 8)
"""In log-odds, and as shares of the way to the middle."""
MOST_HANDS = 14


def find_hands(small: Image, scale: float, card_length: float, level: int) -> list[HandSighting]:
    """From a picture at `scale`. `card_length` is in the full picture's pixels."""
    further = float(np.clip(CARD_LENGTH / (card_length * scale), LEAST_SIDE / max(small.shape), 1))
    (grid,) = network.run("hands", as_input([shrink(small, further)], level))
    return hands_in(grid, scale * further)


def hands_in(grid: Floats, scale: float) -> list[HandSighting]:
    """The hands that the grid's cells vote for, in the full picture's pixels."""
    rows, columns = np.nonzero(grid[outputs.ON_A_HAND] > -1)
    answers = grid[:, rows, columns].T
    centres = (columns + 0.5 + 1j * (rows + 0.5)) * CELL - (0.5 + 0.5j)
    grips, wrists, forearms = (
        answers[:, part] @ [1, 1j] for part in (outputs.GRIP, outputs.WRIST, outputs.FOREARM)
    )
    grips, wrists = (centres + each * outputs.CORNER_UNIT for each in (grips, wrists))
    on_a_hand = sigmoid(answers[:, outputs.ON_A_HAND])
    scores = on_a_hand * sigmoid(answers[:, outputs.GRIP_FIT])
    found: list[HandSighting] = []
    while len(scores) and len(found) < MOST_HANDS and scores[best := scores.argmax()] > LEAST_SCORE:
        reach = SAME_HAND * max(abs(grips[best] - wrists[best]), LEAST_SPAN)
        gaps = (np.abs(grips - grips[best]) + np.abs(wrists - wrists[best])) / 2
        agree = (gaps < reach) & (scores > 0)
        weights = scores[agree] ** 2 / (scores[agree] ** 2).sum()
        grip, wrist, forearm = (
            complex(weights @ each[agree]) for each in (grips, wrists, forearms)
        )
        if on_a_hand[agree].sum() >= LEAST_SUPPORT:
            grip = _onto_the_hand(grid, grip, complex(weights @ centres[agree]))
            grip, wrist = ((at + 0.5 + 0.5j) / scale - (0.5 + 0.5j) for at in (grip, wrist))
            found.append(HandSighting(grip, wrist, forearm, float(scores[best])))
        scores[agree] = 0
    return suppressed(found, _is_part_of)


def _onto_the_hand(grid: Floats, grip: complex, middle: complex) -> complex:
    """The first point from a grip to its hand's middle where the hand shows. Cards hide fingers."""
    way = grip + (middle - grip) * DRAWN_IN
    cells = ((way + 0.5 + 0.5j) / CELL - 0.5 - 0.5j).astype(np.complex64).view("2f4")[None]
    on_a_hand = grid[outputs.ON_A_HAND]
    shown = cv2.remap(on_a_hand, cells, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    return complex(way[np.argmax(shown >= min(PLAINLY_HAND, shown.max()))])


def _is_part_of(hand: HandSighting, better: HandSighting) -> bool:
    """The heel of a large hand, and its forearm, can pass for a second hand behind the first."""
    span = better.wrist - better.grip
    at = (hand.grip - better.grip) / (span or 1)
    is_in_line = -0.8 < at.real < 1.6 and abs(at.imag) < 0.28
    return is_in_line and abs(hand.forearm - better.forearm) < SAME_WAY
