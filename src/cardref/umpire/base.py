"""What umpiring both games shares: keeping the game in step with the table."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from typing import Generic, TypeAlias, TypeVar

from cardref.calibration.advice import Advice
from cardref.calibration.layout import Layout
from cardref.referee.actions import Action, Move, See, Take, TurnUp, Wait
from cardref.referee.cards import JOKER, Card
from cardref.referee.game import Game
from cardref.referee.table import Place, Role, Seat
from cardref.tracking.arrivals import Habits
from cardref.tracking.observations import Happening, Landing, Reach, Survey
from cardref.umpire.notices import Notice

Step: TypeAlias = Action | Notice
G = TypeVar("G", bound=Game)

ADOPT_WAIT = 0.7
"""Seconds of stillness after which the table is believed over the game."""


class Phase(Enum):
    DEALT = auto()
    """Nothing has been played, and the deal may not be finished."""
    PLAYING = auto()
    OVER = auto()


class Umpire(ABC, Generic[G]):
    """Follows one deal. Its caller applies each action to the game before it asks for the next."""

    habits: Habits

    def __init__(self, game: G, layout: Layout) -> None:
        self.game, self.layout = game, layout
        self.phase = Phase.DEALT
        self.survey = Survey(0, {}, 0, clear_since=None)
        self._said: set[Notice] = set()

    def steps(self, happenings: Sequence[Happening], survey: Survey) -> Iterator[Step]:
        self.survey = survey
        for step in self._steps(happenings):
            if isinstance(step, Move | Take | Wait) and not self._may_accuse(step):
                yield replace(step, sure=False)
            else:
                yield step

    @property
    def is_under_way(self) -> bool:
        """Until then, the cards may turn out to be another deal."""
        return self.phase is Phase.PLAYING

    def resume(self) -> None:
        """The players say that it is not over."""
        self.phase = Phase.PLAYING

    def _steps(self, happenings: Sequence[Happening]) -> Iterator[Step]:
        for happening in sorted(happenings, key=_began):
            yield from self._follow(happening)
        if self.phase is Phase.PLAYING:
            yield from self._adopt_table()
        if self.phase is not Phase.OVER:
            yield from self._calls()

    def _may_accuse(self, action: Action) -> bool:
        """In a game without jokers, what looks like one is more likely a boldly drawn back."""
        is_joker = isinstance(action, Move) and action.card == JOKER
        return self._is_plainly_this_game and (self.game.rules.jokers_wild or not is_joker)

    @property
    @abstractmethod
    def _is_plainly_this_game(self) -> bool: ...

    @abstractmethod
    def _follow(self, happening: Happening) -> Iterator[Step]: ...

    @abstractmethod
    def _calls(self) -> Iterator[Step]:
        """What is due because of how the table lies."""

    @property
    def _still_for(self) -> float:
        return self.survey.t - self.survey.still_since

    def _once(self, notice: Notice) -> Iterator[Notice]:
        """A notice carries the time at which the table stilled, so this is once for each lull."""
        if notice not in self._said:
            self._said.add(notice)
            yield notice

    def _agrees(self, place: Place) -> bool:
        """Whether the game has what the table shows there, beyond doubt."""
        seen, known = self.survey.card(place), self.game.table.top(place)
        if place in self.survey.doubtful or place in self.survey.pending:
            return False
        return seen.rank is known.rank if seen and known else seen is known

    def _agrees_roughly(self, place: Place) -> bool:
        """Whether both have a card there, or neither has."""
        has_card = self.game.table.top(place) is not None
        return place not in self.survey.pending and has_card == (
            self.survey.card(place) is not None
        )

    def _adopt_table(self) -> Iterator[Step]:
        survey = self.survey
        settled = self._still_for >= ADOPT_WAIT and not survey.pending and not survey.in_flight
        for place in survey.tops:
            if place.role is Role.STOCK or place in survey.pending:
                continue
            seen, known = self.survey.card(place), self.game.table.top(place)
            if seen and not known and place.role in {Role.ROW, Role.PAYOFF}:
                yield TurnUp(round(survey.since[place], 2), seen, place)
            elif settled and place not in survey.hidden and _tells_more(seen, known):
                yield See(round(survey.still_since, 2), seen, place)
                if not (seen and known and seen.may_be(known)):
                    yield from self._once(Advice.LOST_TRACK)

    def _uncover(self, landing: Landing) -> Iterator[See]:
        """Makes the game's top card the one that the landing was seen to cover."""
        if _tells_more(landing.onto, self.game.table.top(landing.target)):
            yield See(round(landing.t, 2), landing.onto, landing.target)

    @staticmethod
    def _move(landing: Landing, seat: Seat | None, source: Place | None, *, sure: bool) -> Move:
        odds, within = round(landing.odds, 4), round(landing.within, 2)
        t = round(max(landing.t, 0), 2)
        return Move(
            t, seat, landing.card, source, landing.target, odds=odds, within=within, sure=sure
        )


def _began(happening: Happening) -> float:
    """A reach may outlast the landing of the card that it drew."""
    return happening.began if isinstance(happening, Reach) else happening.t


def _tells_more(seen: Card | None, known: Card | None) -> bool:
    if not seen or not known:
        return seen is not known
    return seen.rank not in {None, known.rank} or bool(
        seen.rank and seen.suit and seen.is_red != known.is_red
    )
