"""What weighs for and against blame, besides the belief's own odds.

A beam cannot doubt what it has pruned, so these tell the moments at which it is often wrong.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum, auto
from importlib.resources import files
from math import log, log1p, sqrt
from typing import NamedTuple, Self

from cardref.referee.events import Event, Mismatch, Rule
from cardref.referee.table import Seat
from cardref.tracking.state import Step

LEAST_DOUBT = 1e-4
"""A beam has pruned whatever is less likely than this, so it cannot be surer."""
MEMORY_SECONDS = 15.0
"""For which a guess or a mismatch casts doubt on what follows."""
USUAL_SECONDS, MOST_SECONDS = 1.0, 2.0
"""Within which most fouls are plain, and the most that any delay counts for."""


class Grounds(NamedTuple):
    """The features of a logistic model of whether blame is deserved."""

    log_odds: float
    """The belief's, of the fault."""
    guesswork: float
    """How much of the last few moves was guessed. The belief's errors come in runs."""
    mismatches: float
    """How often the table has lately proved to differ from the record."""
    held: float = 0
    """How far the card falls short of having been seen to lie free."""
    doubtful: float = 0
    """How hard it was to read, or the card beneath."""
    unwatched: float = 0
    """The seconds for which its pile was hidden before it showed."""
    lateness: float = 0
    """The seconds by which the belief was slow to make up its mind."""
    bias: float = 1

    @classmethod
    def of(cls, probability: float, guesswork: float, events: Iterable[Event], now: float) -> Self:
        odds = (probability + LEAST_DOUBT) / (1 - probability + LEAST_DOUBT)
        mismatches = sum(isinstance(e, Mismatch) and now - e.t < MEMORY_SECONDS for e in events)
        return cls(log(odds), log1p(guesswork), log1p(mismatches))

    def against(self, step: Step, now: float) -> "Grounds":
        """With those that concern one move."""
        doubts = [1 - each.rank_probability for each in (step.track.reading, step.onto) if each]
        return self._replace(
            held=max(step.track.may_be_gripped, 1 - step.track.let_go),
            doubtful=sqrt(max([0, *doubts])),
            unwatched=min(step.track.first_seen - step.earliest, MOST_SECONDS) if step.onto else 0,
            lateness=min(max(now - step.t - USUAL_SECONDS, 0), MOST_SECONDS),
        )


class Assertion(StrEnum):
    """What is said as a fact, besides a foul."""

    CHALLENGE = auto()
    RACE = auto()
    SPIT = auto()
    END = auto()


class Charge(NamedTuple):
    kind: Rule | Assertion
    seat: Seat | None
    t: float
    grounds: Grounds


@dataclass
class CallModel:
    weights: Mapping[str, float]
    thresholds: Mapping[str, float]
    """For each kind of blame, the least score at which it is spoken."""
    frequencies: Mapping[str, float]
    """For each kind of call, the share that was right, in games that nothing was fitted on."""

    def score(self, grounds: Grounds) -> float:
        return sum(self.weights[name] * value for name, value in grounds._asdict().items())

    def warrants(self, charge: Charge) -> bool:
        return self.score(charge.grounds) >= self.thresholds[charge.kind]


CALLS = CallModel(**json.loads((files("cardref.models") / "calls.json").read_bytes()))
