"""The report's charts, as numbers for its template to draw. Their titles are in the catalogue."""

from collections.abc import Mapping
from itertools import chain
from typing import NamedTuple

from cardref.catalogue import tr
from cardref.games import display_of
from cardref.games.description import Tally
from cardref.referee import Seat
from cardref.referee.actions import Deal
from cardref.reports.figures import Figures
from cardref.reports.story import Story

WIDTH, HEIGHT = 320, 120
BAR_CHARTS = {
    "plays_a_minute": None,
    "reaction": "reactions",
    "turn": "turns",
    "longest_run": None,
    "missed_chances": None,
}
"""The fields of `Figures` that have a chart, each with any that lists its single measurements."""


class Lines(NamedTuple):
    title: str
    highest: int
    paths: Mapping[Seat, str]


class Bars(NamedTuple):
    title: str
    bars: Mapping[Seat, tuple[str, float]]
    """Each value as text, and as a percentage of the largest."""
    dots: Mapping[Seat, list[int]]
    """The single measurements, on the same scale."""


def lines(story: Story) -> list[Lines]:
    return [_lines(story, tally) for tally in display_of(story.game).tallies]


def bars(figures: Mapping[Seat, Figures]) -> list[Bars]:
    return [chart for name in BAR_CHARTS if (chart := _bars(figures, name)).bars]


def span(story: Story) -> tuple[float, float]:
    times = [moment.action.t for moment in story.moments] or [0]
    return min(times), max(*times, min(times) + 1)


def _bars(figures: Mapping[Seat, Figures], name: str) -> Bars:
    values = {seat: it for seat, own in figures.items() if (it := getattr(own, name)) is not None}
    singles = {seat: getattr(own, BAR_CHARTS[name] or "", []) for seat, own in figures.items()}
    scale = 100 / (max(chain(values.values(), *singles.values()), default=0) or 1)
    key = f"report.chart.{name}"
    return Bars(
        tr(f"{key}.title"),
        {seat: (tr(f"{key}.value", value=it), round(scale * it, 1)) for seat, it in values.items()},
        {seat: sorted({round(scale * one) for one in own}) for seat, own in singles.items()},
    )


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
