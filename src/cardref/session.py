"""Scenes in, reports out: looks for a deal, follows it, then looks for the next."""

from collections import deque
from dataclasses import dataclass, field, replace
from statistics import mode
from typing import Any

from cardref.calibration.advice import Advice
from cardref.calibration.finding import find_table
from cardref.calibration.layout import Layout
from cardref.match import Match
from cardref.referee.actions import Action
from cardref.referee.cards import Card
from cardref.referee.record import Record
from cardref.referee.rules import GameName, HouseRules
from cardref.referee.spit import Spit
from cardref.referee.spite_and_malice import PARTNERSHIP, SpiteAndMalice
from cardref.referee.table import Place, Seat
from cardref.tracking.tracker import Tracker
from cardref.umpire.base import Phase, Umpire
from cardref.umpire.notices import Report
from cardref.umpire.spit import SpitUmpire
from cardref.umpire.spite_and_malice import SpiteAndMaliceUmpire
from cardref.vision.sighting import Scene, Sighting

STEADY_SECONDS = {"spit": 0.25, "spite-and-malice": 0.8}
"""A layout must be found for this long before it is believed. A few piles prove less."""
UNLIKELY_SECONDS = 2.0
"""The same with no stock, or while the other game is unfinished: half a deal of Spit is alike."""
SEARCH_SECONDS = 0.13
"""Between searches for a newer deal than the one that is in view."""
ADVICE_SECONDS = 6.0
SHUFFLE_SECONDS = 40.0
"""After a round, the players have this much longer before they hear advice."""
LOST_SECONDS = 0.8
"""Without sight of the known piles, after which the table is looked for afresh."""
BLIND_SECONDS = 2.0
ABANDONED_SECONDS = 600.0
"""After which a deal of Spit is a new game, and not the next round."""


@dataclass(frozen=True)
class Setup:
    game: GameName | None = None
    """None to tell it from the deal."""
    rules: HouseRules = field(default_factory=HouseRules)
    names: tuple[str, ...] = ()
    """Clockwise, from the bottom or the left of the picture."""


@dataclass(frozen=True)
class _Deal:
    tracker: Tracker
    umpire: Umpire[Any]


