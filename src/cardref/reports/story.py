"""A record as a run of moments, each with the table as it then lay."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import NamedTuple, TypeVar

from cardref.catalogue import tr
from cardref.games import GAMES, auditor_of, flaws_in
from cardref.games.auditing import Fault, Share
from cardref.hindsight.smoothing import with_hindsight
from cardref.referee import Card, Game, Place, Record, RecordError, Seat
from cardref.referee.actions import Action, Deal, Move, Pause
from cardref.referee.events import Event, GameOver, Play, PutBack, RoundOver, Verdict
from cardref.referee.slips import checked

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
        """A camera's record is told with hindsight."""
        if len(record.actions) > MOST_ACTIONS:
            raise RecordError(tr("record.too_long_to_analyse", most=MOST_ACTIONS))
        return cls.as_written(with_hindsight(record))

    @classmethod
    def as_written(cls, record: Record) -> "Story":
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

    @cached_property
    def deals(self) -> list[range]:
        """The moments of each deal that was played."""
        starts, has_play = [0], False
        for index, moment in enumerate(self.moments):
            if isinstance(moment.action, Deal) and has_play and GAMES[self.record.game].has_rounds:
                starts, has_play = [*starts, index], False
            has_play |= isinstance(moment.action, Move) or moment.first(RoundOver) is not None
        return list(map(range, starts, [*starts[1:], len(self.moments)]))

    @cached_property
    def returns(self) -> dict[int, int]:
        """For each play whose card went back, the moment at which it did."""
        lying: defaultdict[Place | None, list[tuple[int, Play]]] = defaultdict(list)
        found = {}
        for index, moment in enumerate(self.moments):
            if back := moment.first(PutBack):
                pile = lying[back.source]
                if alike := [
                    each for each in reversed(pile[-2:]) if each[1].card.may_be(back.card)
                ]:
                    pile.remove(own := max(alike, key=lambda each: each[1].card == back.card))
                    found[own[0]] = index
            if play := moment.first(Play):
                lying[play.target].append((index, play))
        return found

    @cached_property
    def faults(self) -> dict[int, list[Fault]]:
        """What is still amiss in a camera's record, by the moment at which it shows."""
        found = defaultdict(list)
        indices = {id(action): index for index, action in enumerate(self.record.actions)}
        seen = () if self.record.exact else self.record.actions
        for flaw in flaws_in(self.record.new_game(), seen):
            found[indices[id(flaw.action)]].append(flaw.fault)
        return dict(found)

    @cached_property
    def shares(self) -> list[Share]:
        return auditor_of(self.record.new_game()).shares(self.record.actions)

    def plays_in(self, moments: Iterable[int]) -> list[Play]:
        """The cards that were played fairly, and stayed."""
        plays = (self.moments[n].first(Play) for n in moments if n not in self.returns)
        fair = (play for play in plays if play and play.verdict is not Verdict.ILLEGAL)
        return [play for play in fair if not self.is_paused_at(play.t)]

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
