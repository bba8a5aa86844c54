"""How often the real eye errs, by the visibility that a card is in."""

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


class Visibility(IntEnum):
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


def visibilities(view: View) -> Floats:
    """The `Visibility` of each card."""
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
    cards: Mapping[Visibility, CardErrors]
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
    Visibility.FLYING: CardErrors(
        0.279, 0.18, 0.69, 0.683, 0.721, 0.29, 0.004, 0.119, 0.086, 0.34, 0.68
    ),
    Visibility.MOVING: CardErrors(
        0.45, 0.29, 0.53, 0.542, 0.468, 0.19, 0, 0.073, 0.095, 0.39, 0.65
    ),
    Visibility.HANDLED: CardErrors(
        0.554, 0.07, 0.63, 0.379, 0.454, 0.17, 0, 0.023, 0.052, 0.42, 0.8
    ),
    Visibility.SLIVER: CardErrors(
        0.316, 0.96, 0.24, 0.807, 0.582, 0.21, 0.002, 0.133, 0.105, 0.3, 0.33
    ),
    Visibility.COVERED: CardErrors(
        0.633, 0.32, 0.11, 0.283, 0.512, 0.11, 0, 0.008, 0.097, 0.36, 0.56
    ),
    Visibility.TOUCHED: CardErrors(
        0.718, 0.05, 0.71, 0.319, 0.487, 0.11, 0, 0.022, 0.06, 0.49, 0.84
    ),
    Visibility.BOX: CardErrors(0.095, 0.65, 0.03, 0.058, 0, 0, 0, 0.224, 0.099, 0.29, 0.23),
    Visibility.LAPPED: CardErrors(
        0.818, 0.17, 0.12, 0.145, 0.112, 0.07, 0, 0.006, 0.08, 0.42, 0.73
    ),
    Visibility.FAR: CardErrors(0.936, 0.01, 0.1, 0.078, 0.313, 0.1, 0, 0, 0.024, 0.4, 0.98),
    Visibility.CLEAR: CardErrors(0.972, 0.02, 0.04, 0.051, 0.03, 0.16, 0, 0.003, 0.026, 0.6, 1.05),
}
MEASURED = EyeErrors(
    _CARDS,
    arms={"hand": (0.88, 0.75), "forearm": (0.84, 0.65)},
    hands=(0.92, 0.97),
    grip_error=0.2,
    forearm_error=0.2,
    arm_cover=0.63,
    phantoms=0.29,
    phantom_backs=0.54,
    least_misread=2 / 3046,
)
"""By `python -m benchmarks.eye_errors --seed 700000 --plays 330`, on 10,973 frames."""
