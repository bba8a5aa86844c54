"""Umpires one round of Spit: its deal, its moves, its calls and its end."""

from collections.abc import Iterable
from dataclasses import replace
from math import prod

from cardref.calibration.advice import Advice
from cardref.calibration.layout import Layout
from cardref.calibration.look import Look
from cardref.games.spit.flippers import Flippers
from cardref.games.spit.moves import SPIT_CARDS, SpitMoves
from cardref.match import Match
from cardref.referee.actions import Alternative, CallSpit, Count, Deal, Move, Out, Take, Wait
from cardref.referee.events import Rule
from cardref.referee.spit import Spit
from cardref.referee.spit_cards import CENTRES
from cardref.referee.table import Place, Role, Seat
from cardref.tracking import parameters
from cardref.tracking.arms import Arms
from cardref.tracking.state import Beneath, State
from cardref.umpire.findings import ACCUSE, AGREED, Finding
from cardref.umpire.notices import Chore, Reminder, Unreadable
from cardref.umpire.umpire import REMINDER_WAIT, Phase, Umpire, rounded

# Seconds for which no card has moved, before the referee speaks.
SPIT_WAIT = 0.8
OPENING_WAIT = 1.2
UNCERTAIN_WAIT = 1.7
"""Where a flip, a deal or the filling of a space may yet follow."""
PUT_BACK_WAIT = 4.0
MISSED_PLAY_WAIT = 5.0

ON_ITS_WAY = 1.0
"""Seconds after the round's end in which a card may already have been on its way."""
RACE_WAIT = 1.4
SQUARING = 1.9
"""Seconds within which a pile that was lifted to be tidied is back."""
LIKELY = 0.9


