"""Each player's figures. docs/reports.md defines them."""

from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from cardref.games import GAMES
from cardref.referee import Place, Rank, Seat
from cardref.referee.actions import Deal, Move, TurnUp
from cardref.referee.events import Discard, Flip, Foul, Play, PutBack, RoundOver, Rule, Verdict
from cardref.reports.story import Story

NOTICEABLE = 1.0
"""Seconds for which a play must stand before losing it is a missed chance."""


class Reaction(NamedTuple):
    seconds: float
    rank: Rank
    pile: int


@dataclass
class Figures:
    plays: int = 0
    fouls: int = 0
    seconds: float = 0
    """Of play: the same for every player."""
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


def figures(story: Story) -> dict[Seat, Figures]:
    seconds = _seconds_of_play(story) if story.record.timed else 0
    found = {seat: Figures(seconds=seconds) for seat in story.game.seats}
    for foul in story.all(Foul):
        found[foul.seat].fouls += 1
        found[foul.seat].missed_chances += foul.rule is Rule.MISSED_PLAY
    _count_plays(story, found)
    if story.record.timed:
        time_plays = _time_turns if GAMES[story.record.game].takes_turns else _time_reactions
        time_plays(story, found)
        _time_turning(story, found)
    return found


def _seconds_of_play(story: Story) -> float:
    """From each deal's first move to its last: shuffling is not playing."""
    deals: list[list[float]] = [[]]
    for moment in story.moments:
        if isinstance(moment.action, Deal):
            deals.append([])
        elif isinstance(moment.action, Move):
            deals[-1].append(story.played(moment.action.t))
    return sum(max(times) - min(times) for times in deals if times)


def _count_plays(story: Story, found: dict[Seat, Figures]) -> None:
    runner, run = None, 0
    for event in (event for moment in story.moments for event in moment.events):
        if story.is_paused_at(event.t):
            runner = None
        elif isinstance(event, Play) and event.verdict is not Verdict.ILLEGAL:
            runner, run = event.seat, run + 1 if event.seat is runner else 1
            found[event.seat].plays += 1
            found[event.seat].longest_run = max(found[event.seat].longest_run, run)
        elif isinstance(event, Flip | Discard | RoundOver | PutBack):
            runner = None


def _time_reactions(story: Story, found: dict[Seat, Figures]) -> None:
    """A play stands from the action that made it possible, until it is made or lost."""
    since: dict[tuple[Place, Place], float] = {}
    for before, moment in pairwise(story.moments):
        action, play = moment.action, moment.first(Play)
        t = story.played(action.t)
        if play and play.card.rank and isinstance(action, Move) and play.verdict is Verdict.LEGAL:
            made = (pair for pair in before.plays[play.seat] if pair[1] == action.target)
            pair = next((pair for pair in made if before.top(pair[0]) == play.card), None)
            if pair and not story.is_paused_at(action.t):
                reaction = Reaction(max(t - since.get(pair, t), 0), play.card.rank, pair[0].number)
                found[play.seat].timed_plays.append(reaction)
        for seat, plays in before.plays.items():
            stood = any(t - since.get(pair, t) >= NOTICEABLE for pair in plays)
            if play and play.seat is not seat and stood and not moment.plays[seat]:
                found[seat].missed_chances += 1
        since = {
            pair: since.get(pair, t) if all(before.top(at) == moment.top(at) for at in pair) else t
            for plays in moment.plays.values()
            for pair in plays
        }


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
        elif isinstance(action, TurnUp) and action.place.seat and action.place in uncovered:
            found[action.place.seat].turning.append(max(t - uncovered.pop(action.place), 0))
        uncovered |= dict.fromkeys(before.piles.keys() - moment.piles.keys(), t)
