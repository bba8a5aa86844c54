"""Who flips onto which centre pile, as the arms and the flights of a round's flips show it."""

from collections import defaultdict
from collections.abc import Iterable
from math import exp, log

from cardref.calibration.look import Look
from cardref.referee.spit_cards import CENTRES
from cardref.referee.table import Place, Seat
from cardref.tracking.moves import Moves

ONE_FLIP, HABIT = 3.0, 4.5
"""The most log-odds that one earlier flip gives, and all of them: a player may change piles."""


class Flippers:
    def __init__(self, moves: Moves, favourite: Seat | None) -> None:
        """`favourite` is likelier to have the only spit cards, if one player has."""
        self._moves, self._favourite = moves, favourite
        self._seats = moves.layout.seats
        self._leads: defaultdict[Place, float] = defaultdict(float)
        """The log-odds that a pile is the first seat's."""

    def note(self, centre: Place, looks: Iterable[Look]) -> tuple[Seat, float]:
        """Who made a flip, and the probability of it. `looks` are at it and at the spit cards."""
        first, second = self._seats
        lead = sum(log(each[first] / each[second]) for each in map(self._moves.makers, looks))
        seat, probability = self._decide(self._habit(centre) + lead)
        self._leads[centre] += min(max(lead, -ONE_FLIP), ONE_FLIP)
        return seat, probability

    def lone_flipper(self) -> tuple[Seat, float]:
        """Who has the spit cards in a round with one centre pile."""
        prior = (
            0
            if not self._favourite
            else ONE_FLIP * (1 if self._favourite is self._seats[0] else -1)
        )
        return self._decide(sum(self._leads.values()) + prior)

    def _habit(self, centre: Place) -> float:
        lead = sum(self._leads[at] * (1 if at == centre else -1) for at in CENTRES)
        return min(max(lead, -HABIT), HABIT)

    def _decide(self, lead: float) -> tuple[Seat, float]:
        return self._seats[lead < 0], 1 / (1 + exp(-abs(lead)))
