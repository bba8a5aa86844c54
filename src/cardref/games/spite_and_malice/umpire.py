"""Umpires a game of Spite and Malice."""

from collections.abc import Iterable
from math import inf

from cardref.events import Advice, Chore, Reminder, Unreadable
from cardref.games.spite_and_malice.moves import SpiteAndMaliceMoves
from cardref.games.spite_and_malice.turns import taken_by
from cardref.games.umpire import Phase, Umpire
from cardref.referee import Place, Role, Seat
from cardref.referee.actions import Deal, Move, Out, Take
from cardref.referee.events import Rule
from cardref.referee.spite_and_malice import FINISHED, STOCK, SpiteAndMalice
from cardref.tracking.decisions import AGREED, LIKELY, Decision
from cardref.tracking.grounds import CALLS, Assertion
from cardref.tracking.moves import HAND
from cardref.tracking.state import Beneath, Step
from cardref.tracking.tokens import Token

THINKING_WAIT = 5.0
"""Seconds of stillness before a reminder."""
PAYOFF_GONE = 4.0
"""Seconds between a pay-off card's landing and the sight of its pile gone."""
UNCOUNTED_WAIT, DRAW_WAIT = 2.4, 4.0
NEARLY_OUT = 10
"""The cards that the stock may have by count, and be believed when it is seen gone."""


class SpiteAndMaliceUmpire(Umpire):
    game: SpiteAndMalice
    takes_turns = True
    moves_type = SpiteAndMaliceMoves

    def _set_up(self) -> None:
        self._payoff_played_at: dict[Seat, float] = {}
        self._in_dispute: set[Seat] = set()
        """Whose pay-off card last left by what seemed a foul."""

    def follow_the_turn(self) -> None:
        if seat := self.game.turn:
            self.belief.amend(lambda state: taken_by(state, seat))

    def _follow(self, decision: Decision) -> None:
        step, seat = decision.step, decision.step.seat
        source, target = step.source, step.target
        self.open_the_record()
        if not self.is_following:
            return
        if not source or not seat:
            self._turn_up(step)
            return
        t, hand = round(step.t, 2), HAND._replace(seat=seat)
        if target == HAND:
            self.apply(Move(t, seat, step.card.card, source, hand, sure=decision.is_sure))
            return
        if not target.seat and not step.onto and self.game.table.top(target):
            self.apply(Take(t, None, target))
        self._move(decision, seat, hand if source == HAND else source)
        if source.seat and source.role is Role.PAYOFF:
            self._payoff_played_at[source.seat] = step.t
            self._in_dispute -= {source.seat}
            self._in_dispute |= {source.seat} if step.foul else set()

    def _begin(self) -> None:
        if self.sheet.is_resuming:
            self._catch_up()
            return
        self._record_the_deal()
        for place, pile in self._dealt.piles.items():
            if pile.top and place.role not in {Role.PAYOFF, Role.ASIDE}:
                self._see(self._dealt.moved_at, place, pile.top.card, quietly=True)

    def _counts(self) -> dict[Place, int]:
        seats = self.game.seats
        return {Place(Role.PAYOFF, 0, seat): self.game.cards_left(seat) for seat in seats}

    def _incriminating(self, step: Step) -> Iterable[Token | None]:
        if step.foul is not Rule.MISSED_PLAY or not step.seat:
            return super()._incriminating(step)
        plays = self.game.plays(step.seat)
        return [self.belief.best.top(plays[0][0]) or step.card if plays else step.card]

    def _deals(self) -> list[Deal]:
        t, joined = round(self._dealt.moved_at, 2), not self.layout.is_fresh
        tops = {at.seat: self._dealt.top(at) for at in self._dealt.piles if at.role is Role.PAYOFF}
        return [Deal(t, seat, (top.card,), joined) for seat, top in tops.items() if seat and top]

    def _call(self) -> None:
        if self.phase is Phase.DEALT and not self.layout.is_fresh and self.standing > LIKELY:
            self._join()
        if self.phase is not Phase.PLAYING or not self.is_settled:
            return
        self._ask_about_the_centre()
        for centre in self.game.table.tops(Role.CENTRE):
            if self.game.height(centre) == 0 and self.gone(centre) > AGREED:
                self.apply(Take(round(self.still_since, 2), None, centre))
        for seat in self.game.seats:
            self._watch_payoff(seat)
        if self.still_for >= THINKING_WAIT:
            self._ask_about_unread_cards()
        if self._is_drawn():
            self.apply(Out(round(self.still_since, 2), None))

    def _join(self) -> None:
        self.open_the_record()
        if not self.sheet.was_resumed:
            self.say_once(Advice.JOINED)
        payoffs = {Place(Role.PAYOFF, 0, seat) for seat in self.layout.seats}
        if len({roles[at] for roles in self.layout.roles for at in payoffs}) > len(payoffs):
            self.say_once(Advice.SHOW_PAYOFF)

    def _ask_about_unread_cards(self) -> None:
        for place, pile in self.belief.best.piles.items():
            if pile.top and not pile.top.card.rank and place.role is not Role.ASIDE:
                glare = self.moves.tracker.glares(pile.track)
                self.say_once(Unreadable(pile.track.lain_since, place, glare))

    def _watch_payoff(self, seat: Seat) -> None:
        payoff = Place(Role.PAYOFF, 0, seat)
        pile, played_at = self.belief.best.piles[payoff], self._payoff_played_at.get(seat, -inf)
        if pile.top or pile.beneath is Beneath.BACKS:
            self._payoff_played_at.pop(seat, None)  # that was not its last card
            if not pile.top and self.still_for >= THINKING_WAIT and not self.belief.best.air:
                self.say_once(Reminder(self.still_since, seat, Chore.TURN_CARD))
        elif pile.track.first_seen - played_at < PAYOFF_GONE:
            if seat in self._in_dispute and self.waits_for_last_card(seat, played_at):
                return
            gone = self.gone(payoff) * self.standing
            # The players may have dealt fewer than the rules say, or the pile may be overlooked.
            is_plain = pile.track.last_seen - pile.track.lain_since > UNCOUNTED_WAIT
            if gone > LIKELY and (is_plain or not self.game.cards_left(seat)):
                del self._payoff_played_at[seat]
                stated = CALLS.frequencies[Assertion.END]
                self.apply(Out(round(played_at, 2), seat, probability=stated))

    def _is_drawn(self) -> bool:
        table, stock = self.game.table, self.belief.best.piles.get(STOCK)
        is_gone = stock and stock.is_gone and self.now - stock.track.first_seen > DRAW_WAIT
        is_spent = table.face_down[STOCK] <= NEARLY_OUT and not table.face_down[FINISHED]
        return bool(is_gone) and is_spent and self.still_for > DRAW_WAIT and self.game.hand_is_short
