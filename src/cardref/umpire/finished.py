"""Finished stacks that are put away face up, where they would pass for piles of the game."""

from dataclasses import replace

from cardref.referee.cards import Card
from cardref.referee.spite_and_malice import SpiteAndMalice
from cardref.referee.table import Place, Role
from cardref.tracking.observations import Happening, Landing, Removal, Survey

ONE_REACH = 2.0
"""Seconds in which a stack that was picked up is put down again."""


class FinishedStacks:
    def __init__(self, game: SpiteAndMalice) -> None:
        self._game = game
        self._lifted: dict[Card, float] = {}
        self._places: set[Place] = set()

    def claims(self, happening: Happening) -> bool:
        """Whether it is such a stack being put down, and so no move."""
        if isinstance(happening, Removal) and (top := self._last_card(happening.place)):
            self._lifted[top] = happening.t
        if not isinstance(happening, Landing):
            return False
        cards = [card for card, t in self._lifted.items() if happening.t - t < ONE_REACH]
        cards += filter(None, map(self._last_card, self._game.table.tops(Role.CENTRE)))
        is_fresh_spot = not happening.onto or happening.target in self._places
        if happening.card in cards and is_fresh_spot and not happening.source:
            self._places.add(happening.target)
            return True
        self._places -= {happening.source, happening.target}  # it is a pile of the game after all
        return False

    def left_out_of(self, survey: Survey) -> Survey:
        self._places = {at for at in self._places if isinstance(survey.tops.get(at), Card)}
        tops = {at: top for at, top in survey.tops.items() if at not in self._places}
        return replace(survey, tops=tops)

    def _last_card(self, centre: Place) -> Card | None:
        return self._game.table.top(centre) if self._game.height(centre) == 0 else None
