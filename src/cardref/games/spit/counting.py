"""Counts each player's cards after a round, and keeps track of how far out that may be."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import inf

from cardref.events import Measure, SinglePile, Standing
from cardref.games.umpire import Umpire
from cardref.referee import Place, Seat
from cardref.referee.actions import Count
from cardref.referee.events import RoundOver
from cardref.referee.racing import CENTRES
from cardref.referee.spit import Spit
from cardref.tracking.state import State

MOST_UNACCOUNTED = 1
"""The cards of a whole game that may have gone astray, for a count to be given still."""


@dataclass(frozen=True)
class Census:
    """Where a round's cards are."""

    centres: Mapping[Place, int]
    layouts: Mapping[Seat, int]
    stocks: Mapping[Seat, int]
    flips: Mapping[Seat, int]

    @classmethod
    def of(cls, game: Spit, state: State) -> "Census":
        """The centre is by the belief, which mends what it has told the referee too soon."""
        cards, seats = game.cards, game.seats
        return cls(
            {centre: top.height if (top := state.top(centre)) else 0 for centre in CENTRES},
            {seat: cards.in_layout(seat) for seat in seats},
            {seat: cards.in_stock(seat) for seat in seats},
            {seat: cards.flips[seat] for seat in seats},
        )

    @property
    def dealt(self) -> int:
        """The cards that the layouts began with. It stays the same, unless one is missed."""
        return sum([*self.centres.values(), *self.layouts.values()]) - sum(self.flips.values())

    def spit_cards(self, seat: Seat) -> int:
        """Both flip together while they can, whoever seemed to make each flip."""
        total, own = sum(self.flips.values()), self.stocks[seat] + self.flips[seat]
        others = sum(self.stocks.values()) + total - own
        share = min(max(self.flips[seat], total // 2), total - total // 2)
        return max(own - max(share, total - others), 0)


def short_layout(game: Spit, seat: Seat, held: int, t: float) -> list[Count]:
    """Five piles may hold fewer cards than a full layout, which only the count can tell."""
    cards, other = game.cards, game.opponent(seat)
    covered = game.table.face_down[cards.covered[seat]]
    if cards.refilled or (surplus := min(cards.in_layout(seat) - held, covered)) <= 0:
        return []
    return [
        Count(t, covered - surplus, cards.covered[seat], sure=False),
        Count(t, cards.in_stock(other) + surplus, cards.stock[other], sure=False),
    ]


class Counting:
    def __init__(self, umpire: Umpire, game: Spit) -> None:
        self._umpire, self._game = umpire, game
        self.census: Census | None = None
        """As the round last lay, before any pile was taken."""
        self.went_out: Seat | None = None
        self._dealt, self._earlier = 0, inf
        """The cards in the layouts at the deal, and those that were unaccounted for by then."""

    def shorten_layouts(self, t: float, held: Mapping[Seat, int]) -> None:
        unaccounted = self._umpire.sheet.unaccounted
        for seat in held if unaccounted <= MOST_UNACCOUNTED else ():
            for count in short_layout(self._game, seat, held[seat] + int(unaccounted), t):
                self._umpire.apply(count)

    def begin(self, state: State) -> None:
        """The count is lost, unless this round is counted in its turn."""
        self._dealt = Census.of(self._game, state).dealt
        self._earlier, self._umpire.sheet.unaccounted = self._umpire.sheet.unaccounted, inf

    def take_census(self) -> None:
        self.census = Census.of(self._game, self._umpire.belief.best)
        self._earlier = inf if self._umpire.has_been_blind else self._earlier

    def announce(
        self, end: RoundOver, census: Census, chooser: Seat, chosen: Place, doubt: int
    ) -> None:
        """`doubt` is the cards by which the pile that was chosen may differ from this one."""
        umpire, game = self._umpire, self._game
        cards, sheet, other = game.cards, umpire.sheet, game.opponent(chooser)
        if owed := tuple((s, n) for s in game.seats if (n := cards.penalty_of(s))):
            umpire.say_once(Standing(end.t, Measure.PENALTY_CARDS, owed))
        if cards.has_lost_count or cards.joined:
            return
        overlooked = census.layouts[chooser] if chooser is self.went_out else 0
        astray = max(abs(census.dealt - overlooked - self._dealt), overlooked)
        sheet.unaccounted = self._earlier + astray + doubt
        held = census.spit_cards(chooser) + census.centres[chosen] + census.layouts[chooser]
        held += cards.penalty_of(chooser) - cards.penalty_of(other) - overlooked
        self._record_the_count(end.t, chooser, held)
        if sheet.unaccounted > MOST_UNACCOUNTED:
            return
        gathered = game.gathered()
        counts = tuple((seat, gathered.in_stock(seat)) for seat in game.seats)
        umpire.say_once(Standing(end.t, Measure.CARDS, counts))
        for seat, count in counts:
            if count + sheet.unaccounted <= cards.full_layout:
                umpire.say_once(SinglePile(end.t, seat))

    def _record_the_count(self, t: float, seat: Seat, held: int) -> None:
        """What one player gains, the other loses."""
        game, unaccounted = self._game, self._umpire.sheet.unaccounted
        gain = held - game.gathered().in_stock(seat)
        slack = unaccounted if unaccounted <= MOST_UNACCOUNTED else None
        if gain or slack is not None:
            gainer = seat if gain >= 0 else game.opponent(seat)
            cards = game.cards.in_stock(gainer) + abs(gain)
            self._umpire.apply(Count(t, cards, game.cards.stock[gainer], slack, sure=False))
