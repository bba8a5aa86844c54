"""Tells the referee of Speed's moves, and ends the game by the count."""

from dataclasses import replace
from math import inf, prod

from cardref.events import Advice
from cardref.games.racing import FLIPPED_FROM, LATE_FLIP, ON_ITS_WAY
from cardref.games.speed.moves import SpeedMoves
from cardref.games.umpire import IDLE_SECONDS, Phase, Umpire
from cardref.referee import Place, Role, Seat
from cardref.referee.actions import Count, Deal, Move, Out, Take
from cardref.referee.racing import CENTRES
from cardref.referee.speed import Speed, draw_pile_of
from cardref.referee.table import hand_of
from cardref.tracking.decisions import AGREED, LIKELY, Decision
from cardref.tracking.moves import HAND
from cardref.tracking.state import Kind, Step

MISCOUNT = 3
"""The cards by which a count may be out, when a draw pile is seen to be gone."""
WIN_WAIT, UNSURE_WIN_WAIT = 2.0, 4.5
"""Seconds in which a last card may go back, and in which play would go on after a miscount."""


class SpeedUmpire(Umpire):
    game: Speed
    moves: SpeedMoves
    moves_type = SpeedMoves

    def _set_up(self) -> None:
        self._last_play: dict[Seat, float] = {}
        self._landed_at = self.now
        tops, centres = self.layout.roles[0], CENTRES if self.layout.is_fresh else ()
        self._opening = {at: self.moves.touches.release(tops[at].first) for at in centres}
        """How each of the first two cards was turned up, which was before the game was found."""
        self._is_counted = self.layout.is_fresh
        """Every card so far was plainly seen, and so was its player."""
        self._written_off: dict[Seat, int] = {}
        """For each draw pile that seems to be gone, the cards that were taken off its count."""

    def _deals(self) -> list[Deal]:
        flipped = (release.t for release in self._opening.values())
        t, joined = round(min([self._dealt.moved_at, *flipped]), 2), not self.layout.is_fresh
        return [Deal(t, seat, (None,), joined) for seat in self.game.seats]

    def _begin(self) -> None:
        if self.sheet.is_resuming:
            self._catch_up()
            return
        self._record_the_deal()
        for centre, seat in self._openers().items():
            if top := self._dealt.top(centre):
                t = round(self._opening[centre].t, 2)
                self.apply(Move(t, seat, top.card, FLIPPED_FROM._replace(seat=seat), centre))
        if not self.layout.is_fresh:
            for centre in CENTRES:
                if top := self._dealt.top(centre):
                    self._see(self.began_at, centre, top.card, quietly=True)
            self.say_once(Advice.JOINED)

    def _openers(self) -> dict[Place, Seat]:
        """Who turned each of the first cards, in the order that they did. Each turned one."""
        centres = sorted(self._opening, key=lambda centre: self._opening[centre].t)
        seats = self.game.seats
        ways = (dict(zip(CENTRES, each, strict=True)) for each in (seats, seats[::-1]))
        best = max(ways, key=lambda way: prod(self._opening[at].makers[way[at]] for at in centres))
        return {centre: best[centre] for centre in centres}

    def _must_wait(self, step: Step) -> bool:
        """Holds back a flip that has no partner yet, which may prove to be from a hand."""
        is_new_flip = step.source == FLIPPED_FROM and self.now - step.t < LATE_FLIP / 2
        is_alone = is_new_flip and self.moves.awaited_flip(self.belief.best, self.now)
        return bool(is_alone) or super()._must_wait(step)

    def _follow(self, decision: Decision) -> None:
        step, seat = decision.step, decision.step.seat
        self.open_the_record()
        if not self.is_following:
            return
        t = round(step.t, 2)
        self._is_counted &= decision.probability > LIKELY and step.kind is Kind.MOVE
        self._landed_at = max(self._landed_at, step.t)
        if step.target == HAND and seat:
            back = Move(t, seat, step.card.card, step.source, hand_of(seat))
            if step.foul:  # it may have lost a race to a card that never showed
                back = replace(back, sure=False)
                self.accuse(back, step.foul, decision.probability, decision.alternative, step)
            else:
                self.apply(back)
        elif step.source == FLIPPED_FROM:
            if not step.onto and self.game.table.top(step.target):
                self.apply(Take(t, None, step.target))
            release = self.moves.touches.release(step.track)
            is_plain = step.is_seen and release.seat_probability > LIKELY
            flipper = release.seat if is_plain else None
            self._move(decision, flipper, FLIPPED_FROM._replace(seat=flipper))
        elif step.source and seat:
            self._move(decision, seat, hand_of(seat) if step.source == HAND else step.source)
            self._last_play[seat] = step.t
        elif step.target in CENTRES:
            self.apply(Move(t, None, step.card.card, None, step.target, sure=False))

    def _call(self) -> None:
        if self.phase is Phase.DEALT and not self.layout.is_fresh and self.standing > LIKELY:
            self.open_the_record()
        if self.phase is not Phase.PLAYING or not self.is_settled:
            return
        self._ask_about_the_centre()
        for centre in self.game.table.tops(Role.CENTRE):
            if self.gone(centre) > AGREED:
                self.apply(Take(round(self.still_since, 2), None, centre))
        for seat in self.game.seats:
            self._watch_draw_pile(seat)
            self._watch_for_the_win(seat)

    def _draw_pile_is_gone(self, seat: Seat) -> bool | None:
        """None if it has never been in view."""
        place = Place(Role.STOCK, 0, seat)
        return self.gone(place) > LIKELY if place in self.belief.best.piles else None

    def _watch_draw_pile(self, seat: Seat) -> None:
        """Corrects the count when it goes, unless that is so high that it was picked up.

        If it shows again, it was only overlooked, and the correction is undone.
        """
        place, is_gone = draw_pile_of(seat), self._draw_pile_is_gone(seat)
        counted = cards = self.game.table.face_down[place]
        if is_gone and seat not in self._written_off:
            cards = 0 if counted <= MISCOUNT or not self.layout.is_fresh else counted
            self._written_off[seat] = counted - cards
        elif not is_gone:
            cards += self._written_off.pop(seat, 0)
        if cards != counted:
            self.apply(Count(round(self.now, 2), cards, place))

    def _watch_for_the_win(self, seat: Seat) -> None:
        """Ends the game by the count, once play has come to a stop."""
        game, played_at = self.game, self._last_play.get(seat, -inf)
        last = [each for each, t in self._last_play.items() if self._landed_at - t <= ON_ITS_WAY]
        if seat not in last or self._draw_pile_is_gone(seat) is False:
            return
        could_flip = bool(self.belief.best.standing(Role.STOCK))
        may_stall = bool(self.sheet.learners)  # so a lull is no sign that the game is over
        may_be_one_out = not self._is_counted and could_flip and played_at == self._landed_at
        if game.cards_left(seat) > (1 if may_be_one_out and not may_stall else 0):
            return
        is_disputed = game.disputed is not None and game.disputed.seat is seat
        if is_disputed and (game.cards_left(seat) or self.waits_for_last_card(seat, played_at)):
            return
        rival = game.opponent(seat)  # who had cards left, whatever the count, if play went on
        # Play stops at the winner's card, so a count must be far ahead to outweigh a later one.
        margin = MISCOUNT if self._last_play.get(rival, -inf) > played_at else 0
        is_ahead = rival not in last or game.cards_left(seat) + margin < game.cards_left(rival)
        if not (is_ahead or self._is_counted):
            return
        unsure_wait = IDLE_SECONDS if may_stall else UNSURE_WIN_WAIT
        if self.now - played_at >= (WIN_WAIT if self._is_counted else unsure_wait):
            self.apply(Out(round(played_at, 2), seat))
