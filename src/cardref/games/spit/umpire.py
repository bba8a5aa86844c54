"""Umpires one round of Spit: its deal, its moves and its end."""

from dataclasses import replace
from functools import partial
from math import inf, prod

from cardref.events import Advice, Chore, Reminder
from cardref.games.racing import FLIPPED_FROM, ON_ITS_WAY, ONE_PAIR
from cardref.games.reconciling import changed_places
from cardref.games.spit.counting import Counting
from cardref.games.spit.finish import Finish
from cardref.games.spit.flippers import Flippers
from cardref.games.spit.lulls import UNCERTAIN_WAIT, Lulls
from cardref.games.spit.moves import SpitMoves
from cardref.games.spit.rows import Rows
from cardref.games.spit.slaps import Slaps
from cardref.games.umpire import REMINDER_WAIT, Phase, Umpire
from cardref.referee import Place, Role, Seat
from cardref.referee.actions import Alternative, Count, Deal, Move, Wait
from cardref.referee.events import Rule
from cardref.referee.spit import Spit
from cardref.referee.spit_cards import SpitCards
from cardref.tracking.decisions import LIKELY, Decision
from cardref.tracking.state import Step

OPENING_WAIT = 1.2
"""Seconds for which a full deal has lain still, before the first "Spit!"."""
ONE_GLANCE = 1.0
"""Seconds within which all the piles show, of a deal that was made before the camera saw it."""
MOST_CHANGED = 2
"""The piles that may differ from the record of a round, for its counts to be resumed."""


