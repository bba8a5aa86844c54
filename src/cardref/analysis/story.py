"""A record as a run of moments, each with the table as it then lay."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from cardref.analysis.slips import checked
from cardref.referee.actions import Action, Move, Pause
from cardref.referee.cards import Card
from cardref.referee.errors import RecordError
from cardref.referee.events import Event, GameOver
from cardref.referee.game import Game
from cardref.referee.record import Record
from cardref.referee.table import Place, Seat

MOST_ACTIONS = 100_000
"""Two hundred long games. Each moment is kept in memory."""
DEEPEST_PILE = 52
"""No rule looks further down."""
E = TypeVar("E")


@dataclass(frozen=True)
class Moment:
    """An action, and how things stood after it."""

    action: Action
    events: list[Event]
    piles: Mapping[Place, tuple[Card, ...]]
    """The face-up cards, from the bottom of each pile."""
    left: Mapping[Seat, int]
    plays: Mapping[Seat, list[tuple[Place, Place]]]

    def top(self, place: Place) -> Card | None:
        pile = self.piles.get(place)
        return pile[-1] if pile else None

    def first(self, kind: type[E]) -> E | None:
        return next((event for event in self.events if isinstance(event, kind)), None)


@dataclass(frozen=True)
class Story:
    record: Record
    game: Game
    """As it stands at the end."""
    moments: list[Moment]

    @classmethod
    def of(cls, record: Record) -> "Story":
        refuse_if_too_long(record)
        game = record.new_game()
        moments = [
            Moment(
                action,
                events,
                {
                    place: tuple(pile[-DEEPEST_PILE:])
                    for place, pile in game.table.face_up.items()
                    if pile
                },
                {seat: game.cards_left(seat) for seat in game.seats},
                {seat: game.plays(seat) for seat in game.seats},
            )
            for action, (events, _) in zip(record.actions, checked(record, game), strict=True)
        ]
        return cls(record, game, moments)

    @property
    def outcome(self) -> GameOver | None:
        return next(reversed(self.all(GameOver)), None)

    def played(self, t: float) -> float:
        """A time on a clock that stands still in the pauses."""
        return t - sum(min(max(t - pause.t, 0), pause.seconds) for pause in self._pauses)

    def is_paused_at(self, t: float) -> bool:
        return any(0 < t - pause.t <= pause.seconds for pause in self._pauses)

    def is_excused(self, index: int) -> bool:
        """Whether an action was made in a pause, or takes away a card that came in one."""
        action = self.moments[index].action
        if self.is_paused_at(action.t) or not isinstance(action, Move) or not self._pauses:
            return self.is_paused_at(action.t)
        earlier = (moment.action for moment in reversed(self.moments[:index]))
        came = next((e for e in earlier if isinstance(e, Move) and e.target == action.source), None)
        return came is not None and self.is_paused_at(came.t)

    @cached_property
    def _pauses(self) -> list[Pause]:
        return [action for action in self.record.actions if isinstance(action, Pause)]

    def all(self, kind: type[E]) -> list[E]:
        return [
            event for moment in self.moments for event in moment.events if isinstance(event, kind)
        ]


def refuse_if_too_long(record: Record) -> None:
    if len(record.actions) > MOST_ACTIONS:
        raise RecordError(f"has more than {MOST_ACTIONS:,} actions, too many to analyse")
