"""Who flips onto which centre pile, as the hands show it over a round."""

from collections import defaultdict
from math import exp, log

from cardref.referee import Place, Role, Seat
from cardref.referee.racing import CENTRES
from cardref.tracking.moves import Moves
from cardref.tracking.state import State, Step
from cardref.tracking.track import CardTrack

ONE_FLIP, HABIT = 3.0, 4.5
"""The most log-odds that one earlier flip gives, and all of them: a player may change piles."""
FLIPPING_SECONDS = 2.0
"""Between a hand's being on the spit cards and its flip."""


class Flippers:
    """Every log-odds here is for the first seat."""

    def __init__(self, moves: Moves, favourite: Seat | None) -> None:
        """`favourite` is likelier to have the only spit cards, if one player has."""
        self._moves, self._seats = moves, moves.layout.seats
        self._favour = {self._seats[0]: ONE_FLIP, self._seats[1]: -ONE_FLIP, None: 0}[favourite]
        self._leads: defaultdict[Place, float] = defaultdict(float)

    def who(self, flip: Step, state: State) -> tuple[Seat, float]:
        """Who made a flip, and the probability of it."""
        habit = sum(self._leads[at] * (1 if at == flip.target else -1) for at in CENTRES)
        return self._decide(_within(habit, HABIT) + self._lead(flip, state))

    def note(self, flip: Step, state: State) -> None:
        self._leads[flip.target] += _within(self._lead(flip, state), ONE_FLIP)

    def lone_flipper(self) -> tuple[Seat, float]:
        """Who has the spit cards in a round with one centre pile."""
        return self._decide(sum(self._leads.values()) + self._favour)

    def _lead(self, flip: Step, state: State) -> float:
        stocks = [pile.track for pile in state.standing(Role.STOCK).values()]
        stocks += [track.previous for track in stocks if track.previous]
        handled = [e for e in stocks if e.is_repeat and flip.t - e.first_seen < FLIPPING_SECONDS]
        by_the_stocks = sum(_within(self._odds(each), ONE_FLIP) for each in handled)
        # They tell nothing more where the hand that laid the card was seen.
        unseen = 1 - self._moves.touches.at(flip.track).seen
        return self._odds(flip.track) + unseen * by_the_stocks

    def _odds(self, track: CardTrack) -> float:
        makers = self._moves.makers(track)
        return log(makers[self._seats[0]] / makers[self._seats[1]])

    def _decide(self, lead: float) -> tuple[Seat, float]:
        return self._seats[lead < 0], 1 / (1 + exp(-abs(lead)))


def _within(log_odds: float, most: float) -> float:
    return min(max(log_odds, -most), most)
