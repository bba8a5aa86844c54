"""Who has won a round of Spit, by being the first with no layout."""

from functools import partial
from math import inf
from typing import NamedTuple

from cardref.events import Advice
from cardref.games.racing import ON_ITS_WAY
from cardref.games.spit.lulls import SPIT_WAIT
from cardref.games.spit.rows import Rows
from cardref.games.spit.slaps import Slaps
from cardref.games.umpire import PUT_BACK_WAIT, Umpire
from cardref.referee import Seat
from cardref.referee.actions import Out
from cardref.referee.racing import RACE_SECONDS
from cardref.tracking.decisions import LIKELY
from cardref.tracking.grounds import CALLS, Assertion
from cardref.tracking.state import AIR_SECONDS, Step

RACE_WAIT = 1.4
"""Seconds more, while the last card may prove to have lost a race."""


class LastCard(NamedTuple):
    t: float
    earliest: float
    latest: float
    """When its pile was last seen without it, and when it was first seen there."""


class Finish:
    def __init__(self, umpire: Umpire, rows: Rows, slaps: Slaps) -> None:
        self._umpire, self._rows, self._slaps, self._game = umpire, rows, slaps, rows.game
        self._last_plays: dict[Seat, LastCard] = {}
        self._emptied: set[Seat] = set()
        """Whose row has been bare since their last play."""

    def note_play(self, seat: Seat, step: Step) -> None:
        self._last_plays[seat] = LastCard(step.t, step.earliest, step.track.first_seen)

    def out(self) -> Out | None:
        """The round's end, if it is due."""
        last = {seat: card for seat in self._game.seats if (card := self._last_card(seat))}
        for seat in sorted(last, key=last.__getitem__):
            if self._may_be_undone(seat, last[seat].t):
                return None
            if self._probability(seat, last[seat].t) > LIKELY:
                winner = self._slaps.first_taker() if self._is_dead_heat(last) else seat
                if not winner:
                    self._umpire.say_once(Advice.DEAD_HEAT)
                    return None
                self._last_plays = {}
                t = round(last[winner].t, 2)
                return Out(t, winner, probability=CALLS.frequencies[Assertion.END])
        return None

    def _may_be_undone(self, seat: Seat, t: float) -> bool:
        """By a step that is still untold. That of a player who has cards left holds it up less."""
        umpire, rival = self._umpire, self._game.opponent(seat)
        is_due = umpire.now - t > ON_ITS_WAY + RACE_WAIT
        has_lost = is_due and not self._rows.is_bare(umpire.belief.best, rival)
        return any(step.seat is not rival or not has_lost for step in umpire.decisions.untold)

    def _last_card(self, seat: Seat) -> LastCard | None:
        """When a row that is bare lost its last card to the centre, seen there or not."""
        umpire, best = self._umpire, self._umpire.belief.best
        if seat not in self._last_plays or not self._rows.is_bare(best, seat):
            self._emptied.discard(seat)
            return None
        card = self._last_plays[seat]
        for flight in best.air:
            if flight.seat is seat and flight.since > card.t:
                if flight.unseen_for(umpire.now) < AIR_SECONDS:
                    return None
                card = LastCard(flight.since + AIR_SECONDS / 2, card.t, umpire.now)
        if umpire.now - card.t < PUT_BACK_WAIT * (1 + self._game.cards.refilled):
            self._emptied.add(seat)  # piles that were swept up later did not leave by a play
        is_swept_up = card.t > self._slaps.first_gone_at
        return card if seat in self._emptied and not is_swept_up else None

    def _probability(self, seat: Seat, t: float) -> float:
        """That a player is out. A card that was lost from sight has landed, if the piles go."""
        umpire = self._umpire
        if self._slaps.are_all_gone and not self._game.last_card_is_illegal(seat):
            return umpire.belief.probability(partial(self._rows.is_bare, seat=seat))
        if t > self._last_plays[seat].t or self._may_come_back(seat, t):
            return 0
        return umpire.belief.probability(partial(self._rows.is_out, seat=seat, now=umpire.now))

    def _is_dead_heat(self, last: dict[Seat, LastCard]) -> bool:
        """Whether both went out fairly, and neither was seen to before the other."""
        game, are_both_out = self._game, len(last) == len(self._game.seats)
        if not are_both_out or game.disputed or any(map(game.last_card_is_illegal, last)):
            return False
        first, second = sorted(last.values())
        return second.earliest < first.latest and second.t - first.t < RACE_SECONDS

    def _may_come_back(self, seat: Seat, t: float) -> bool:
        """Whether a row that was emptied at `t` may yet have a card in it again."""
        umpire, game = self._umpire, self._game
        if game.last_card_is_illegal(seat) or (game.disputed and game.disputed.seat is seat):
            return not self._slaps.is_under_way() and umpire.waits_for_last_card(seat, t)
        rivals_card = self._last_plays.get(game.opponent(seat), LastCard(-inf, -inf, -inf))
        has_more = game.cards_left(seat) > 0
        if has_more and rivals_card.t > t + ON_ITS_WAY:  # play goes on, so a pile was overlooked
            return True
        in_the_air = any(flight.seat for flight in umpire.belief.best.air)
        is_raced = game.disputed or in_the_air or abs(t - rivals_card.t) <= RACE_SECONDS
        is_in_doubt = has_more or is_raced or umpire.still_for < SPIT_WAIT / 2
        wait = PUT_BACK_WAIT if has_more and game.cards.refilled else ON_ITS_WAY
        return umpire.now - t < wait + RACE_WAIT * bool(is_in_doubt)
