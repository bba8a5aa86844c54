"""Follows the spit cards through a round: which flips are due, whose they are, and the last."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from math import inf

from cardref.referee.actions import Count
from cardref.referee.spit import Spit
from cardref.referee.spit_cards import CENTRES
from cardref.referee.table import Place, Role, Seat
from cardref.tracking.observations import Blank, Landing, Reach, Survey

LATE_FLIP = 3.0
"""Seconds by which one player's flip may follow the other's."""
ONE_REACH = 0.6
"""Seconds between a hand's leaving the spit cards and the landing of the card that it took."""
LAST_CARD = 2.5
"""Seconds between a flip and the sight of its stock gone."""


class Flips:
    def __init__(self, game: Spit) -> None:
        self._game = game
        self._due_until = dict.fromkeys(CENTRES, -inf)
        self._arms: defaultdict[Place, Counter[Seat]] = defaultdict(Counter)
        self._latest: dict[Seat, float] = {}
        self._stocks: set[Place] = set()
        self._run_out: set[Seat] = set()
        self._reached_at: dict[Seat | None, float] = {None: -inf}

    def called(self) -> None:
        self._due_until = dict.fromkeys(CENTRES, inf)

    def is_due(self, centre: Place, t: float) -> bool:
        return t <= self._due_until[centre]

    def may_lie_unseen(self, centre: Place, t: float) -> bool:
        """A flip is due there, and not from a player who has none left."""
        none_has_flipped = self._due_until[centre] == inf
        return self.is_due(centre, t) and (none_has_flipped or self.one_is_awaited(t))

    def suspect(self, landing: Landing) -> None:
        """A card from nowhere may have been a flip, and then the other player's is due."""
        for centre in set(CENTRES) - {landing.target}:
            self._due_until[centre] = max(self._due_until[centre], landing.t + LATE_FLIP)

    def played_on(self, centre: Place) -> None:
        self._due_until[centre] = -inf

    def one_is_awaited(self, t: float) -> bool:
        cards = self._game.cards
        has_none = cards.counted and not all(map(cards.in_stock, self._game.seats))
        is_alone = has_none or cards.one_spits_alone
        return not is_alone and any(self.is_due(at, t) for at in CENTRES)

    def flipped(self, landing: Landing) -> Seat | None:
        """Whose card it was: by the arm, or else by who has flipped onto each pile before."""
        centre, t = landing.target, landing.t
        if not self.is_due(centre, t):
            self.called()
        self._due_until = {
            at: -inf if at == centre else min(due, t + LATE_FLIP)
            for at, due in self._due_until.items()
        }
        if landing.by:
            self._arms[centre][landing.by] += 1
        opponent = self._game.cards.opponent
        votes = Counter(self._arms[centre])
        for other in set(CENTRES) - {centre}:
            votes.update({opponent[seat]: count for seat, count in self._arms[other].items()})
        seat = landing.by or max(votes, key=votes.__getitem__, default=None)
        if seat:
            self._latest[seat] = t
            self._run_out.discard(seat)
        return seat

    def recounts(self, survey: Survey) -> Iterator[Count]:
        """A stock that vanishes with a flip has run out, unless it was just being picked up."""
        cards = self._game.cards
        for place, top in survey.tops.items():
            if place.role is Role.STOCK and top is Blank.FACE_DOWN:
                self._stocks.add(place)
            elif (
                place in self._stocks
                and top is Blank.EMPTY
                and survey.t - survey.since[place] > LAST_CARD
            ):
                self._stocks.remove(place)
                seat = self._owner(place, survey.since[place])
                if seat and cards.flips[seat] > 1 and not cards.refilled:
                    self._run_out.add(seat)
                    yield Count(round(survey.t, 2), 0, cards.stock[seat])

    def none_are_left(self, survey: Survey) -> bool:
        cards = self._game.cards
        left = sum(map(cards.in_stock, self._game.seats))
        is_counted = all(map(cards.layout_is_counted, self._game.seats))
        all_gone = len(self._run_out) == len(self._game.seats) or (is_counted and not left)
        return all_gone and not survey.stocks

    def reached(self, reach: Reach) -> None:
        self._reached_at[reach.by] = reach.t
        if reach.by:
            self._arms[reach.place][reach.by] += 1

    def none_was_taken(self, t: float, survey: Survey) -> bool:
        """Both players' spit cards lie in view, and no hand has been near them lately."""
        is_hidden = any(place.role is Role.STOCK for place in survey.hidden)
        in_view = survey.stocks == len(self._game.seats) and not is_hidden
        return in_view and t - max(self._reached_at.values()) > LAST_CARD

    def reached_alone(self, seat: Seat | None, t: float) -> bool:
        """That player's hand was just at the spit cards, and no other has been lately."""
        lately = {by for by, at in self._reached_at.items() if t - at < LAST_CARD}
        return seat is not None and lately == {seat} and t - self._reached_at[seat] < ONE_REACH

    def may_answer(self, flip: Landing, survey: Survey) -> bool:
        """The other player has been at the spit cards, and may have flipped one that is unclear."""
        theirs = (
            t
            for seat, t in self._reached_at.items()
            if seat and seat is not flip.by and t - self._latest.get(seat, -inf) > ONE_REACH
        )
        is_unclear = any(at in survey.doubtful for at in CENTRES if at != flip.target)
        return is_unclear and any(0 < flip.t - t < LATE_FLIP for t in theirs)

    def _owner(self, stock: Place, gone_at: float) -> Seat | None:
        arms = self._arms[stock]
        seat = max(arms, key=arms.__getitem__, default=None)
        return seat if seat and abs(self._latest.get(seat, inf) - gone_at) < LAST_CARD else None
