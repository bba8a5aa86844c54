"""Umpires one round of Spit."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace

from cardref.calibration.layout import Layout
from cardref.referee.actions import CallSpit, Count, Out, Wait
from cardref.referee.cards import Rank
from cardref.referee.spit import Spit
from cardref.referee.spit_cards import CENTRES
from cardref.referee.table import Place, Role, Seat
from cardref.tracking.arrivals import Habits
from cardref.tracking.observations import Happening, Landing, Reach, Removal, Survey
from cardref.umpire.base import Phase, Step, Umpire
from cardref.umpire.deals import Deals
from cardref.umpire.flips import Flips
from cardref.umpire.notices import Reminder, Unreadable
from cardref.umpire.rows import Rows
from cardref.umpire.slaps import Slaps

# Seconds for which no card has moved, before the referee speaks.
SPIT_WAIT = 0.8
OPENING_WAIT = 1.2
UNCERTAIN_WAIT = 1.7
"""Where a flip, a deal or the filling of a space may yet follow."""
REMINDER_WAIT = 3.0
PUT_BACK_WAIT = 4.0
MISSED_PLAY_WAIT = 5.0

CLEAR_VIEW = 0.2
"""Seconds of plain view, so that a hand between two piles does not pass for a hand withdrawn."""
LAST_CARD = 1.0
"""Seconds after the round's end in which a card may already have been on its way."""
BOTH_HELD = 0.06
"""Seconds for which two cards must be in the air together: longer than one frame."""
AT_ONCE = 0.5
"""Seconds between two players' cards, which leave no time to end a turn."""
UNEXPLAINED = 0.6
"""Seconds after which a card that is still unexplained came from no row."""


