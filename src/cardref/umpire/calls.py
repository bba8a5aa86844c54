"""Decides whether the grounds for a call are enough. `python -m training.fitting` calibrates it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum, auto
from importlib.resources import files
from math import log
from typing import NamedTuple

from cardref.referee.events import Rule
from cardref.referee.table import Seat

LEAST_DOUBT = 1e-4
"""A beam has pruned whatever is less likely than this, so it cannot be surer."""


class Call(StrEnum):
    """What is said as a fact, besides a foul."""

    CHALLENGE = auto()
    RACE = auto()
    SPIT = auto()
    END = auto()


class Grounds(NamedTuple):
    """The features of a logistic model of whether blame is deserved."""

    log_odds: float
    """The belief's, of the fault."""
    guesswork: float
    """How much of the last few moves was guessed. The belief's errors come in runs."""
    held: float = 0
    """How far the card falls short of having been seen to lie free."""
    bias: float = 1


class Charge(NamedTuple):
    kind: Rule | Call
    seat: Seat | None
    t: float
    grounds: Grounds


@dataclass
class Calibration:
    weights: Mapping[str, float]
    thresholds: Mapping[str, float]
    """For each kind of blame, the least score at which it is spoken."""
    frequencies: Mapping[str, float]
    """For each kind of call, the share that was right, in games that nothing was fitted on."""

    def score(self, grounds: Grounds) -> float:
        return sum(self.weights[name] * value for name, value in grounds._asdict().items())

    def warrants(self, charge: Charge) -> bool:
        return self.score(charge.grounds) >= self.thresholds[charge.kind]


CALLS = Calibration(**json.loads((files("cardref.models") / "calls.json").read_bytes()))


def log_odds(probability: float) -> float:
    return log((probability + LEAST_DOUBT) / (1 - probability + LEAST_DOUBT))