class Session:
    def __init__(self, setup: Setup | None = None, start: float = 0) -> None:
        self.setup = setup or Setup()
        self.match: Match | None = None
        self._deal: _Deal | None = None
        self._now = self._played_at = self._search_at = start
        self._found: tuple[Layout, float] | None = None
        self._searched: tuple[list[Sighting], GameName | None, Layout | Advice]
        self._searched = [], None, Advice.NO_CARDS
        self._next_advice_at = start + ADVICE_SECONDS
        self._advised: set[Advice] = set()
        self._problems: deque[Advice] = deque(maxlen=45)

    @property
    def has_table(self) -> bool:
        return self._deal is not None and self._blind_for(self._deal) < LOST_SECONDS

    @property
    def problem(self) -> Advice:
        """What has mostly been wrong with the table lately."""
        return mode(self._problems or [Advice.NOT_A_DEAL])

    @property
    def why_no_game(self) -> str:
        return "A deal was seen, but nobody played." if self.match else self.problem.value

    def update(self, scene: Scene) -> list[Report]:
        self._now = scene.t
        reports = self._follow(scene, self._deal) if self._deal else []
        if scene.mirrored:
            reports += self._advise(Advice.MIRRORED)
        between_deals = self._deal and not self._deal.umpire.is_under_way
        if not self.has_table or (between_deals and scene.t >= self._search_at):
            self._search_at = scene.t + SEARCH_SECONDS
            reports += self._search(scene)
        return reports

    def overrule(self, index: int) -> None:
        if self.match:
            had_ended = self._has_ended()
            self.match.overrule(index)
            if self._deal and had_ended and not self._has_ended():
                self._deal.umpire.resume()

    def correct(self, place: Place, card: Card) -> None:
        if self.match and self._deal:
            self.match.correct(place, card)
            self._deal.tracker.correct(place, card)

    def _blind_for(self, deal: _Deal) -> float:
        return self._now - deal.tracker.saw_table_at

    def _follow(self, scene: Scene, deal: _Deal) -> list[Report]:
        assert self.match
        reports: list[Report] = []
        for step in deal.umpire.steps(*deal.tracker.update(scene)):
            reports += self.match.apply(step) if isinstance(step, Action) else [step]
        blind_for, phase = self._blind_for(deal), deal.umpire.phase
        if phase is not Phase.DEALT:
            self._played_at = scene.t
            self._next_advice_at = scene.t + SHUFFLE_SECONDS
        if blind_for >= BLIND_SECONDS and phase is Phase.PLAYING:
            reports += self._advise(Advice.LOST_SIGHT)
        elif blind_for >= BLIND_SECONDS:
            self._deal = None
        elif Advice.LOST_SIGHT in self._advised:
            self._advised.remove(Advice.LOST_SIGHT)
            reports.append(Advice.BACK)
        return reports

    def _search(self, scene: Scene) -> list[Report]:
        game = self.setup.game or self._game_under_way()
        if not scene.sightings or self._searched[:2] != (scene.sightings, game):
            self._searched = scene.sightings, game, self._find(scene, game)
        found = self._searched[2]
        if isinstance(found, Layout):
            if not self._found or not _is_alike(self._found[0], found):
                self._found = found, scene.t
            is_likely = game in {None, found.game} and (found.full_deal or found.game == "spit")
            wait = STEADY_SECONDS[found.game] if is_likely else UNLIKELY_SECONDS
            steady = scene.t - self._found[1] >= wait
            return self._begin(found) if steady and self._is_new(found) else []
        self._found = None
        self._problems.append(found)
        if scene.t < self._next_advice_at or self.has_table:
            return []
        self._next_advice_at = scene.t + ADVICE_SECONDS
        return self._advise(self.problem)

    def _find(self, scene: Scene, expected: GameName | None) -> Layout | Advice:
        found = find_table(scene, self.setup.rules, expected)
        if isinstance(found, Layout) or expected == self.setup.game:
            return found
        other = find_table(scene, self.setup.rules, None)
        return other if isinstance(other, Layout) and other.fresh_deal else found

    def _game_under_way(self) -> GameName | None:
        match = self.match
        is_on = match and match.record.actions and not match.game.outcome
        return match.record.game if match and is_on and self._now < self._next_advice_at else None

    def _is_new(self, found: Layout) -> bool:
        """Whether a table that was found is other than the one that is being followed."""
        phase = self._deal.umpire.phase if self._deal else None
        if self._deal and phase is Phase.DEALT and self.has_table:
            return found.fresh_deal and found.is_further_dealt_than(self._deal.umpire.layout)
        if found.game == "spite-and-malice":
            # A hand over the side stacks leaves much the same piles in view as a new deal has.
            return phase is not Phase.PLAYING or Advice.LOST_SIGHT in self._advised
        if found.fresh_deal:
            return found.full_deal or self.match is not None or self.setup.game == "spit"
        return phase is Phase.PLAYING or (phase is None and not self._has_ended())

    def _has_ended(self) -> bool:
        game = self.match and self.match.game
        return bool(game and (game.outcome or (isinstance(game, Spit) and game.round_end)))

    def _begin(self, layout: Layout) -> list[Report]:
        match, first = self.match, self._deal is None
        goes_on = match and isinstance(match.game, Spit) and not match.game.outcome
        goes_on = goes_on and self._now - self._played_at < ABANDONED_SECONDS
        if (
            not match
            or not goes_on
            or (match.game.name, match.game.seats) != (layout.game, layout.seats)
        ):
            match = self.match = Match(self._new_record(layout))
        umpire: Umpire[Any]
        if isinstance(match.game, Spit):
            umpire = SpitUmpire(match.game, layout, is_named=self.setup.game == "spit")
        else:
            assert isinstance(match.game, SpiteAndMalice)
            umpire = SpiteAndMaliceUmpire(match.game, layout)
        self._deal = _Deal(Tracker(layout, umpire.habits, self._now), umpire)
        self._found = None
        self._advised &= {Advice.MIRRORED, Advice.LOST_SIGHT}
        return [Advice.READY] if first and not match.record.actions else []

    def _new_record(self, layout: Layout) -> Record:
        rules, clockwise = self.setup.rules, [seat for seat in Seat if seat in layout.seats]
        # Names that are too few or too many cannot be matched to seats.
        fitting = len(self.setup.names) == len(clockwise)
        names = dict(zip(clockwise, self.setup.names, strict=True)) if fitting else {}
        rules = replace(rules, partners=rules.partners and len(clockwise) == PARTNERSHIP)
        return Record(
            layout.game, {seat: names.get(seat, "") for seat in layout.seats}, rules, exact=False
        )

    def _advise(self, advice: Advice) -> list[Report]:
        is_new = advice not in self._advised
        self._advised.add(advice)
        return [advice] if is_new else []


def _is_alike(earlier: Layout, later: Layout) -> bool:
    """A pile may be hidden for a moment, but one more must prove that it stays."""
    return earlier.game == later.game and later.piles <= earlier.piles
