"""Decides whether the grounds for a call are enough. `python -m training.fitting` calibrates it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum, auto
from importlib.resources import files
from typing import NamedTuple

from cardref.referee.events import Rule
from cardref.referee.table import Seat
from cardref.umpire.grounds import Grounds


class Call(StrEnum):
    """What is said as a fact, besides a foul."""

    CHALLENGE = auto()
    RACE = auto()
    SPIT = auto()
    END = auto()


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
