"""A deal of Spit as it is seen, and whether it is wrong or only unfinished."""

from collections.abc import Iterator
from dataclasses import replace

from cardref.calibration.layout import Layout
from cardref.referee.actions import Deal
from cardref.referee.cards import Card
from cardref.referee.spit import Spit
from cardref.referee.table import Role, Seat
from cardref.tracking.observations import Survey
from cardref.umpire.notices import Chore, Reminder


class Deals:
    def __init__(self, game: Spit, layout: Layout) -> None:
        self._game, self._layout = game, layout
        self._misdealt = False
        self._short_rows: set[tuple[Seat, tuple[Card | None, ...]]] = set()

    def at_first_play(self, survey: Survey) -> Iterator[Deal]:
        """A row that lay plainly short is a misdeal only now: it might have been unfinished."""
        for deal in self._seen(survey):
            is_plain = (deal.seat, deal.tops) in self._short_rows
            yield replace(deal, sure=is_plain or not self._game.would_be_misdeal(deal))

    def are_left_over(self, survey: Survey) -> bool:
        """Whether these are mostly the last round's cards, which are yet to be gathered up."""
        old = set() if self._misdealt else set(self._game.table.tops(Role.ROW).values())
        tops = [top for deal in self._seen(survey) for top in deal.tops if top]
        return 2 * len(old.intersection(tops)) > len(tops)

    def wrong(self, survey: Survey) -> list[Deal]:
        return list(filter(self._game.would_be_misdeal, self._seen(survey)))

    def objections(self, survey: Survey) -> Iterator[Deal | Reminder]:
        wrong = self.wrong(survey)
        long = [deal for deal in wrong if sum(map(bool, deal.tops)) > self._game.cards.piles]
        if long and not self._misdealt:
            self._misdealt = True
            yield from (replace(deal, sure=deal in long) for deal in self._seen(survey))
        for deal in (deal for deal in wrong if deal not in long):
            self._short_rows.add((deal.seat, deal.tops))
            yield Reminder(deal.t, deal.seat, Chore.FILL_SPACE)

    def _seen(self, survey: Survey) -> list[Deal]:
        t, joined = round(survey.still_since, 2), not self._layout.fresh_deal
        spare = survey.stocks == len(self._game.seats)
        places = self._layout.spots.keys() | survey.tops.keys()
        rows = {seat: sorted(at for at in places if at.seat is seat) for seat in self._game.seats}
        return [
            Deal(t, seat, tuple(map(survey.card, row)), joined, spare, sure=False)
            for seat, row in rows.items()
        ]
