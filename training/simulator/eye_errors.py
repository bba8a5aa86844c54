"""How often the real eye errs, by the plight that a card is in."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum, auto

import numpy as np

from cardref.vision.types import Floats
from training.simulator.sightlines import View

BLURRED = 250
"""Millimetres a second at which a card or a hand is a blur."""
ARM_PARTS = {"hand": [0, 1, 2, 3, 6, 7, 8, 9], "forearm": [3, 4, 5, 6]}
"""Which points of an arm's outline go round each part."""


class Plight(IntEnum):
    """The first of these that is true of a card."""

    HIDDEN = 0
    """Next to nothing of it shows."""
    FLYING = auto()
    MOVING = auto()
    HANDLED = auto()
    """A third of it or more is under an arm."""
    SLIVER = auto()
    """Less than a third of it shows."""
    COVERED = auto()
    """Less than two thirds of it show."""
    TOUCHED = auto()
    """Some of it is under an arm."""
    BOX = auto()
    LAPPED = auto()
    """An edge of it is under a card, or out of the picture."""
    FAR = auto()
    """It is under 40 pixels across."""
    CLEAR = auto()


def plights(view: View) -> Floats:
    """The `Plight` of each card."""
    tests = [
        (view.visible < 0.1) | (view.thickness < 8),
        view.speeds > BLURRED,
        view.speeds > 0,
        view.under_hand > 0.33,
        view.visible < 0.33,
        view.visible < 0.66,
        view.under_hand > 0,
        np.arange(len(view.cards)) == view.box,
        view.visible < 0.95,
        view.thickness < 40,
        view.visible > 0,
    ]
    return np.asarray(np.argmax(tests, axis=0))


@dataclass(frozen=True)
class CardErrors:
    """Each is a share of frames: the first of all frames, and the rest of those with a sighting."""

    sighted: float
    under_card: float
    under_hand: float
    doubted: float
    """Of a pip card's sightings, those that leave its rank in doubt."""
    court_doubted: float
    misread: float
    """Of the doubtful sightings, those whose likeliest rank is wrong."""
    surely_misread: float
    """Of the sightings beyond doubt, those whose rank is wrong."""
    wrong_suit: float
    jitter: float
    """The median error of a corner, in shares of the card."""
    score: float
    visible: float
    """The means of what the sightings report."""


@dataclass(frozen=True)
class EyeErrors:
    cards: Mapping[Plight, CardErrors]
    arms: Mapping[str, tuple[float, float]]
    """The share of frames in which each part is on the hand map: when slow, and when blurred."""
    arm_cover: float
    """The map's mean over a part that is on it."""
    phantoms: float
    """Sightings in a frame that are of no card."""
    phantom_backs: float
    """The share of those that seem to lie face down."""
    least_misread: float = 0
    """A floor for `surely_misread`. Renders are too clean to show it: it is from real photos."""


_CARDS = {
    Plight.FLYING: CardErrors(0.534, 0.17, 0.64, 0.446, 0.628, 0.17, 0, 0.096, 0.041, 0.5, 0.81),
    Plight.MOVING: CardErrors(0.791, 0.18, 0.58, 0.118, 0.139, 0.17, 0, 0.017, 0.032, 0.59, 0.89),
    Plight.HANDLED: CardErrors(0.628, 0.09, 0.9, 0.119, 0.06, 0.15, 0, 0.022, 0.03, 0.58, 0.71),
    Plight.SLIVER: CardErrors(0.174, 0.99, 0.06, 0.686, 0.483, 0.06, 0, 0.218, 0.071, 0.36, 0.25),
    Plight.COVERED: CardErrors(0.877, 0.91, 0.1, 0.082, 0.092, 0.15, 0, 0.007, 0.031, 0.54, 0.63),
    Plight.TOUCHED: CardErrors(0.956, 0.07, 0.37, 0.006, 0.003, 0.06, 0, 0, 0.021, 0.64, 0.95),
    Plight.BOX: CardErrors(1, 0, 0, 0, 0, 0, 0, 0, 0.046, 0.66, 1.03),
    Plight.LAPPED: CardErrors(0.986, 0.68, 0.06, 0.015, 0.106, 0.11, 0, 0.003, 0.013, 0.6, 0.8),
    Plight.FAR: CardErrors(1, 0, 0, 0, 0, 0, 0, 0, 0.006, 0.62, 1.12),
    Plight.CLEAR: CardErrors(1, 0.01, 0, 0.001, 0, 0, 0, 0.001, 0.007, 0.71, 1.04),
}
MEASURED = EyeErrors(
    _CARDS,
    arms={"hand": (0.55, 0.7), "forearm": (0.97, 0.77)},
    arm_cover=0.64,
    phantoms=0.15,
    phantom_backs=0.75,
    least_misread=2 / 3046,
)
"""By `python -m benchmarks.eye_errors`, on 4,106 frames."""
