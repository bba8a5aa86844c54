"""Umpires a game of Spite and Malice."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf

from cardref.calibration.layout import Layout
from cardref.referee.actions import Deal, Move, Out, See, Take
from cardref.referee.cards import Card
from cardref.referee.spite_and_malice import FINISHED, STOCK, SpiteAndMalice
from cardref.referee.table import Place, Role, Seat
from cardref.tracking.arrivals import Habits
from cardref.tracking.observations import Blank, Happening, Landing, Nudge, Reach, Removal, Survey
from cardref.umpire.base import Phase, Step, Umpire
from cardref.umpire.draws import GESTURE, Draws, is_in_passing
from cardref.umpire.finished import FinishedStacks
from cardref.umpire.notices import Chore, Reminder, Unreadable

REMINDER_WAIT = 5.0
LAST_CARD = 4.0
"""Seconds between a pay-off card's landing and the sight of its pile gone."""
UNCOUNTED_WAIT = 3.0
DRAW_WAIT = 4.0
NEARLY_OUT = 10
"""The cards that the stock may have by count, and be believed when it is seen gone."""


class SpiteAndMaliceUmpire(Umpire[SpiteAndMalice]):
    def __init__(self, game: SpiteAndMalice, layout: Layout) -> None:
        super().__init__(game, layout)
        self.habits = Habits(game.fits, has_hands=True)
        self._dealt: dict[Seat, Deal] = {}
        self._draws = Draws(game)
        self._payoff_played_at: dict[Seat, float] = {}
        self._moved_at = -inf
        self._last: Landing | None = None
        self._has_a_stack = False
        self._covered_a_discard: set[Seat] = set()
        self._aside = FinishedStacks(game)
        self._nudges: deque[Nudge] = deque(maxlen=8)

    @property
    def is_under_way(self) -> bool:
        """Cards that are only dealt out can look like discards, but none covers a face-up card."""
        has_built = self._has_a_stack and len(self._draws.discarded_at) > 1
        return super().is_under_way and (has_built or len(self._covered_a_discard) > 1)

    @property
    def _is_plainly_this_game(self) -> bool:
        return self.layout.full_deal or self.is_under_way

    def steps(self, happenings: Sequence[Happening], survey: Survey) -> Iterator[Step]:
        in_play = [happening for happening in happenings if not self._aside.claims(happening)]
        return super().steps(in_play, self._aside.left_out_of(survey))

    def _follow(self, happening: Happening) -> Iterator[Step]:
        if self.phase is Phase.OVER:
            return
        match happening:
            case Reach() if not is_in_passing(happening, self._last):
                yield from self._unseen_discard(happening.by, happening.began)
                self._draws.reached(happening, self._last, self._moved_at)
            case Nudge():
                self._nudges.append(happening)
            case Removal():
                yield Take(round(happening.t, 2), None, happening.place)
            case Landing():
                if self.phase is Phase.DEALT:
                    self.phase = Phase.PLAYING
                    yield from self._dealt.values()
                # What changed while nobody could see is adopted as it lies.
                if self.survey.interrupted_at < happening.t - 2 * happening.within:
                    yield from self._landing(happening)
                self._moved_at, self._last = happening.t, happening

    def _landing(self, landing: Landing) -> Iterator[Step]:
        game, source, target = self.game, landing.source, landing.target
        self._draws.landed(landing)
        if source and not source.seat:  # back from a centre stack
            seat = (game.disputed and game.disputed.seat) or game.turn or landing.by
            if seat:
                home = target if target.seat else Place(Role.HAND, 0, seat)
                sure = landing.sure and (not game.disputed or game.disputed.source == home)
                yield self._move(replace(landing, target=home), seat, source, sure=sure)
            return
        active = landing.by or target.seat or (source and source.seat)
        yield from self._unseen_discard(active, landing.t - GESTURE)
        seat, seat_is_sure = self._mover(landing)
        if not seat:
            return
        if source and not self._lay_on(source, landing.card):
            # It may be going back from a move that was not seen, unless it was only misnamed.
            known = game.table.top(source)
            seat_is_sure &= bool(known and any(map(known.may_be, landing.candidates)))
            yield See(round(landing.t, 2), landing.card, source)
        yield from self._uncover(landing)
        sure = landing.sure and seat_is_sure and not self._is_tidying(landing)
        sure = sure and self._rests_on_plain_piles(landing, seat)
        move = self._move(landing, seat, source or Place(Role.HAND, 0, seat), sure=sure)
        yield replace(move, undrawn=self._draws.is_undrawn(seat, self.survey))
        self._has_a_stack |= not target.seat and not game.disputed
        if not source and target.role is Role.SIDE:
            self._draws.discarded(seat, landing.t)
            if landing.onto and landing.sure:
                self._covered_a_discard.add(seat)
        if source and source.seat and source.role is Role.PAYOFF and not game.disputed:
            self._payoff_played_at[source.seat] = landing.t

    def _unseen_discard(self, active: Seat | None, began: float) -> Iterator[Step]:
        """The next player has begun, and the last thing that moved was a card on a side stack."""
        turn = self.game.turn
        if not turn or active is not self.game.after(turn) or self.game.disputed:
            return
        nudges = [
            nudge
            for nudge in self._nudges
            if nudge.place.seat is turn
            and self._moved_at + GESTURE < nudge.t < began
            and not self._draws.was_drawing(turn, nudge.t)
        ]
        for nudge in nudges[-1:]:
            hand = Place(Role.HAND, 0, turn)
            yield Move(round(nudge.t, 2), turn, nudge.card, hand, nudge.place, sure=False)
            self._moved_at = nudge.t
            self._draws.discarded(turn, nudge.t)

    def _rests_on_plain_piles(self, landing: Landing, seat: Seat) -> bool:
        """A discard and a new stack are judged by the other piles too."""
        is_discard = landing.target.seat and not landing.source
        if not is_discard and (landing.onto or landing.target.seat):
            return True
        others = self.survey.tops.keys() - {landing.source, landing.target}
        piles = (at for at in others if at.role is Role.CENTRE or (is_discard and at.seat is seat))
        if not all(map(self._agrees_roughly, piles)):
            return False
        missed = list(self._missed_plays(landing, seat)) if is_discard else []
        return any(missed) or not missed

    def _missed_plays(self, discard: Landing, seat: Seat) -> Iterator[bool]:
        """For each play that a discard passes up, whether its cards are beyond doubt."""
        game = self.game
        for play in game.plays(seat):
            yield all(at == discard.target or self._agrees(at) for at in play)
        is_read = discard.target not in self.survey.doubtful
        for centre, top in game.table.tops(Role.CENTRE).items():
            if game.fits(discard.card, top):
                yield is_read and self._agrees(centre)
        if game.fits(discard.card, None):
            yield is_read

    def _lay_on(self, place: Place, card: Card) -> bool:
        top = self.game.table.top(place)
        return top.may_be(card) if top else place.role is Role.PAYOFF

    def _is_tidying(self, landing: Landing) -> bool:
        """A whole side stack is slid along, or a finished stack is moved."""
        source, last = landing.source, self.game.last_rank
        if source and source.role is landing.target.role is Role.SIDE and not landing.onto:
            return self.survey.tops.get(source) is Blank.EMPTY
        finished_one = any(self.game.height(at) == 0 for at in self.game.table.tops(Role.CENTRE))
        return finished_one and (landing.card.rank is last or self.game.is_wild(landing.card))

    def _mover(self, landing: Landing) -> tuple[Seat | None, bool]:
        """Who moved the card, and whether that is sure: two of arm, pile and turn must agree."""
        game, arm, turn, source = self.game, landing.by, self.game.turn, landing.source
        owners = {place.seat for place in (source, landing.target) if place and place.seat}
        if source and source.seat and source.role is Role.PAYOFF and game.rules.partners:
            either = {source.seat, game.partner(source.seat)}
            owners = {next((seat for seat in (arm, turn) if seat and seat in either), source.seat)}
        drawers = self._draws.drawers(self._moved_at, self.survey)
        if turn and arm is turn and owners - {turn}:
            # A new side stack may only have strayed, and whoever drew thinks that it is their turn.
            strayed = landing.target.seat and not landing.onto
            begun = game.turn_is_sure or bool({turn, None} & drawers)
            return turn, begun and not strayed and not (owners - {turn}) & drawers
        seat = turn if turn in owners else next(iter(owners), arm or turn)
        if seat is turn or not turn or not game.turn_is_sure:
            by_turn_alone = not arm and game.turn_is_sure and not drawers - {seat, None}
            return seat, len(owners) < 2 and (
                seat is arm or by_turn_alone or (seat in owners and (seat is turn or not arm))
            )
        may_have_discarded = self.survey.in_flight or turn in self.survey.untidy
        return seat, seat is arm and not {seat, None} & drawers and not may_have_discarded

    def _payoff(self, seat: Seat) -> Iterator[Step]:
        survey, payoff = self.survey, Place(Role.PAYOFF, 0, seat)
        top = survey.tops.get(payoff)
        if self.phase is Phase.DEALT and isinstance(top, Card):
            self._dealt[seat] = Deal(round(min(survey.since.values()), 2), seat, (top,))
        if top not in {None, Blank.EMPTY} and payoff not in survey.hidden:
            self._payoff_played_at.pop(seat, None)  # that was not its last card
        played_at = self._payoff_played_at.get(seat, -inf)
        if top is Blank.EMPTY and survey.since[payoff] - played_at < LAST_CARD:
            # The players may have dealt fewer than the rules say, or the pile may be overlooked.
            is_gone = (
                survey.t - survey.since[payoff] > UNCOUNTED_WAIT and payoff not in survey.hidden
            )
            if is_gone or not self.game.cards_left(seat):
                del self._payoff_played_at[seat]
                yield Out(round(played_at, 2), seat)
        elif top is Blank.FACE_DOWN and self._still_for >= REMINDER_WAIT and not survey.in_flight:
            yield from self._once(Reminder(survey.still_since, seat, Chore.TURN_CARD))

    def _calls(self) -> Iterator[Step]:
        survey, t = self.survey, self.survey.still_since
        for seat in self.game.seats:
            yield from self._payoff(seat)
        if self._still_for >= REMINDER_WAIT:
            for place in survey.doubtful - survey.hidden:
                if (card := self.survey.card(place)) and not card.rank:
                    yield from self._once(
                        Unreadable(survey.since[place], place, place in survey.glaring)
                    )
        if self._is_drawn():
            yield Out(round(t, 2), None)
        if self.game.outcome:
            self.phase = Phase.OVER

    def _is_drawn(self) -> bool:
        survey, table = self.survey, self.game.table
        gone = survey.tops.get(STOCK) is Blank.EMPTY and survey.t - survey.since[STOCK] > DRAW_WAIT
        spent = table.face_down[STOCK] <= NEARLY_OUT and not table.face_down[FINISHED]
        return (
            gone
            and spent
            and self._still_for > DRAW_WAIT
            and self.game.hand_is_short
            and not self.game.outcome
        )
