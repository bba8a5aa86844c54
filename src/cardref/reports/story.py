"""A record as a run of moments, each with the table as it then lay."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf
from typing import NamedTuple, TypeVar

from cardref.catalogue import tr
from cardref.referee import Card, Game, Place, Record, RecordError, Seat
from cardref.referee.actions import Action, Deal, Move, Pause, See
from cardref.referee.events import Doubt, Event, GameOver, PutBack, RoundOver, Rule
from cardref.referee.slips import checked
from cardref.voice.script import card_text

MOST_ACTIONS = 20_000
"""Forty long games. Each moment is kept in memory."""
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


class _Stop(NamedTuple):
    start: float
    end: float
    lost_before: float
    """The seconds of all earlier pauses."""


@dataclass(frozen=True)
class Story:
    record: Record
    game: Game
    """As it stands at the end."""
    moments: list[Moment]

    @classmethod
    def of(cls, record: Record) -> "Story":
        _refuse_if_too_long(record)
        game, moments = record.new_game(), []
        for action, (events, _) in zip(record.actions, checked(record, game), strict=True):
            face_up = game.table.face_up.items()
            piles = {place: tuple(pile[-DEEPEST_PILE:]) for place, pile in face_up if pile}
            left = {seat: game.cards_left(seat) for seat in game.seats}
            plays = {seat: game.plays(seat) for seat in game.seats}
            moments.append(Moment(action, events, piles, left, plays))
        return cls(record, game, moments)

    def all(self, kind: type[E]) -> list[E]:
        return [e for moment in self.moments for e in moment.events if isinstance(e, kind)]

    @property
    def rounds_won(self) -> Counter[Seat | None]:
        return Counter(end.seat for end in self.all(RoundOver))

    @property
    def outcome(self) -> GameOver | None:
        return next(reversed(self.all(GameOver)), None)

    def played(self, t: float) -> float:
        """A time on a clock that stands still in the pauses."""
        pause = self._last_pause_before(t)
        return pause.start - pause.lost_before + max(t - pause.end, 0) if pause else t

    def is_paused_at(self, t: float) -> bool:
        pause = self._last_pause_before(t)
        return pause is not None and t <= pause.end

    def excused(self) -> set[int]:
        """By index, the actions that were made in a pause, or take away a card that came in one."""
        excused, came_in_a_pause = set(), dict[Place | None, bool]()
        for index, action in enumerate(self.record.actions):
            is_paused = self.is_paused_at(action.t)
            if is_paused or (isinstance(action, Move) and came_in_a_pause.get(action.source)):
                excused.add(index)
            if isinstance(action, Move):
                came_in_a_pause[action.target] = is_paused
        return excused

    def _last_pause_before(self, t: float) -> _Stop | None:
        count = bisect_left(self._stops, t, key=lambda stop: stop.start)
        return self._stops[count - 1] if count else None

    @cached_property
    def _stops(self) -> list[_Stop]:
        """The pauses in order. One that begins within another is cut to what it adds."""
        stops, end, lost = [], -inf, 0.0
        pauses = (action for action in self.record.actions if isinstance(action, Pause))
        for pause in sorted(pauses, key=lambda pause: pause.t):
            start, end = max(pause.t, end), max(pause.t + pause.seconds, end)
            stops.append(_Stop(start, end, lost))
            lost += end - start
        return stops


def _refuse_if_too_long(record: Record) -> None:
    if len(record.actions) > MOST_ACTIONS:
        raise RecordError(tr("record.too_long_to_analyse", most=MOST_ACTIONS))


LOOK_AHEAD = 40
"""Actions."""


def with_hindsight(record: Record) -> tuple[Record, dict[int, str]]:
    """The record with its unread cards named, and what settled each move, by its index."""
    _refuse_if_too_long(record)
    actions, judged, settled = list(record.actions), list(record.judged()), {}
    for index, move in enumerate(actions):
        if not isinstance(move, Move) or (later := _next_at_its_pile(actions, index, move)) is None:
            continue
        doubted = any(isinstance(e, Doubt) and e.rule is Rule.WRONG_RANK for e in judged[index])
        if card := _better_look(actions[later], move):
            actions[index] = replace(move, card=card)
            settled[index] = tr("report.seen_later", card=card_text(card))
        elif doubted and any(isinstance(e, PutBack) and e.seat is move.seat for e in judged[later]):
            settled[index] = tr("report.went_back")
    return replace(record, actions=actions), settled


def _next_at_its_pile(actions: list[Action], index: int, move: Move) -> int | None:
    for later, action in enumerate(actions[index + 1 : index + LOOK_AHEAD], index + 1):
        if isinstance(action, Deal):
            return None
        if isinstance(action, See) and action.place == move.target:
            return later
        if isinstance(action, Move) and move.target in {action.source, action.target}:
            return later
    return None


def _better_look(sequel: Action, move: Move) -> Card | None:
    """The name of a card that landed unread, from when it was next seen or picked up."""
    if isinstance(sequel, See) or (isinstance(sequel, Move) and sequel.source == move.target):
        return sequel.card if sequel.card and sequel.card.rank and not move.card.rank else None
    return None
