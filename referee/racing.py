"""What games without turns share: two centre piles, races for them, and cards that go back."""

from typing import NamedTuple

from cardref.referee import events
from cardref.referee.actions import Move
from cardref.referee.cards import Card, Rank
from cardref.referee.events import Event, Foul, Rule, Verdict
from cardref.referee.game import Game
from cardref.referee.table import Place, Role, Seat

CENTRES = (Place(Role.CENTRE, 1), Place(Role.CENTRE, 2))
TIME_TO_PLAY = 5.0
"""Seconds for which a play may be overlooked, where one must be made."""
RACE_SECONDS = 1.0
TIMING_ERROR = 0.3
"""What a camera adds to that."""
_JOKER, _KING_TO_ACE = Rank.JOKER, Rank.KING - Rank.ACE


class Landed(NamedTuple):
    move: Move
    onto: Card | None
    verdict: Verdict
    on_disputed: bool
    beneath: "Landed | None" = None
    """The play before it on that pile, if it was within a race of it."""


class RacingGame(Game):
    _PLAYERS = range(2, 3)

    def opponent(self, seat: Seat) -> Seat:
        first, second = self.seats
        return second if seat is first else first

    def last_card_is_illegal(self, seat: Seat) -> bool:
        return seat in self._last_was_illegal

    def ranks_after(self, rank: Rank | None) -> tuple[Rank, ...]:
        onto = Card(rank) if rank else None
        ranks = (each for each in Rank if each is not _JOKER or self.fits(Card(each), onto))
        return tuple(each for each in ranks if self.fits(Card(each), onto) is not False)

    def _begin_racing(self) -> None:
        self._last_on: dict[Place, Landed] = {}
        self.disputed = None
        self._last_was_illegal: set[Seat] = set()
        """The players whose last card on a centre pile was a foul, and has not gone back."""

    def _wrong_rank(self, move: Move, seat: Seat, onto: Card | None) -> Foul:
        return Foul(move.t, Rule.WRONG_RANK, seat, move.card, onto)

    def _play(self, move: Move, seat: Seat, source: Place) -> list[Event]:
        card, target = move.card, move.target
        onto, earlier = self.table.top(target), self._last_on.get(target)
        is_on = not self.deal_is_over
        plays_on = is_on and self.must_put_back(seat, source)
        mismatch = self._carry(move, source)
        fits, calls = self.fits(card, onto), list[Event]()
        race = self._race(move, seat, earlier)
        if not fits and not move.overruled:
            sure = fits is False and onto is not None and is_on and not mismatch
            calls = race or self._call(move, self._wrong_rank(move, seat, onto), sure=sure)
        if plays_on and not calls:
            calls = self._call(move, Foul(move.t, Rule.PLAYED_ON, seat, card, onto))
        verdict = self._verdict(calls)
        self._last_was_illegal.discard(seat)
        if verdict is Verdict.ILLEGAL:
            self._last_was_illegal.add(seat)
        on_disputed = earlier is not None and earlier.verdict is not Verdict.LEGAL
        on_disputed |= move.overruled or bool(race) or not fits
        beneath = earlier if earlier and self._is_close(earlier.move, move) else None
        self._last_on[target] = Landed(move, onto, verdict, on_disputed, beneath)
        self.disputed = move if calls else None
        if move.two_hands and not self.rules.two_hands and is_on:
            calls += self._call(move, Foul(move.t, Rule.TWO_HANDS, seat, card))
        play = events.Play(move.t, seat, card, onto, verdict, source=source, target=target)
        return [*mismatch, play, *calls]

    def _put_back(self, move: Move, seat: Seat, source: Place) -> list[Event]:
        landed = self._last_on.pop(source, None)
        if landed and landed.on_disputed and landed.beneath and landed.move.seat is not seat:
            self._uncover(source, move.card)
        mismatch = self._carry(move, source)
        self.disputed = None
        self._last_was_illegal.discard(seat)
        # A card on top of an illegal one has to come off for that one to go back.
        stood = landed and landed.verdict is Verdict.LEGAL and not landed.on_disputed
        foul = Foul(move.t, Rule.TAKE_BACK, seat, move.card)
        calls = self._call(move, foul) if stood and not mismatch and not self.deal_is_over else []
        put_back = events.PutBack(move.t, seat, move.card, source=source, target=move.target)
        return [*mismatch, put_back, *calls]

    def _uncover(self, centre: Place, card: Card) -> None:
        """The player who was first in a race may give way, and draw that card from beneath."""
        pile = self.table.face_up[centre]
        if pile[-2:-1] == [card]:
            pile[-2:] = reversed(pile[-2:])

    def _race(self, move: Move, seat: Seat, first: Landed | None) -> list[Event]:
        """The opponent's card that got in first, on a card that this one would have fitted."""
        while first and self._is_close(first.move, move):
            if first.move.seat is not seat and self.fits(move.card, first.onto) is not False:
                margin = round(max(move.t - first.move.t, 0), 3)  # a camera's times can cross
                too_close = margin <= (move.within or 0) + (first.move.within or 0)
                return [events.Race(move.t, seat, self.opponent(seat), margin, too_close)]
            first = first.beneath
        return []

    def _is_close(self, first: Move, second: Move) -> bool:
        return round(second.t - first.t, 3) <= RACE_SECONDS + (0 if self.exact else TIMING_ERROR)


def are_neighbours(card: Card, onto: Card, *, wrap: bool, equal: bool) -> bool | None:
    """Whether one is a rank above the other; None if a rank is unknown, or is a joker's."""
    if not card.rank or not onto.rank or _JOKER in (card.rank, onto.rank):
        return None
    step = abs(card.rank - onto.rank)
    return step == 1 or (wrap and step == _KING_TO_ACE) or (equal and step == 0)
