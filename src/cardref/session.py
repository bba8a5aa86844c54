"""Scenes in, events out: looks for a deal, follows the round, then looks for the next."""

from collections import deque
from dataclasses import dataclass
from math import inf
from statistics import mode

from cardref.calibration.advice import Advice
from cardref.calibration.layout import Layout
from cardref.games import Game
from cardref.referee.events import Event
from cardref.referee.game import Referee
from cardref.tracking.tracker import Tracker
from cardref.vision.sighting import Scene

STEADY_SECONDS = 0.25
"""A layout must be found for this long before it is believed."""
ADVICE_SECONDS = 6.0
SHUFFLE_SECONDS = 40.0
"""After a round, the players have this much longer before they hear advice."""
BLIND_SECONDS = 2.0
GIVE_UP_SECONDS = 6.0


@dataclass(frozen=True)
class _Round:
    tracker: Tracker
    referee: Referee


class Session:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._round: _Round | None = None
        self._found_since = inf
        self._next_advice_at = ADVICE_SECONDS
        self._advised: set[Advice] = set()
        self._problems: deque[Advice] = deque(maxlen=45)
        self.rounds_found = 0

    @property
    def searching(self) -> bool:
        return self._round is None

    @property
    def problem(self) -> Advice:
        """What has mostly been wrong with the table lately."""
        return mode(self._problems or [Advice.NOT_A_DEAL])

    def update(self, scene: Scene) -> list[Event | Advice]:
        return self._follow(scene, self._round) if self._round else self._search(scene)

    def _search(self, scene: Scene) -> list[Event | Advice]:
        found = self._game.find_table(scene)
        if isinstance(found, Layout):
            self._found_since = min(self._found_since, scene.t)
            if scene.t - self._found_since >= STEADY_SECONDS:
                self._begin(found, scene.t)
            return []
        self._found_since = inf
        self._problems.append(found)
        if scene.t < self._next_advice_at:
            return []
        self._next_advice_at = scene.t + ADVICE_SECONDS
        return self._advise(self.problem)

    def _begin(self, layout: Layout, t: float) -> None:
        referee = self._game.referee(layout)
        self._round = _Round(Tracker(layout, referee.fits, t), referee)
        self._found_since = inf
        self._advised.clear()
        self.rounds_found += 1

    def _follow(self, scene: Scene, current: _Round) -> list[Event | Advice]:
        reports: list[Event | Advice] = [
            event
            for observation in current.tracker.update(scene)
            for event in current.referee.judge(observation, scene.t)
        ]
        blind_for = scene.t - current.tracker.saw_cards_at
        if current.referee.finished(scene.t) or blind_for >= GIVE_UP_SECONDS:
            self._round, self._next_advice_at = None, scene.t + SHUFFLE_SECONDS
        elif blind_for >= BLIND_SECONDS:
            reports += self._advise(Advice.LOST_SIGHT)
        else:
            self._advised.discard(Advice.LOST_SIGHT)
        return reports

    def _advise(self, advice: Advice) -> list[Event | Advice]:
        is_new = advice not in self._advised
        self._advised.add(advice)
        return [advice] if is_new else []
