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
    hands: tuple[float, float]
    """The share of frames in which a hand in the picture is found: when slow, and when blurred."""
    grip_error: float
    """The median, in shares of the way from the grip to the wrist."""
    forearm_error: float
    """The median, in radians."""
    arm_cover: float
    """The map's mean over a part that is on it."""
    phantoms: float
    """Sightings in a frame that are of no card."""
    phantom_backs: float
    """The share of those that seem to lie face down."""
    least_misread: float = 0
    """A floor for `surely_misread`. Renders are too clean to show it: it is from real photos."""


_CARDS = {
    Plight.FLYING: CardErrors(0.341, 0.19, 0.55, 0.416, 0.593, 0.19, 0, 0.088, 0.044, 0.46, 0.79),
    Plight.MOVING: CardErrors(0.674, 0.2, 0.48, 0.229, 0.231, 0.17, 0, 0.024, 0.039, 0.52, 0.85),
    Plight.HANDLED: CardErrors(0.649, 0.11, 0.79, 0.227, 0.118, 0.1, 0, 0.02, 0.042, 0.48, 0.68),
    Plight.SLIVER: CardErrors(0.37, 0.99, 0.03, 0.8, 0.554, 0.14, 0.0009, 0.149, 0.071, 0.38, 0.29),
    Plight.COVERED: CardErrors(0.633, 0.96, 0.05, 0.459, 0.401, 0.03, 0, 0.033, 0.054, 0.47, 0.48),
    Plight.TOUCHED: CardErrors(0.902, 0.07, 0.28, 0.05, 0.05, 0.09, 0, 0.003, 0.024, 0.57, 0.91),
    Plight.BOX: CardErrors(0.991, 0, 0, 0.028, 0, 0, 0, 0, 0.021, 0.66, 1),
    Plight.LAPPED: CardErrors(0.918, 0.57, 0.06, 0.061, 0.074, 0.07, 0, 0.002, 0.02, 0.51, 0.76),
    Plight.FAR: CardErrors(0.894, 0.03, 0.01, 0.024, 0.076, 0.03, 0, 0.002, 0.016, 0.38, 0.95),
    Plight.CLEAR: CardErrors(0.992, 0.02, 0, 0.02, 0.015, 0.01, 0, 0.001, 0.009, 0.67, 1.03),
}
MEASURED = EyeErrors(
    _CARDS,
    arms={"hand": (0.54, 0.64), "forearm": (0.98, 0.77)},
    hands=(0.95, 0.9),
    grip_error=0.15,
    forearm_error=0.15,
    arm_cover=0.64,
    phantoms=0.17,
    phantom_backs=0.60,
    least_misread=2 / 3046,
)
"""By `python -m benchmarks.eye_errors`, on 14,370 frames."""
