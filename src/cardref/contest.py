"""Follows the table in each layout that it may have, until play shows which is right."""

from collections.abc import Sequence
from math import exp, inf

from cardref.calibration.advice import Advice
from cardref.calibration.look import Look
from cardref.umpire.notices import Report
from cardref.umpire.umpire import Umpire

BEATEN = 1e-5
"""The probability below which a layout is given up."""
TOO_LONG = 60.0
"""Seconds after which play has nothing more to tell."""


class Contest:
    def __init__(self, umpires: Sequence[Umpire]) -> None:
        self.leader = umpires[0]
        self._unheard: dict[Umpire, list[Report]] = {umpire: [] for umpire in umpires}
        self._heard_until = -inf
        self._rank()

    def update(self, opened: Sequence[Look], now: float, blind_at: float) -> list[Report]:
        """The leader's reports. A new leader adds those that came after the old one's last."""
        for umpire, unheard in self._unheard.items():
            unheard.extend(umpire.update(opened, now, blind_at))
        leader = self.leader
        self._rank()
        reports, self._unheard[self.leader] = self._unheard[self.leader], []
        if self.leader is not leader:
            reports = [r for r in reports if isinstance(r, Advice) or r.t > self._heard_until + 0.5]
        times = (report.t for report in reports if not isinstance(report, Advice))
        self._heard_until = max(self._heard_until, *times, -inf)
        return reports

    def _rank(self) -> None:
        scores = {each: each.layout.score + each.belief.evidence for each in self._unheard}
        best = max(scores, key=scores.__getitem__)
        if scores[best] > scores[self.leader] + 1:  # a tie keeps its leader
            self.leader = best
        weights = {umpire: exp(score - scores[best]) for umpire, score in scores.items()}
        for umpire, weight in weights.items():
            alike = sum(each for other, each in weights.items() if _agree(umpire, other))
            # A few cards can look like a deal by chance, until play makes sense of them.
            by_chance = exp(-umpire.layout.score - 2 * umpire.credit)
            umpire.standing = alike / sum(weights.values()) / (1 + by_chance)
            is_idle = _agree(umpire, best) and best.now - best.began_at > TOO_LONG
            if umpire is not self.leader and (weight < BEATEN or is_idle):
                del self._unheard[umpire]


def _agree(umpire: Umpire, other: Umpire) -> bool:
    """Whether they have the same game, with the same players."""
    return (umpire.layout.game, umpire.layout.seats) == (other.layout.game, other.layout.seats)
