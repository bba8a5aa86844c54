"""The referee for one round of Spit. seeds/spit.md states its rules."""

from collections.abc import Iterator
from itertools import product
from math import inf

from cardref.referee.cards import Card, Rank
from cardref.referee.events import (
    Chore,
    Event,
    Fill,
    Flip,
    Foul,
    Play,
    PutBack,
    Reminder,
    RoundOver,
    Rule,
    Spit,
    Turn,
    Unexplained,
    Unreadable,
    Verdict,
)
from cardref.referee.observations import Move, Observation, Survey
from cardref.referee.table import Blank, Place, Role, Seat, Top

PILES = 5
LAYOUT_CARDS = 15
CENTRES = (Place(Role.CENTRE, 0), Place(Role.CENTRE, 1))

# Seconds for which no card has moved, before the referee speaks.
SPIT_WAIT = 0.8
OPENING_WAIT = 1.2
LONE_FLIP_WAIT = 1.7
PUT_BACK_WAIT = 4.0
REMINDER_WAIT = 3.0
MISSED_PLAY_WAIT = 5.0

CLEAR_VIEW = 0.2
"""Seconds of plain view, so that a hand between two piles does not pass for a hand withdrawn."""
RACE = 1.3
"""The rule's second, and the error in timing two cards."""
LATE_FLIP = 3.0
LAST_CARD = 1.0
"""Seconds after the round's end in which a card may already have been on its way."""
CLOSING = 2.0
"""Seconds in which such a card is still reported."""


def fits(card: Card, onto: Card) -> bool:
    """One rank up or down, with the ace next to both the king and the two."""
    if card.rank is None or onto.rank is None:
        return False
    return (card.rank - onto.rank) % len(Rank) in {1, len(Rank) - 1}


