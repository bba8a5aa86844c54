"""What the referee of Spit says when no card moves: "Spit!", a reminder or a missed play."""

from functools import partial
from math import prod

from cardref.events import Advice, Chore, Reminder, Unreadable
from cardref.games.spit.moves import SpitMoves
from cardref.games.spit.rows import Rows
from cardref.games.umpire import PUT_BACK_WAIT, REMINDER_WAIT, Phase, Umpire
from cardref.referee import Role, Seat
from cardref.referee.actions import Alternative, CallSpit, Move, Out, Wait
from cardref.referee.events import Rule
from cardref.referee.racing import CENTRES, TIME_TO_PLAY
from cardref.tracking.decisions import AGREED, LIKELY
from cardref.tracking.grounds import CALLS, Assertion
from cardref.tracking.state import State
from cardref.tracking.weights import WEIGHTS

# Seconds for which no card has moved, before the referee speaks.
SPIT_WAIT = 0.8
UNCERTAIN_WAIT = 1.7
"""Where a flip, a deal or the filling of a space may yet follow."""
WAITS_WHEN_STUCK = 0.1
"""How often players who cannot play wait as long as one who has missed a play."""


class Lulls:
    def __init__(self, umpire: Umpire, moves: SpitMoves, rows: Rows) -> None:
        self._umpire, self._moves, self._rows, self._game = umpire, moves, rows, rows.game
        self.is_called = False
        """The call has been made, and no card has come to the centre since."""
        self._waited: set[Wait] = set()

    def watch(self) -> None:
        umpire, game = self._umpire, self._game
        if any(map(game.must_put_back, game.seats)):
            return
        if umpire.breaks.is_slow_motion and umpire.still_for >= TIME_TO_PLAY:
            umpire.say_once(Advice.SLOW_MOTION)
        for seat in game.seats:
            is_late = umpire.waited_for >= game.time_to_play(seat)
            if is_late and not game.disputed and seat not in umpire.sheet.learners:
                self._call_missed_play(seat)
        if umpire.phase is Phase.OVER:  # that was one foul too many
            return
        if umpire.still_for >= SPIT_WAIT and not self.is_called and not self.is_held_up():
            self._call_stuck()

    def is_held_up(self) -> bool:
        """Whether a player must do something before "Spit!". In time, it says what."""
        umpire = self._umpire
        chores = self.chores(umpire.belief.best)
        for seat, chore in chores.items():
            # A player who has just been told to put a card back is given time for that first.
            putting_back = PUT_BACK_WAIT if self._game.fouls.owed_by(seat) else 0
            if umpire.waited_for >= REMINDER_WAIT + putting_back:
                umpire.say_once(Reminder(umpire.still_since, seat, chore))
        return bool(chores)

    def chores(self, state: State) -> dict[Seat, Chore]:
        umpire = self._umpire
        is_counted = umpire.phase is Phase.PLAYING and not umpire.has_been_blind
        return self._rows.chores(state, umpire.now, in_play=is_counted)

    def call_spit(self) -> None:
        self.is_called, t = True, round(self._umpire.still_since, 2)
        self._umpire.apply(CallSpit(t, probability=CALLS.frequencies[Assertion.SPIT]))

    def has_spit_cards(self) -> bool:
        cards, seats = self._game.cards, self._game.seats
        stocks = self._umpire.belief.best.standing(Role.STOCK).values()
        if any(map(self._umpire.is_in_view, stocks)):
            return True
        return not all(map(cards.layout_is_counted, seats)) or any(map(cards.in_stock, seats))

    def _call_stuck(self) -> None:
        umpire, best = self._umpire, self._umpire.belief.best
        may_be_over = any(self._rows.is_out(best, seat, umpire.now) for seat in self._game.seats)
        if may_be_over or (best_stuck := self._moves.stuck(best)) < 1 - LIKELY:
            return
        stuck = umpire.belief.probability(self._waits_for_the_call)
        # Lesser explanations that linger hold it back only until they would have been told.
        if stuck < (AGREED if umpire.still_for < UNCERTAIN_WAIT else LIKELY) or best_stuck < AGREED:
            if umpire.still_for >= REMINDER_WAIT:
                self._ask_for_a_better_look()
        elif umpire.still_for >= self._wait() and umpire.standing > LIKELY:
            if self.has_spit_cards():
                self.call_spit()
            else:
                umpire.phase = Phase.OVER
                t = round(umpire.still_since, 2)
                umpire.apply(Out(t, None, probability=CALLS.frequencies[Assertion.END]))

    def _waits_for_the_call(self, state: State) -> float:
        return 0 if self.chores(state) or _is_centre_lifted(state) else self._moves.stuck(state)

    def _wait(self) -> float:
        umpire, foul = self._umpire, self._game.disputed
        moves = (each for each in umpire.sheet.record.actions[-4:] if isinstance(each, Move))
        # A player who goes on to fill a space will not take the card back.
        if foul and not any(move.seat is foul.seat and move.t > foul.t for move in moves):
            return PUT_BACK_WAIT
        best = umpire.belief.best
        may_fill = any(self._rows.has_space(best, seat) for seat in self._game.seats)
        may_go_on = may_fill or self._moves.awaited_flip(best, umpire.now)
        return UNCERTAIN_WAIT if may_go_on else SPIT_WAIT

    def _call_missed_play(self, seat: Seat) -> None:
        umpire = self._umpire
        t, seconds = round(umpire.still_since, 2), self._game.time_to_play(seat)
        wait = Wait(t, seat, None if seconds == TIME_TO_PLAY else seconds)
        if wait in self._waited or self._can_play(seat, umpire.belief.best) < 0.5:
            return
        can_play = umpire.belief.probability(partial(self._can_play, seat))
        dawdles = can_play * WEIGHTS.foul
        probability = dawdles / (dawdles + (1 - can_play) * WAITS_WHEN_STUCK)
        if umpire.has_grounds(Rule.MISSED_PLAY, seat, wait.t, probability):
            self._waited.add(wait)
            umpire.accuse(wait, Rule.MISSED_PLAY, probability, Alternative.MISREAD)
        else:
            self._ask_for_a_better_look()

    def _can_play(self, seat: Seat, state: State) -> float:
        """The probability that a player has a play, with it and the whole centre in plain view."""
        in_view = self._umpire.is_in_view
        if _is_centre_lifted(state) or not all(map(in_view, state.standing(Role.CENTRE).values())):
            return 0
        return 1 - prod(
            1 - fit
            for (own, centre), fit in self._moves.plays(state, seat).items()
            if in_view(state.piles[own])
            and self._umpire.are_confirmed([state.top(own), state.top(centre)])
        )

    def _ask_for_a_better_look(self) -> None:
        """At the most doubtful card of those that may fit."""
        best = self._umpire.belief.best
        plays = {p: fit for s in self._game.seats for p, fit in self._moves.plays(best, s).items()}
        places = {at for pair, fit in plays.items() if fit > (1 - AGREED) / 10 for at in pair}
        if tops := {at: top for at in sorted(places, key=str) if (top := best.top(at))}:
            place = min(tops, key=lambda at: round(tops[at].rank_probability, 2))
            glare = self._moves.tracker.glares(best.piles[place].track)
            self._umpire.say_once(Unreadable(self._umpire.still_since, place, glare))


def _is_centre_lifted(state: State) -> bool:
    return any(flight.source in CENTRES and len(flight.cards) > 1 for flight in state.air)
