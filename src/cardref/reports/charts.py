"""The report's charts of counts through a game, as numbers for its template to draw."""

from collections.abc import Mapping
from typing import NamedTuple

from cardref.catalogue import tr
from cardref.games import display_of
from cardref.games.description import Tally
from cardref.referee import Seat
from cardref.referee.actions import Deal
from cardref.reports.story import Story

WIDTH, HEIGHT = 320, 120


class Lines(NamedTuple):
    title: str
    highest: int
    paths: Mapping[Seat, str]


def lines(story: Story) -> list[Lines]:
    return [_lines(story, tally) for tally in display_of(story.game).tallies]


def span(story: Story) -> tuple[float, float]:
    times = [moment.action.t for moment in story.moments] or [0]
    return min(times), max(*times, min(times) + 1)


def _lines(story: Story, tally: Tally) -> Lines:
    start, end = span(story)
    # Half-way through a deal, one player's cards are not laid out yet.
    points = [(m.action.t, tally.count(m)) for m in story.moments if not isinstance(m.action, Deal)]
    highest = max((count for _, counts in points for count in counts.values()), default=0) or 1
    paths = {}
    for seat in story.game.seats:
        path, x, level = list[str](), 0.0, None
        for t, counts in points:
            x = max(x, WIDTH * (t - start) / (end - start))
            if (y := HEIGHT * (1 - counts[seat] / highest)) != level:
                path.append(f"H{x:.1f}V{y:.1f}" if path else f"M0 {y:.1f}")
                level = y
        paths[seat] = "".join(path) + f"H{WIDTH}" if path else ""
    return Lines(tr(f"game.{story.game.name}.{tally.name}"), highest, paths)
