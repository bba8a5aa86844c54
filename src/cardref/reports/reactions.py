"""How long each play lay open: until its player made it, or lost it."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from cardref.referee import Card, Place, Rank, Seat
from cardref.referee.events import Foul, Play, Rule, Verdict
from cardref.reports.story import Story

NOTICEABLE = 1.0
"""Seconds for which a play must stand before losing it is a missed chance."""


class Reaction(NamedTuple):
    seconds: float
    rank: Rank
    pile: int


class MissedChance(NamedTuple):
    moment: int
    """The last at which it stood."""
    seat: Seat
    card: Card | None
    onto: Card | None


def reactions(story: Story) -> Iterator[tuple[Seat, Reaction]]:
    for index, ages in _ages(story):
        before, moment = story.moments[index - 1], story.moments[index]
        play, is_seen = moment.first(Play), not moment.action.inferred
        if play and play.card.rank and play.verdict is Verdict.LEGAL and is_seen:
            made = (pair for pair in before.plays[play.seat] if pair[1] == play.target)
            pair = next((pair for pair in made if before.top(pair[0]) == play.card), None)
            if pair and not story.is_paused_at(play.t):
                yield play.seat, Reaction(ages[pair], play.card.rank, pair[0].number)


def missed_plays(story: Story) -> Iterator[MissedChance]:
    """Those that were fouls."""
    for index, moment in enumerate(story.moments):
        if (foul := moment.first(Foul)) and foul.rule is Rule.MISSED_PLAY:
            yield MissedChance(max(index - 1, 0), foul.seat, foul.missed, foul.onto)


def spoilt_plays(story: Story) -> Iterator[MissedChance]:
    """A player's only plays stood long enough to be seen, and the other's card covered them."""
    for index, ages in _ages(story):
        before, moment = story.moments[index - 1], story.moments[index]
        play = moment.first(Play) if index not in story.returns else None
        for seat, plays in before.plays.items():
            oldest = max(plays, key=ages.__getitem__, default=None)
            is_lost = play and play.seat is not seat and not moment.plays[seat]
            if is_lost and oldest and ages[oldest] >= NOTICEABLE:
                yield MissedChance(index - 1, seat, *map(before.top, oldest))


def _ages(story: Story) -> Iterator[tuple[int, dict[tuple[Place, Place], float]]]:
    """For each moment, the seconds for which each play that was open before it had stood."""
    since: dict[tuple[Place, Place], float] = {}
    for index, (before, moment) in enumerate(pairwise(story.moments), 1):
        t = story.played(moment.action.t)
        were_open = (pair for plays in before.plays.values() for pair in plays)
        yield index, {pair: max(t - since.get(pair, t), 0) for pair in were_open}
        since = {
            pair: since.get(pair, t) if all(before.top(at) == moment.top(at) for at in pair) else t
            for plays in moment.plays.values()
            for pair in plays
        }