class SpitReferee:
    fits = staticmethod(fits)

    def __init__(self, seats: tuple[Seat, Seat], *, from_deal: bool = True) -> None:
        self._seats = seats
        self._cards_left = dict.fromkeys(seats, LAYOUT_CARDS)
        """An upper bound, unless the round was followed from its deal."""
        self._from_deal = from_deal
        self._survey = Survey({}, still_since=0, clear_since=None)
        self._last_on: dict[Place, Play] = {}
        self._last_by: dict[Seat, float] = {}
        self._flip_due_until = dict.fromkeys(CENTRES, -inf)
        self._spit_called = False
        self._stuck = False
        self._disputed: Place | None = None
        """The pile whose illegal card may yet be put back."""
        self._said: set[Event] = set()
        self._ended_at = self._closes_at = inf

    def judge(self, observation: Observation, now: float) -> list[Event]:
        if isinstance(observation, Move):
            return (
                self._judge_move(observation) if observation.t <= self._ended_at + LAST_CARD else []
            )
        self._survey = observation
        if self._ended_at < inf:
            return []
        if end := self._round_over():
            self._ended_at, self._closes_at = end.t, now + CLOSING
            return [end]
        # A call carries the time at which the table stilled, so it is made once for each lull.
        calls = [call for call in self._calls(now) if call not in self._said]
        self._said.update(calls)
        return calls

    def finished(self, now: float) -> bool:
        return now >= self._closes_at

    def _judge_move(self, move: Move) -> list[Event]:
        if move.target.seat:
            return [self._into_layout(move, move.target.seat)]
        self._spit_called, self._disputed = False, None
        if move.source and move.source.seat:
            return self._play(move, move.source.seat)
        return [self._from_nowhere(move)]

    def _into_layout(self, move: Move, seat: Seat) -> Event:
        if move.source is None:
            return Turn(move.t, seat, move.card)
        if move.source.role is Role.LAYOUT:
            return Fill(move.t, seat, move.card)
        self._cards_left[seat] += 1
        self._last_on.pop(move.source, None)
        self._disputed = None
        return PutBack(move.t, seat, move.card)

    def _play(self, move: Move, seat: Seat) -> list[Event]:
        play = Play(move.t, seat, move.card, move.onto, self._verdict(move, seat))
        self._cards_left[seat] -= 1
        self._last_on[move.target], self._last_by[seat] = play, move.t
        self._flip_due_until[move.target] = -inf
        self._stuck = False
        if play.verdict is not Verdict.LEGAL:
            self._disputed = move.target
        if play.verdict is Verdict.ILLEGAL and move.onto:
            return [play, Foul(move.t, Rule.WRONG_RANK, seat, move.card, move.onto)]
        return [play]

    def _verdict(self, move: Move, seat: Seat) -> Verdict:
        if move.onto and fits(move.card, move.onto):
            return Verdict.LEGAL
        known = move.sure and move.card.rank and move.onto and move.onto.rank
        flip_may_lie_between = move.t <= self._flip_due_until[move.target]
        round_may_be_over = any(
            self._has_nothing_left(other) for other in self._seats if other != seat
        )
        excused = flip_may_lie_between or round_may_be_over or self._lost_race(move, seat)
        return Verdict.ILLEGAL if known and not excused else Verdict.UNSURE

    def _lost_race(self, move: Move, seat: Seat) -> bool:
        first = self._last_on.get(move.target)
        if not first or not first.onto:
            return False
        return first.seat != seat and move.t - first.t <= RACE and fits(move.card, first.onto)

    def _from_nowhere(self, move: Move) -> Event:
        expected = move.t <= self._flip_due_until[move.target]
        self._last_on.pop(move.target, None)
        if not expected and not self._stuck and move.onto:
            return Unexplained(move.t, move.card)
        if not expected:
            # The players spat without the call, so they know that no space can be filled.
            self._flip_due_until = dict.fromkeys(CENTRES, inf)
            for seat in self._seats:
                if self._chore(seat) is Chore.FILL_SPACE:
                    self._cards_left[seat] -= self._covered_cards(seat)
        self._stuck = False
        self._flip_due_until = {
            centre: -inf if centre == move.target else min(due, move.t + LATE_FLIP)
            for centre, due in self._flip_due_until.items()
        }
        return Flip(move.t, move.card)

    def _round_over(self) -> RoundOver | None:
        for seat, played_at in self._last_by.items():
            row = self._row(seat)
            emptied = len(row) == PILES and all(top is Blank.EMPTY for top in row.values())
            # Piles that were swept up, or that an arm hides, did not leave by a play.
            by_a_play = self._survey.still_since - played_at < PUT_BACK_WAIT
            counted_out = self._cards_left[seat] <= 0 or self._survey.clear_since is not None
            last_card_stands = not self._disputed or self._last_on[self._disputed].seat != seat
            if emptied and by_a_play and counted_out and last_card_stands:
                return RoundOver(played_at, seat)
        return None

    def _calls(self, now: float) -> Iterator[Event]:
        survey = self._survey
        t, still_for = survey.still_since, now - survey.still_since
        if still_for >= MISSED_PLAY_WAIT and not self._disputed and not self._spit_called:
            yield from self._missed_plays()
        if survey.clear_since is None or now - survey.clear_since < CLEAR_VIEW:
            return
        unreadable = [place for place, card in self._cards().items() if not card.rank]
        chores = {seat: chore for seat in self._seats if (chore := self._chore(seat))}
        self._stuck = not any(self._possible_plays(seat) for seat in self._seats)
        if still_for >= REMINDER_WAIT:
            yield from (Unreadable(t, place) for place in unreadable[:1])
            for seat, chore in chores.items():
                if chore is Chore.TURN_CARD or self._from_deal:
                    yield Reminder(t, seat, chore)
        someone_is_out = any(self._has_nothing_left(seat) for seat in self._seats)
        held_back = unreadable or chores or someone_is_out or self._spit_called
        if self._stuck and not held_back and still_for >= self._spit_wait(now):
            self._spit_called, self._disputed = True, None
            self._flip_due_until = dict.fromkeys(CENTRES, inf)
            yield Spit(t)

    def _missed_plays(self) -> Iterator[Event]:
        t, doubtful, cards = self._survey.still_since, self._survey.doubtful, self._cards()
        for seat in self._seats:
            plays = self._possible_plays(seat)
            if sure := next((play for play in plays if doubtful.isdisjoint(play)), None):
                yield Foul(t, Rule.MISSED_PLAY, seat, cards[sure[0]], cards[sure[1]])
            elif plays:
                yield Unreadable(t, next(place for place in plays[0] if place in doubtful))

    def _spit_wait(self, now: float) -> float:
        if self._disputed:
            return PUT_BACK_WAIT
        if any(now <= due for due in self._flip_due_until.values()):
            return LONE_FLIP_WAIT
        opening = all(self._survey.tops.get(centre) is Blank.EMPTY for centre in CENTRES)
        return OPENING_WAIT if opening else SPIT_WAIT

    def _possible_plays(self, seat: Seat) -> list[tuple[Place, Place]]:
        """Each pile of this player's, with each centre pile that its card fits."""
        cards = self._cards()
        return [
            (own, centre)
            for own, centre in product(self._row(seat), CENTRES)
            if own in cards and centre in cards and fits(cards[own], cards[centre])
        ]

    def _cards(self) -> dict[Place, Card]:
        """The face-up cards in plain view."""
        return {
            place: top
            for place, top in self._survey.tops.items()
            if isinstance(top, Card) and place not in self._survey.hidden
        }

    def _chore(self, seat: Seat) -> Chore | None:
        tops = self._row(seat).values()
        if Blank.FACE_DOWN in tops:
            return Chore.TURN_CARD
        return Chore.FILL_SPACE if Blank.EMPTY in tops and self._covered_cards(seat) > 0 else None

    def _covered_cards(self, seat: Seat) -> int:
        piles = sum(top is not Blank.EMPTY for top in self._row(seat).values())
        left = self._cards_left[seat] - self._survey.missing.get(seat, 0)
        return left - piles if piles else 0

    def _has_nothing_left(self, seat: Seat) -> bool:
        return self._cards_left[seat] <= 0 or all(
            top is Blank.EMPTY for top in self._row(seat).values()
        )

    def _row(self, seat: Seat) -> dict[Place, Top]:
        tops = self._survey.tops.items()
        return {
            place: top for place, top in tops if place.seat == seat and place.role is Role.LAYOUT
        }
