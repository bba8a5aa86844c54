"""The figures of each deal, and a verdict on the choice of pile that followed it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from cardref.catalogue import tr
from cardref.games import tactics_of
from cardref.games.auditing import Share
from cardref.referee import Seat
from cardref.referee.actions import Deal, Move
from cardref.referee.events import Doubt, Foul, Play, RoundOver
from cardref.reports.story import Story
from cardref.voice.script import Script

MOST_SLACK = 3
"""The cards by which a count may be out, and still be given as about right."""


class Figure(NamedTuple):
    """A number that the camera may have got wrong says so."""

    value: float
    is_sure: bool = True

    def __format__(self, form: str) -> str:
        number = format(self.value, form)
        return number if self.is_sure else tr("report.about", number=number)

    def __str__(self) -> str:
        return f"{self}"


@dataclass(frozen=True)
class Round:
    moments: range
    end: RoundOver | None
    seconds: float
    """From its first move to its last."""
    plays: Mapping[Seat, Figure]
    fouls: Mapping[Seat, Figure]
    share: Share | None

    @property
    def cards_after(self) -> dict[Seat, Figure]:
        """Empty if the count was lost."""
        if not (share := self.share) or share.slack > MOST_SLACK:
            return {}
        return {seat: Figure(cards, not share.slack) for seat, cards in share.cards.items()}


def rounds_of(story: Story) -> list[Round]:
    """A game without rounds has one."""
    shares = {share.end: share for share in story.shares}
    return [_round(story, deal, shares.get(deal.stop - 1)) for deal in story.deals]


def choice_of_pile(story: Story, share: Share | None, script: Script) -> str | None:
    """None if nobody had a choice, or was seen to make it."""
    if not share or not (chooser := share.chooser) or not share.piles:
        return None
    name, taken = script.name(chooser), share.piles[chooser]
    left = sum(share.piles.values()) - taken
    if share.slack > MOST_SLACK:
        return None
    if abs(taken - left) <= share.slack:
        return tr("report.pile.alike", name=name)
    sizes = {"taken": Figure(taken, not share.slack), "left": Figure(left, not share.slack)}
    if taken < left:
        return tr("report.pile.smaller", name=name, count=taken, **sizes)
    chances = tactics_of(story.game).chances
    lost = chances(with_the_smaller_pile(share))[chooser] - chances(share.cards)[chooser]
    return tr("report.pile.bigger", name=name, lost=round(100 * lost), **sizes)


def with_the_smaller_pile(share: Share) -> dict[Seat, int]:
    """The counts, had the round's winner chosen well."""
    if not share.chooser or not share.piles:
        return dict(share.cards)
    spare = share.piles[share.chooser] - min(share.piles.values())
    return {s: n - spare if s is share.chooser else n + spare for s, n in share.cards.items()}


def _round(story: Story, deal: range, share: Share | None) -> Round:
    moments, seats = [story.moments[index] for index in deal], story.game.seats
    events = [event for moment in moments for event in moment.events]
    plays = Counter(play.seat for play in story.plays_in(deal))
    fouls = Counter(event.seat for event in events if isinstance(event, Foul))
    doubted = {event.seat for event in events if isinstance(event, Doubt)}
    times = [story.played(each.action.t) for each in moments if isinstance(each.action, Move)]
    is_counted = _is_seen_whole(story, deal)
    return Round(
        deal,
        next((event for event in events if isinstance(event, RoundOver)), None),
        max(times, default=0) - min(times, default=0),
        {seat: Figure(plays[seat], is_counted and seat not in doubted) for seat in seats},
        {seat: Figure(fouls[seat], seat not in doubted) for seat in seats},
        share,
    )


def _is_seen_whole(story: Story, deal: range) -> bool:
    """Whether nothing suggests that a play was missed, invented or given to the wrong player."""
    for index in deal:
        moment = story.moments[index]
        action, is_amiss = moment.action, any(e.loses_count for e in story.faults.get(index, ()))
        is_guessed = moment.first(Play) and not action.sure and index not in story.returns
        if is_amiss or is_guessed or (isinstance(action, Deal) and action.joined):
            return False
    return True
