"""The report's charts, as numbers for a template to draw."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from cardref.analysis.figures import Figures
from cardref.analysis.story import Story
from cardref.games import display_of
from cardref.games.display import Tally
from cardref.referee.actions import Deal
from cardref.referee.table import Seat

WIDTH, HEIGHT = 320, 120


@dataclass(frozen=True)
class Lines:
    title: str
    highest: int
    paths: Mapping[Seat, str]


@dataclass(frozen=True)
class Bars:
    title: str
    bars: Mapping[Seat, tuple[str, float]]
    """Each value as text, and as a percentage of the largest."""
    dots: Mapping[Seat, list[float]]
    """The single measurements, on the same scale."""


def lines(story: Story) -> list[Lines]:
    return [_lines(story, tally) for tally in display_of(story.game).tallies]


def bars(figures: Mapping[Seat, Figures]) -> list[Bars]:
    def chart(
        title: str,
        value: Callable[[Figures], float | None],
        form: str,
        each: Callable[[Figures], list[float]] = lambda _: [],
    ) -> Bars:
        values = {seat: found for seat, own in figures.items() if (found := value(own)) is not None}
        largest = (
            max(
                [*values.values(), *(one for own in figures.values() for one in each(own))],
                default=0,
            )
            or 1
        )
        return Bars(
            title,
            {
                seat: (form.format(found), round(100 * found / largest, 1))
                for seat, found in values.items()
            },
            {
                seat: sorted({round(100 * one / largest) for one in each(own)})
                for seat, own in figures.items()
            },
        )

    charts = [
        chart("Plays a minute", lambda own: own.plays_a_minute, "{:.1f}"),
        chart(
            "Reaction times, and their median",
            lambda own: own.reaction,
            "{:.2f} s",
            lambda own: own.reactions,
        ),
        chart(
            "Turn lengths, and their median",
            lambda own: own.turn,
            "{:.1f} s",
            lambda own: own.turns,
        ),
        chart("Longest run of plays", lambda own: own.longest_run, "{}"),
        chart("Missed chances", lambda own: own.missed_chances, "{}"),
    ]
    return [each for each in charts if each.bars]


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
    return Lines(tally.title, highest, paths)