class SpitUmpire(Umpire):
    game: Spit
    moves: SpitMoves
    moves_type = SpitMoves

    def _set_up(self) -> None:
        game, self._rows = self.game, Rows(self.game)
        self._lulls = Lulls(self, self.moves, self._rows)
        winner = game.round_end.seat if game.round_end else None
        self._flippers = Flippers(self.moves, winner and game.cards.opponent[winner])
        self._dealt_from = len(self.sheet.record.actions)
        self._objected: set[Seat] = set()
        self._counting = Counting(self, game)
        self._slaps = Slaps(self, game, self._counting, self._lulls.has_spit_cards)
        self._finish = Finish(self, self._rows, self._slaps)

    @property
    def chores(self) -> dict[Seat, Chore]:
        return self._lulls.chores(self.belief.best)

    def _must_wait(self, step: Step) -> bool:
        """If both flip, the foul is that of the player who had the play."""
        if step.foul is not Rule.EARLY_SPIT or self.now - step.t > ONE_PAIR:
            return super()._must_wait(step)
        return not self.game.plays(self._flippers.who(step, self.belief.best)[0])

    def _follow(self, decision: Decision) -> None:
        step, end = decision.step, self.game.round_end
        source, target = step.source, step.target
        if self.phase is Phase.DEALT and not target.seat:
            self.open_the_record()
        if not self.is_following:
            is_play = source and source.seat and not target.seat
            if self.phase is Phase.OVER and end and is_play and step.t <= end.t + ON_ITS_WAY:
                self._move(decision, step.seat, source)
            return
        if target.seat and source in {None, FLIPPED_FROM}:
            self._turn_up(step)
        elif source == FLIPPED_FROM:
            self._flip(decision)
        elif source:
            self._move(decision, step.seat, source)
            if step.seat and not target.seat:
                self._finish.note_play(step.seat, step)
        else:
            self.apply(Move(round(step.t, 2), None, step.card.card, None, target, sure=False))
        if not target.seat:
            self._lulls.is_called = False
            is_a_guess = source == FLIPPED_FROM and not step.is_seen and not decision.is_sure
            self._rows.unsourced += is_a_guess or not source

    def _flip(self, decision: Decision) -> None:
        step, best, game = decision.step, self.belief.best, self.game
        if not step.foul and step.onto and decision.is_sure and not game.cards.refilled:
            for seat in filter(partial(self._rows.has_space, best), game.seats):
                # Those who spit with a space in their row know that it cannot be filled.
                self.apply(Count(round(step.t, 2), 0, game.cards.covered[seat]))
        seat, probability = self._flippers.who(step, best)
        self._flippers.note(step, best)
        able = [each for each in game.seats if game.plays(each)]
        if step.foul and able == [game.opponent(seat)] and self._is_answered(step):
            wait = Wait(round(step.t, 2), able[0])
            self.accuse(wait, Rule.MISSED_PLAY, decision.probability, decision.alternative)
            probability = min(probability, LIKELY)
        known = seat if probability >= LIKELY else None
        if step.foul:
            decision = replace(decision, probability=decision.probability * probability)
        self._move(decision, known, Place(Role.STOCK, 0, known))

    def _is_answered(self, flip: Step) -> bool:
        flips = (step for step in self.belief.best.steps if step.source == FLIPPED_FROM)
        return any(step.target != flip.target and 0 <= step.t - flip.t < ONE_PAIR for step in flips)

    def _call(self) -> None:
        if self.phase is Phase.DEALT:
            self._open()
            return
        self._slaps.note_piles()
        if self.phase is Phase.PLAYING and (out := self._finish.out()) and out.seat:
            self._name_the_lone_flipper(out.seat)
            self._counting.went_out = out.seat
            self.apply(out)
        if self.phase is Phase.OVER or self.is_settled:
            self._slaps.watch()
        if self.phase is Phase.PLAYING and self.is_settled and not self._slaps.taken:
            self._ask_about_the_centre()
            self._lulls.watch()

    def _deals(self) -> list[Deal]:
        return self._rows.deals(self._dealt, joined=not self.layout.is_fresh)

    def _counts(self) -> dict[Place, int]:
        """The flips that can still be made in pairs."""
        cards = self.game.cards
        pairs = min(map(cards.in_stock, self.game.seats))
        return {FLIPPED_FROM: 2 * pairs} if cards.counted else {}

    def _open(self) -> None:
        taken_from = {flight.seat for flight in self.belief.best.air}
        if taken_from & self._objected and self.still_for >= UNCERTAIN_WAIT:
            self._amend(lambda state: state.with_air(()))  # a card too many has left the table
        best = self.belief.best
        if not best.standing(Role.CENTRE) and not any(each.source for each in best.air):
            self._dealt = best
        if self.standing < LIKELY:
            return
        is_still = self.still_for >= OPENING_WAIT and best is self._dealt
        if not self.layout.is_fresh:
            self.open_the_record()
        elif is_still and not self._lulls.is_held_up():
            deals = self._deals()
            is_counted = not self.sheet.is_resuming  # or the cards may have changed hands unseen
            wrong = [deal for deal in deals if is_counted and self.game.would_be_misdeal(deal)]
            for deal in wrong if self.still_for >= REMINDER_WAIT else ():
                self._object(deal)
            if not wrong and all(map(self._is_finished, deals)):
                self.open_the_record()
                self._lulls.call_spit()

    def _is_finished(self, deal: Deal) -> bool:
        """A short row is, only if its player has no more cards. A deal may stop for talk."""
        if not self._rows.is_short(deal):
            return True
        if self.still_for < UNCERTAIN_WAIT:
            return False
        laid = [track.lain_since for track in self.layout.faces]
        was_found_so = not self.game.history and max(laid) - min(laid) < ONE_GLANCE
        is_counted = self.sheet.unaccounted < inf
        return was_found_so or (is_counted and _fits_the_count(deal, self.game.gathered()))

    def _object(self, deal: Deal) -> None:
        """A short row may only be unfinished, until the players begin."""
        if self._rows.is_short(deal):
            self.say_once(Reminder(deal.t, deal.seat, Chore.FILL_SPACE))
        elif deal.seat not in self._objected:
            tops = [pile.top for pile in self._dealt.standing(Role.ROW, deal.seat).values()]
            # What is hard to name may be no face at all, such as the back of the spit cards.
            are_faces = prod(top.rank_probability for top in tops if top)
            deal = replace(deal, sure=self.are_confirmed(tops))
            self.accuse(deal, Rule.MISDEAL, are_faces, Alternative.SAME_CARD)
            self._tell_the_deal()
        self._objected.add(deal.seat)

    def _begin(self) -> None:
        is_mid_round = not self.layout.is_fresh and not self.game.round_end
        changed = changed_places(self._dealt, self.game)
        if self.sheet.is_resuming and is_mid_round and len(changed) <= MOST_CHANGED:
            self._catch_up()
            self.sheet.unaccounted += len(changed)
            self._counting.begin(self._dealt)
            return
        deals, gathered = self._deals(), self.game.gathered()
        if gathered.counted:  # the players have given it
            self.sheet.unaccounted = 0
        if not all(_fits_the_count(deal, gathered) for deal in deals):
            self.sheet.unaccounted = inf
        for deal in deals:
            if deal.seat in self._objected and self._rows.is_short(deal):
                self.accuse(deal, Rule.MISDEAL, 1, Alternative.HIDDEN)
            else:
                self.apply(deal)
        self._tell_the_deal()
        self.phase = Phase.PLAYING
        held = {seat: gathered.in_stock(seat) for seat in self.game.seats}
        self._counting.shorten_layouts(round(self._dealt.moved_at, 2), held)
        self._counting.begin(self._dealt)
        if not self.layout.is_fresh:
            self.say_once(Advice.JOINED)

    def _name_the_lone_flipper(self, winner: Seat) -> None:
        """A player who goes out with no spit cards wins the game, so it matters whose they were."""
        if not self.game.cards.has_one_centre:
            return
        seat, probability = self._flippers.lone_flipper()
        short = [d.seat for d in self._deals() if self._rows.is_short(d) and not d.joined]
        if short or self.game.cards_left(winner) > 1:  # so that row had too few cards
            seat, probability = self.game.cards.opponent[short[0] if short else winner], 1
        stock = Place(Role.STOCK, 0, seat)
        for index, flip in list(enumerate(self.sheet.record.actions))[self._dealt_from :]:
            if probability > LIKELY and isinstance(flip, Move) and flip.source == FLIPPED_FROM:
                self.sheet.amend(index, replace(flip, seat=seat, source=stock, sure=False))


def _fits_the_count(deal: Deal, gathered: SpitCards) -> bool:
    return gathered.could_deal(deal.seat, sum(map(bool, deal.tops)))