class SpitUmpire(Umpire):
    takes_turns = False
    moves: SpitMoves

    def __init__(
        self, match: Match, layout: Layout, arms: Arms, strays: Iterable[Look], now: float
    ) -> None:
        assert isinstance(match.game, Spit)
        self._game, self._seats = match.game, layout.seats
        super().__init__(match, SpitMoves(match.game, layout, arms), strays, now)
        winner = self._game.round_end.seat if self._game.round_end else None
        self._flippers = Flippers(self.moves, winner and self._game.cards.opponent[winner])
        self._unclaimed: list[int] = []
        """The flips in the record that name no player."""
        self._dealt = self.belief.best
        self._objected: set[Seat] = set()
        self._last_play: dict[Seat, float] = {}
        self._spit_called = False
        self._waited: set[Wait] = set()
        self._taken: set[Place] = set()

    def _has_ended(self) -> bool:
        return self._game.round_end is not None

    def _follow(self, finding: Finding) -> None:
        step, end = finding.step, self._game.round_end
        source, target = step.source, step.target
        if self.phase is Phase.DEALT and not target.seat:
            self._begin()
        if self.phase is Phase.OVER:
            if end and step.t <= end.t + ON_ITS_WAY and source and source.seat and not target.seat:
                self._move(finding, step.seat, source)
        elif self.phase is Phase.DEALT:
            return
        elif target.seat and (not source or source == SPIT_CARDS):
            self._turn_up(finding)
        elif source == SPIT_CARDS:
            self._flip(finding)
        elif source:
            self._move(finding, step.seat, source)
            if step.seat and not target.seat:
                self._last_play[step.seat] = step.t
        else:
            self._apply(Move(round(step.t, 2), None, step.card.card, None, target, sure=False))
        self._spit_called &= target.seat is not None

    def _begin(self) -> None:
        for deal in self._deals():
            if deal.seat in self._objected and self._is_short(deal):
                # It might have been unfinished, until they began.
                self._accuse(deal, Rule.MISDEAL, 1 - parameters.LOST, Alternative.HIDDEN)
            else:
                self._apply(deal)
        self.phase = Phase.PLAYING
        if not self.layout.is_fresh:
            self._once(Advice.JOINED)

    def _deals(self) -> list[Deal]:
        state, deals = self._dealt, []
        spare = len(state.standing(Role.STOCK)) == len(self._seats)
        for seat in self._seats:
            last = max((at.number for at in state.standing(Role.ROW, seat)), default=0)
            tops = (
                state.top(Place(Role.ROW, n + 1, seat))
                for n in range(max(last, self._game.cards.piles))
            )
            cards = tuple(top.card if top else None for top in tops)
            deals.append(
                Deal(round(state.moved_at, 2), seat, cards, not self.layout.is_fresh, spare)
            )
        return deals

    def _is_short(self, deal: Deal) -> bool:
        return sum(map(bool, deal.tops)) < self._game.cards.piles

    def _flip(self, finding: Finding) -> None:
        step, best = finding.step, self.belief.best
        if not step.foul and step.onto and finding.is_sure:
            for seat in self._seats:  # those who spit with a space know that it cannot be filled
                if self._has_space(seat) and not self._game.cards.refilled:
                    self._apply(Count(round(step.t, 2), 0, self._game.cards.covered[seat]))
        stocks = [pile.look for pile in best.standing(Role.STOCK).values()]
        handled = [look for look in stocks if look.is_repeat and step.t - look.first_seen < 1]
        seat, probability = self._flippers.note(step.target, [step.look, *handled])
        known = seat if probability > LIKELY else None
        if not known:
            self._unclaimed.append(len(self.match.record.actions))
        if step.foul:
            finding = replace(finding, probability=finding.probability * probability)
        self._move(finding, known, Place(Role.STOCK, 0, known))

    def _call(self) -> None:
        if self.phase is Phase.DEALT:
            self._open()
            return
        if self.phase is Phase.PLAYING and self.is_settled:
            self._end_round()
        self._follow_slaps()
        if self.phase is Phase.OVER or self._taken or not self.is_settled:
            return
        self._ask_to_turn_centre()
        if self.still_for >= MISSED_PLAY_WAIT and not self._game.disputed:
            self._call_missed_plays()
        if self.still_for >= SPIT_WAIT and not self._spit_called:
            self._call_stuck()

    def _open(self) -> None:
        best = self.belief.best
        if not best.standing(Role.CENTRE) and not any(each.source for each in best.air):
            self._dealt = best
        if not self.layout.is_fresh:
            if self.standing > LIKELY:
                self._begin()
            return
        if self.still_for < OPENING_WAIT or best is not self._dealt or self._hold_ups():
            return
        deals = self._deals()
        wrong = list(filter(self._game.would_be_misdeal, deals))
        if wrong and self.still_for >= REMINDER_WAIT:
            self._object(wrong)
        elif not wrong and self.standing > LIKELY:
            if self.still_for >= UNCERTAIN_WAIT or not any(map(self._is_short, deals)):
                self._begin()
                self._call_spit(self.standing)

    def _object(self, wrong: list[Deal]) -> None:
        for deal in (deal for deal in wrong if deal.seat not in self._objected):
            self._objected.add(deal.seat)
            if self._is_short(deal):
                self._once(Reminder(deal.t, deal.seat, Chore.FILL_SPACE))
                continue
            self._accuse(deal, Rule.MISDEAL, 1 - parameters.LOST, Alternative.SAME_CARD)

    def _has_space(self, seat: Seat) -> bool:
        """One that the player could fill, as far as the count tells."""
        piles, cards = len(self.belief.best.standing(Role.ROW, seat)), self._game.cards
        return (piles > 0 or cards.refilled) and piles < min(cards.piles, cards.in_layout(seat))

    def _chores(self, state: State) -> dict[Seat, Chore]:
        """What each player must do before anybody can be stuck."""
        chores = {}
        for seat in self._seats:
            for pile in state.standing(Role.ROW, seat).values():
                if not pile.top:
                    is_back = pile.beneath is Beneath.BACKS
                    chores[seat] = Chore.TURN_CARD if is_back else Chore.SHOW_PILE
        for flight in state.air:
            seat = flight.source and (flight.source.seat or flight.cards[-1].by)
            if seat and self.now - flight.since < PUT_BACK_WAIT + 2:
                chores[seat] = Chore.PUT_DOWN
        return chores

    def _hold_ups(self) -> bool:
        """Names, in time, what the players must do before "Spit!". Returns whether there is any."""
        chores, cards = self._chores(self.belief.best), self._game.cards
        for seat in self._seats if self.phase is Phase.PLAYING else ():
            is_counted = cards.counted or all(map(self._game.table.top, CENTRES))
            if is_counted and not cards.joined and self._has_space(seat):
                chores.setdefault(seat, Chore.FILL_SPACE)
        if self.still_for >= REMINDER_WAIT:
            for seat, chore in chores.items():
                self._once(Reminder(self.still_since, seat, chore))
        return bool(chores)

    def _call_stuck(self) -> None:
        best = self.belief.best
        if self._hold_ups() or not all(best.standing(Role.ROW, seat) for seat in self._seats):
            return
        stuck = self.belief.probability(lambda s: self.moves.stuck(s) * (not self._chores(s)))
        if stuck < AGREED:
            if self.still_for >= REMINDER_WAIT and self.moves.stuck(best) > 1 - LIKELY:
                self._ask_for_a_better_look()
            return
        if self.still_for < self._spit_wait() or self.standing < LIKELY:
            return
        if self._has_spit_cards():
            self._call_spit(stuck * self.standing)
        else:
            self.phase = Phase.OVER
            self._apply(Out(round(self.still_since, 2), None, probability=rounded(stuck)))

    def _spit_wait(self) -> float:
        if (foul := self._game.disputed) and not self._has_moved_since(foul):
            return PUT_BACK_WAIT
        is_awaited = self.moves.awaited_flip(self.belief.best, self.now)
        return UNCERTAIN_WAIT if is_awaited or any(map(self._has_space, self._seats)) else SPIT_WAIT

    def _has_moved_since(self, foul: Move) -> bool:
        """A player who goes on to fill a space will not take the card back."""
        moves = (each for each in self.match.record.actions[-4:] if isinstance(each, Move))
        return any(move.seat is foul.seat and move.t > foul.t for move in moves)

    def _has_spit_cards(self) -> bool:
        cards, best = self._game.cards, self.belief.best
        if any(map(self._is_in_view, best.standing(Role.STOCK).values())):
            return True
        is_counted = all(map(cards.layout_is_counted, self._seats))
        return not is_counted or any(map(cards.in_stock, self._seats))

    def _call_spit(self, probability: float) -> None:
        self._spit_called = True
        self._apply(CallSpit(round(self.still_since, 2), probability=rounded(probability)))

    def _ask_for_a_better_look(self) -> None:
        best = self.belief.best
        places = {
            place
            for seat in self._seats
            for pair, fit in self.moves.plays(best, seat).items()
            if fit > (1 - AGREED) / 10
            for place in pair
        }
        tops = {at: top for at in sorted(places, key=str) if (top := best.top(at))}
        if tops:
            place = min(tops, key=lambda at: round(tops[at].rank_probability, 2))
            glare = self.moves.arms.glares(best.piles[place].look)
            self._once(Unreadable(self.still_since, place, glare))

    def _call_missed_plays(self) -> None:
        for seat in self._seats:
            wait = Wait(round(self.still_since, 2), seat)
            can_play = self.belief.probability(lambda state, s=seat: self._can_play(state, s))
            # Players who are stuck seldom wait so long, just as those who can play seldom do.
            dawdles = can_play * parameters.FOUL
            probability = dawdles / (dawdles + (1 - can_play) * parameters.UNSEEN / 2)
            if wait in self._waited or can_play < 0.5:
                continue
            if probability >= ACCUSE:
                self._waited.add(wait)
                self._accuse(wait, Rule.MISSED_PLAY, probability, Alternative.MISREAD)
            else:
                self._ask_for_a_better_look()

    def _can_play(self, state: State, seat: Seat) -> float:
        """The probability that a player has a play in plain view."""
        return 1 - prod(
            1 - fit
            for pair, fit in self.moves.plays(state, seat).items()
            if all(self._is_in_view(state.piles[place]) for place in pair)
        )

    def _end_round(self) -> None:
        game = self._game
        for seat, t in self._last_play.items():
            is_counted_out = game.cards_left(seat) <= 0
            out = self.belief.probability(
                lambda s, z=seat, c=is_counted_out: _is_out(s, z, self.now, counted=c)
            )
            is_disputed = game.disputed and game.disputed.seat is seat and not self._taken
            # Piles that were swept up did not leave by a play.
            by_a_play = self.now - t < PUT_BACK_WAIT * (1 + game.cards.refilled)
            # The last card may have lost a race to one that was not seen landing.
            is_raced = any(each.source and each.source.seat for each in self.belief.best.air)
            wait = 2 * SQUARING if game.cards.refilled and not is_counted_out else ON_ITS_WAY
            wait += RACE_WAIT * bool(is_raced or game.disputed or self.still_for < SPIT_WAIT / 2)
            if out > LIKELY and by_a_play and not is_disputed and self.now - t >= wait:
                self._name_the_lone_flipper(seat)
                self._last_play = {}
                self.phase = Phase.OVER
                self._apply(Out(round(t, 2), seat, probability=rounded(out)))
                return

    def _name_the_lone_flipper(self, winner: Seat) -> None:
        """A player who goes out with no spit cards wins the game, so it matters whose they were."""
        if len(self._game.table.tops(Role.CENTRE)) > 1:
            return
        seat, probability = self._flippers.lone_flipper()
        short = [deal.seat for deal in self._deals() if self._is_short(deal) and not deal.joined]
        if short or self._game.cards_left(winner) > 1:  # so that row had too few cards
            seat, probability = self._game.cards.opponent[short[0] if short else winner], 1
        for index in self._unclaimed if probability > LIKELY else ():
            flip = self.match.record.actions[index]
            if isinstance(flip, Move) and flip.source == SPIT_CARDS:
                self.match.amend(
                    index, replace(flip, seat=seat, source=Place(Role.STOCK, 0, seat), sure=False)
                )

    def _follow_slaps(self) -> None:
        best = self.belief.best
        self._taken = {at for at in self._taken if self._gone(at) > 0.5}
        for centre in CENTRES:
            pile, gone = best.piles.get(centre), self._gone(centre)
            if (
                not pile
                or centre in self._taken
                or not self._game.table.top(centre)
                or gone < LIKELY
            ):
                continue
            makers = self.moves.makers(pile.look)
            seat = max(makers, key=makers.__getitem__)
            probability = gone * makers[seat] / sum(makers.values())
            take = Take(
                round(pile.look.first_seen, 2), seat if probability > AGREED else None, centre
            )
            if self.phase is Phase.OVER:
                self._apply(take)
            elif self.now - take.t < SQUARING:
                continue
            elif best.standing(Role.CENTRE) or not any(self._chores(best)):
                is_plain = self._goes_on() and take.t > self._blind_at + SQUARING
                self._accuse(
                    replace(take, sure=is_plain), Rule.EARLY_SLAP, probability, Alternative.HIDDEN
                )
            self._taken.add(centre)
        if (
            self._taken
            and not best.standing(Role.CENTRE)
            and len(self._game.table.tops(Role.CENTRE)) > 1
        ):
            self.phase = Phase.OVER  # with both piles gone, the players agree that it is

    def _goes_on(self) -> bool:
        """Whether the round is plainly not over."""
        best, game = self.belief.best, self._game
        rows_stand = all(
            any(
                pile.top and self._is_in_view(pile)
                for pile in best.standing(Role.ROW, seat).values()
            )
            for seat in self._seats
        )
        is_on_its_way = any(each.source and each.source.seat for each in best.air)
        has_both = len(game.table.tops(Role.CENTRE)) == 1 or bool(best.standing(Role.CENTRE))
        can_go_on = any(map(game.plays, self._seats)) or self._has_spit_cards()
        return rows_stand and has_both and can_go_on and not is_on_its_way


def _is_out(state: State, seat: Seat, t: float, *, counted: bool) -> bool:
    """Where the count says so, a place need not have been seen bare."""
    row = state.standing(Role.ROW, seat).values()
    is_held = any(
        flight.source and (flight.source.seat or flight.cards[-1].by) is seat
        for flight in state.air
        if len(flight.cards) == 1 and t - flight.since < PUT_BACK_WAIT
    )
    is_bare = all(counted and not p.top and p.beneath is Beneath.UNKNOWN for p in row)
    return is_bare and not is_held
