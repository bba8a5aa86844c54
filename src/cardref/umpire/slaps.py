"""Centre piles of Spit that leave the table: slapped, slapped too soon, or only squared up."""

from collections.abc import Iterator
from dataclasses import replace
from math import inf

from cardref.referee.actions import Take
from cardref.referee.spit_cards import CENTRES
from cardref.referee.table import Role
from cardref.tracking.observations import Removal, Survey
from cardref.umpire.rows import Rows

SQUARING = 1.9
"""Seconds within which a pile that was lifted to be tidied is back."""
PUT_BACK = 8.0
"""Seconds for which the game waits for a pile that was taken too soon."""


class Slaps:
    def __init__(self) -> None:
        self.latest = -inf
        self._early: Take | None = None

    def taken(self, removal: Removal, rows: Rows) -> Iterator[Take]:
        take = Take(round(removal.t, 2), removal.by, removal.place)
        if rows.in_play and not self._early:
            self._early = replace(take, sure=removal.sure and _plainly_goes_on(rows))
            return
        # With both piles gone, the players agree that the round is over.
        for each in filter(None, (self._early, take)):
            yield replace(each, sure=not rows.in_play)
        self._early = None

    def stayed_away(self, rows: Rows) -> Iterator[Take]:
        take, survey = self._early, rows.survey
        if take and survey.card(take.place):
            self._early = None
        elif take and (survey.t - take.t >= SQUARING or not rows.in_play):
            self._early = None
            yield take

    def may_come_back(self, survey: Survey) -> bool:
        return survey.t - self.latest < PUT_BACK and not all(map(survey.card, CENTRES))

    def have_cleared(self, survey: Survey) -> bool:
        return self.latest > -inf and not any(map(survey.card, CENTRES))


def _plainly_goes_on(rows: Rows) -> bool:
    game = rows.game
    rows_stand = all(
        game.table.tops(Role.ROW, seat) and rows.piles(seat) and game.cards_left(seat) > 1
        for seat in game.seats
    )
    return rows_stand and (any(map(game.plays, game.seats)) or rows.survey.stocks > 0)
