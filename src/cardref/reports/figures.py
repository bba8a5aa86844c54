"""Each player's figures. docs/reports.md defines them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

from cardref.games import GAMES
from cardref.referee import Place, Seat
from cardref.referee.actions import Deal, TurnUp
from cardref.referee.events import (
    Discard,
    Flip,
    Race,
    RoundOver,
)
from cardref.reports.reactions import MissedChance, Reaction, missed_plays, reactions, spoilt_plays
from cardref.reports.rounds import Round, rounds_of
from cardref.reports.story import Story


@dataclass
class Figures:
    plays: int = 0
    fouls: int = 0
    are_plays_sure: bool = True
    are_fouls_sure: bool = True
    races_won: int = 0
    seconds: float = 0
    """Of play, in a game in which the players race: the same for each."""
    timed_plays: list[Reaction] = field(default_factory=list)
    turning: list[float] = field(default_factory=list)
    """The seconds for which each face-down card lay on top before it was turned up."""
    longest_run: int = 0
    missed_chances: int = 0
    turns: list[float] = field(default_factory=list)
    """The length of each, in a game that has turns."""

    @property
    def reactions(self) -> list[float]:
        return [play.seconds for play in self.timed_plays]

    @property
    def plays_a_minute(self) -> float | None:
        return 60 * self.plays / self.seconds if self.seconds else None

    @property
    def reaction(self) -> float | None:
        return median(self.reactions) if self.reactions else None

    @property
    def turn(self) -> float | None:
        return median(self.turns) if self.turns else None


def figures(story: Story, rounds: Sequence[Round] | None = None) -> dict[Seat, Figures]:
    rounds, takes_turns = rounds or rounds_of(story), GAMES[story.record.game].takes_turns
    is_raced = story.record.timed and not takes_turns
    found = {
        seat: Figures(
            plays=sum(int(each.plays[seat].value) for each in rounds),
            fouls=sum(int(each.fouls[seat].value) for each in rounds),
            are_plays_sure=all(each.plays[seat].is_sure for each in rounds),
            are_fouls_sure=all(each.fouls[seat].is_sure for each in rounds),
            seconds=sum(each.seconds for each in rounds) if is_raced else 0,
        )
        for seat in story.game.seats
    }
    for race in story.all(Race):
        found[race.winner].races_won += 1
    for chance in missed_chances(story):
        found[chance.seat].missed_chances += 1
    for seat, reaction in reactions(story) if is_raced else ():
        found[seat].timed_plays.append(reaction)
    _measure_runs(story, found)
    if story.record.timed:
        _time_turns(story, found)
        _time_turning(story, found)
    return found


def missed_chances(story: Story) -> list[MissedChance]:
    is_raced = story.record.timed and not GAMES[story.record.game].takes_turns
    found = [*missed_plays(story), *(spoilt_plays(story) if is_raced else ())]
    return sorted(found, key=lambda chance: chance.moment)


def _measure_runs(story: Story, found: dict[Seat, Figures]) -> None:
    runner, run = None, 0
    for index, moment in enumerate(story.moments):
        for play in story.plays_in([index]):
            runner, run = play.seat, run + 1 if play.seat is runner else 1
            found[runner].longest_run = max(found[runner].longest_run, run)
        if any(isinstance(event, Flip | Discard | RoundOver) for event in moment.events):
            runner = None


def _time_turns(story: Story, found: dict[Seat, Figures]) -> None:
    """From one discard to the next player's. The first turn has no start to time."""
    for earlier, discard in pairwise(story.all(Discard)):
        if discard.seat is not earlier.seat and not story.is_paused_at(discard.t):
            found[discard.seat].turns.append(story.played(discard.t) - story.played(earlier.t))


def _time_turning(story: Story, found: dict[Seat, Figures]) -> None:
    uncovered: dict[Place, float] = {}
    for before, moment in pairwise(story.moments):
        action, t = moment.action, story.played(moment.action.t)
        if isinstance(action, Deal) or story.is_paused_at(action.t):
            uncovered.clear()
        elif (
            isinstance(action, TurnUp)
            and action.place.seat
            and action.place in uncovered
            and not action.inferred
        ):
            found[action.place.seat].turning.append(max(t - uncovered.pop(action.place), 0))
        uncovered |= dict.fromkeys(before.piles.keys() - moment.piles.keys(), t)
