"""Scenes in, events out: looks for a deal, follows the round, then looks for the next."""

from collections import Counter
from dataclasses import dataclass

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
"""A problem must last this long before it is worth a sentence: dealing takes a while."""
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
        self._finding: Advice | None = None
        """What is wrong with the table, or None if nothing is."""
        self._finding_since: float | None = None
        self._advised: set[Advice] = set()
        self._problems: Counter[Advice] = Counter()
        self.rounds_found = 0

    @property
    def searching(self) -> bool:
        return self._round is None

    @property
    def commonest_problem(self) -> Advice:
        return max(self._problems, key=self._problems.__getitem__, default=Advice.NO_CARDS)

    def update(self, scene: Scene) -> list[Event | Advice]:
        return self._follow(scene, self._round) if self._round else self._search(scene)

    def _search(self, scene: Scene) -> list[Event | Advice]:
        found = self._game.find_table(scene)
        problem = found if isinstance(found, Advice) else None
        if problem is not self._finding or self._finding_since is None:
            self._finding, self._finding_since = problem, scene.t
        lasted = scene.t - self._finding_since
        if isinstance(found, Advice):
            self._problems[found] += 1
            # Between rounds the players know how to set up.
            return self._advise(found) if lasted >= ADVICE_SECONDS and not self.rounds_found else []
        if lasted >= STEADY_SECONDS:
            self._begin(found, scene.t)
        return []

    def _begin(self, layout: Layout, t: float) -> None:
        referee = self._game.referee(layout)
        self._round = _Round(Tracker(layout, referee.fits, t), referee)
        self._finding_since = None
        self.rounds_found += 1

    def _follow(self, scene: Scene, current: _Round) -> list[Event | Advice]:
        reports: list[Event | Advice] = [
            event
            for observation in current.tracker.update(scene)
            for event in current.referee.judge(observation, scene.t)
        ]
        blind_for = scene.t - current.tracker.saw_cards_at
        if current.referee.finished(scene.t) or blind_for >= GIVE_UP_SECONDS:
            self._round = None
        elif blind_for >= BLIND_SECONDS:
            reports += self._advise(Advice.LOST_SIGHT)
        else:
            self._advised.discard(Advice.LOST_SIGHT)
        return reports

    def _advise(self, advice: Advice) -> list[Event | Advice]:
        is_new = advice not in self._advised
        self._advised.add(advice)
        return [advice] if is_new else []