class SpitUmpire(Umpire[Spit]):
    def __init__(self, game: Spit, layout: Layout, *, is_named: bool) -> None:
        """`is_named` if the players have named the game."""
        super().__init__(game, layout)
        self.habits = Habits(game.fits, has_hands=False)
        self._deals, self._flips, self._slaps = Deals(game, layout), Flips(game), Slaps()
        self._last_by: dict[Seat, Landing] = {}
        self._spit_called = False
        self._stuck = False
        self._waited: set[Wait] = set()
        self._last_in_centre: Landing | None = None
        self._is_proved = is_named or not layout.fresh_deal or game.round_end is not None

    def steps(self, happenings: Sequence[Happening], survey: Survey) -> Iterator[Step]:
        self._is_proved = self._is_proved or any(map(self._proves_spit, happenings))
        return super().steps(happenings, survey)

    @property
    def _is_plainly_this_game(self) -> bool:
        """Spite and Malice with every side stack in use looks just like a deal of Spit."""
        return self._is_proved

    def _proves_spit(self, landing: Happening) -> bool:
        """The other game goes by turns, and builds each stack up from an ace or a wild card."""
        if not isinstance(landing, Landing) or landing.target.seat or not landing.card.rank:
            return False
        last, self._last_in_centre = self._last_in_centre, landing
        is_rival = last and last.by and landing.by not in {None, last.by}
        if last and is_rival and abs(landing.t - last.t) < AT_ONCE:
            return True
        if not landing.onto:
            return Rank.ACE < landing.card.rank < Rank.KING
        return landing.card.rank + 1 == landing.onto.rank

    def resume(self) -> None:
        super().resume()
        self._last_by.clear()

    def _follow(self, happening: Happening) -> Iterator[Step]:
        if isinstance(happening, Removal) and self.phase is not Phase.DEALT:
            yield from self._removal(happening)
        if isinstance(happening, Reach):
            self._flips.reached(happening)
        if not isinstance(happening, Landing):
            return
        if self.phase is Phase.DEALT:
            if happening.target.seat:
                return
            yield from self._begin()
        end = self.game.round_end
        if self.phase is Phase.PLAYING or (
            end
            and happening.t <= end.t + LAST_CARD
            and happening.source
            and not happening.target.seat
        ):
            yield from self._landing(happening)

    @property
    def _rows(self) -> Rows:
        return Rows(self.game, self.survey, self.phase is Phase.PLAYING)

    def _begin(self) -> Iterator[Step]:
        yield from self._deals.at_first_play(self.survey)
        self.phase = Phase.PLAYING

    def _landing(self, landing: Landing) -> Iterator[Step]:
        source, target = landing.source, landing.target
        if target.seat and source and not source.seat:
            yield self._move(landing, target.seat, source, sure=landing.sure)
        elif target.seat and source:
            yield from self._within_row(landing, source, target.seat)
        elif source and source.seat:
            yield from self._play(landing, source, source.seat)
        else:
            yield from self._from_nowhere(landing)

    def _within_row(self, landing: Landing, source: Place, seat: Seat) -> Iterator[Step]:
        yield from self._uncover(landing)
        target, full = landing.target, self.game.cards.piles
        others = self._rows.of(seat).keys() - {source, target}
        sure = landing.sure and source.seat is seat and all(map(self._agrees_roughly, others))
        if self.game.rules.stack_equal:
            sure &= target not in self.survey.doubtful
        if not landing.onto:  # a space is filled, or a whole pile is moved, or it is one more
            sure = target.number <= full or (sure and self._rows.piles(seat) > full)
        yield self._move(landing, seat, self._source(landing, source), sure=sure)

    def _source(self, landing: Landing, seen: Place) -> Place:
        """Two centre piles may tell their cards out of order, so the game's top may be another."""
        tops = self.game.table.tops(Role.ROW, seen.seat)
        if seen in tops and tops[seen].may_be(landing.card):
            return seen
        elsewhere = (place for place, top in tops.items() if top == landing.card and top.rank)
        return next(elsewhere, seen._replace(number=0))

    def _play(self, landing: Landing, source: Place, seat: Seat) -> Iterator[Step]:
        yield from self._uncover(landing)
        excused = self._flips.may_lie_unseen(landing.target, landing.t)
        # An unexplained card on the other pile may be half of a spit.
        excused |= any(
            at in self.survey.pending and self.survey.since[at] < landing.t - UNEXPLAINED
            for at in CENTRES
            if at != landing.target
        )
        excused |= not self._rows.piles(self.game.cards.opponent[seat])
        move = self._move(
            landing, seat, self._source(landing, source), sure=landing.sure and not excused
        )
        if earlier := self._last_by.get(seat):
            starts, ends = zip(earlier.in_the_air, landing.in_the_air, strict=True)
            move = replace(move, two_hands=earlier.sure and min(ends) - max(starts) >= BOTH_HELD)
        yield move
        self._last_by[seat] = landing
        self._flips.played_on(landing.target)
        self._spit_called = self._stuck = False

    def _from_nowhere(self, landing: Landing) -> Iterator[Step]:
        was_called, self._spit_called = self._spit_called, False
        expected = self._flips.is_due(landing.target, landing.t) or not landing.onto
        if not (expected or self._stuck or landing.sure) or (
            self.game.cards.refilled and not expected and not self._stuck
        ):
            self._flips.suspect(landing)
            yield self._move(landing, None, None, sure=False)
            return
        if was_called or self._stuck:
            yield from self._recount_rows()
        yield from self._uncover(landing)
        in_order = all(play.t < landing.t for play in self._last_by.values())
        sure = landing.sure and in_order and not expected and self._play_stood(landing.target)
        sure = sure and not self._flips.none_was_taken(landing.t, self.survey)
        sure = sure and not self._flips.may_answer(landing, self.survey)
        seat = self._flips.flipped(landing)
        is_theirs = landing.by is not None or self._flips.reached_alone(seat, landing.t)
        sure = (sure and is_theirs) or self.game.flip_is_owed
        self._stuck = False
        yield self._move(landing, seat, Place(Role.STOCK, 0, seat), sure=sure)

    def _play_stood(self, covered: Place) -> bool:
        """Whether a play was beyond doubt until a card covered this centre pile."""
        plays = (play for seat in self.game.seats for play in self.game.plays(seat))
        return any(all(at == covered or self._agrees(at) for at in play) for play in plays)

    def _recount_rows(self) -> Iterator[Step]:
        """Players who spit with a space in their row know that it cannot be filled."""
        for seat in self.game.seats:
            if self._rows.has_space(seat) and not self.game.cards.refilled:
                yield Count(round(self.survey.t, 2), 0, self.game.cards.covered[seat])

    def _removal(self, removal: Removal) -> Iterator[Step]:
        self._slaps.latest = removal.t
        if self.phase is Phase.PLAYING:
            yield from self._round_over()
        yield from self._slaps.taken(removal, self._rows)

    def _calls(self) -> Iterator[Step]:
        survey = self.survey
        if self.phase is Phase.DEALT:
            yield from self._opening()
            return
        yield from self._flips.recounts(survey)
        yield from self._round_over()
        yield from self._slaps.stayed_away(self._rows)
        if self._slaps.have_cleared(survey):
            self.phase = Phase.OVER
        if self.phase is Phase.OVER or self._spit_called or self._slaps.may_come_back(survey):
            return
        if self._still_for >= MISSED_PLAY_WAIT and not self.game.disputed:
            yield from self._missed_plays()
        if self._is_clear():
            self._stuck = not any(self._rows.plays(seat) for seat in self.game.seats)
            if not (yield from self._hold_ups()) and self._stuck:
                yield from self._spit()

    def _adopt_table(self) -> Iterator[Step]:
        if not self._slaps.may_come_back(self.survey):
            yield from super()._adopt_table()

    def _opening(self) -> Iterator[Step]:
        if not self._is_clear():
            return
        if not self.layout.fresh_deal or any(map(self.survey.card, CENTRES)):
            yield from self._begin()
            return
        if (yield from self._hold_ups()) or self._deals.are_left_over(self.survey):
            return
        if not self._deals.wrong(self.survey):
            if self._still_for >= (OPENING_WAIT if self.layout.full_deal else UNCERTAIN_WAIT):
                yield from self._begin()
                yield from self._call_spit()
        elif self._still_for >= REMINDER_WAIT:
            for step in self._deals.objections(self.survey):
                yield from self._once(step) if isinstance(step, Reminder) else [step]

    def _is_clear(self) -> bool:
        since = self.survey.clear_since
        return since is not None and self.survey.t - since >= CLEAR_VIEW

    def _hold_ups(self) -> Generator[Step, None, bool]:
        """Names, in time, whatever holds back "Spit!". Returns whether anything does."""
        survey, t = self.survey, self.survey.still_since
        unreadable = [
            at for at in survey.tops if any(card and not card.rank for card in survey.may_be(at))
        ]
        unreadable += [
            own for seat in self.game.seats for own, _ in self._rows.plays(seat, fits=None)
        ]
        chores = {seat: chore for seat in self.game.seats if (chore := self._rows.chore(seat))}
        if self._still_for >= REMINDER_WAIT:
            for place in sorted(
                unreadable, key=lambda at: (at not in survey.doubtful, not at.seat)
            )[:1]:
                yield from self._once(Unreadable(t, place, place in survey.glaring))
            for seat, chore in chores.items():
                yield from self._once(Reminder(t, seat, chore))
        return bool(unreadable or chores)

    def _spit(self) -> Iterator[Step]:
        seats = self.game.seats
        may_fill = any(map(self._rows.has_space, seats))
        wait = (
            UNCERTAIN_WAIT if may_fill or self._flips.one_is_awaited(self.survey.t) else SPIT_WAIT
        )
        if self._still_for < (PUT_BACK_WAIT if self.game.disputed else wait):
            return
        if not all(map(self._rows.piles, seats)):
            return
        if self._flips.none_are_left(self.survey):
            self.phase = Phase.OVER
            yield Out(round(self.survey.still_since, 2), None)
        else:
            yield from self._call_spit()

    def _call_spit(self) -> Iterator[Step]:
        self._spit_called = True
        self._flips.called()
        yield CallSpit(round(self.survey.still_since, 2))

    def _round_over(self) -> Iterator[Step]:
        survey, disputed = self.survey, self.game.disputed
        for seat, last in self._last_by.items():
            row = self._rows.of(seat)
            emptied = len(row) >= self.game.cards.piles and not self._rows.piles(seat)
            # Piles that were swept up, or that an arm hides, did not leave by a play.
            by_a_play = survey.still_since - last.t < PUT_BACK_WAIT
            slapped = self._slaps.latest > last.t and self._rows.piles(
                self.game.cards.opponent[seat]
            )
            counted_out = self.game.cards_left(seat) <= 0 or survey.clear_since is not None
            if self.game.cards.refilled:
                counted_out = self.game.cards_left(seat) <= 0 or (
                    counted_out and self._still_for > PUT_BACK_WAIT
                )
            stands = not disputed or disputed.seat is not seat
            if emptied and by_a_play and (slapped or (counted_out and stands)):
                self.phase = Phase.OVER
                yield Out(round(last.t, 2), seat)
                return

    def _missed_plays(self) -> Iterator[Step]:
        survey = self.survey
        for seat in self.game.seats:
            plays, wait = self._rows.plays(seat), Wait(round(survey.still_since, 2), seat)
            if wait in self._waited:
                continue
            if any(all(map(self._agrees, play)) for play in plays):
                self._waited.add(wait)
                yield wait
            elif doubtful := [at for play in plays for at in play if at in survey.doubtful]:
                yield from self._once(
                    Unreadable(survey.still_since, doubtful[0], doubtful[0] in survey.glaring)
                )
