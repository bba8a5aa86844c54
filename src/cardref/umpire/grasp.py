"""How well an umpire is following its table, by the steps that it has lately had to tell."""

from math import exp

from cardref.referee.table import Role
from cardref.tracking import parameters
from cardref.tracking.state import Kind
from cardref.umpire.findings import LIKELY, Finding

FIRM_CREDIT, MOST_CREDIT = 4, 6
MEMORY_SECONDS = 15.0
"""In which a guess loses most of its weight."""


class Grasp:
    """The belief cannot doubt what it has pruned, but its errors come in runs, among guesses."""

    def __init__(self, now: float) -> None:
        self.credit = 0
        """Rises with each move that makes sense in this layout, and falls with each unknown."""
        self._guesses, self._guessed_at = 0.0, now

    @property
    def is_firm(self) -> bool:
        return self.credit >= FIRM_CREDIT

    @property
    def is_lost(self) -> bool:
        return self.credit <= -FIRM_CREDIT

    def note(self, finding: Finding, now: float) -> None:
        step = finding.step
        if step.kind is Kind.UNKNOWN:
            self.credit = max(self.credit - 2, -MOST_CREDIT)
        elif step.is_fair_move:
            self.credit = min(self.credit + 1, MOST_CREDIT)
        self._guesses, self._guessed_at = self._recent_guesses(now) + _guesswork(finding), now

    def probability(self, now: float) -> float:
        """That the table is understood. Each guess may have been built on each other one."""
        return 1 / (1 + parameters.ASTRAY * self._recent_guesses(now) ** 2)

    def _recent_guesses(self, now: float) -> float:
        return self._guesses * exp((self._guessed_at - now) / MEMORY_SECONDS)


def _guesswork(finding: Finding) -> float:
    """How much of a step was guessed, from 0 to 1."""
    step = finding.step
    if step.kind is Kind.UNKNOWN:
        return 1
    doubt = 1 - finding.understood if finding.understood < LIKELY else 0
    return doubt if step.is_seen or step.target.role is Role.HAND else max(doubt, 0.5)
