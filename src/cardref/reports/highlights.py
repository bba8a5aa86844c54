"""The graph of who was ahead, and the moments at which that changed most."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from cardref.catalogue import listed, tr
from cardref.referee import Seat
from cardref.referee.events import Foul, GameOver, RoundOver
from cardref.reports.chances import Chances
from cardref.reports.rounds import Figure, Round, choice_of_pile
from cardref.reports.story import Story
from cardref.reports.timeline import event_words
from cardref.voice.script import Script

HEIGHT = 100
MOST_HIGHLIGHTS, LONGEST_SWING, LEAST_SWING = 3, 4, 0.03
"""A swing spans at most so many of the graph's steps, and changes a chance by at least so much."""


class Highlight(NamedTuple):
    first: int
    last: int
    """Its moments."""
    what: str
    swing: str


@dataclass(frozen=True)
class Graph:
    """Across it are the game's moments, and each side has a band as high as its chance."""

    width: int
    bands: list[tuple[str, str]]
    """From the bottom: each side's names, and the outline of its band."""
    fouls: list[int]
    ends: list[int]
    chances: dict[int, list[float]]
    """By moment, each band's."""
    highlights: list[Highlight]

    @classmethod
    def of(cls, story: Story, chances: Chances, rounds: Sequence[Round]) -> "Graph | None":
        """None if too little was played."""
        sides, script = (
            list(dict.fromkeys(map(story.game.side, story.game.seats))),
            Script(story.record.players),
        )
        points = {n: [each[side[0]] for side in sides] for n, each in chances.by_moment.items()}
        if len(points) < 2:
            return None
        width = len(story.moments) - 1
        names = [" ".join(script.names_of(side)) for side in sides]
        fouls, ends = (
            [n for n, e in enumerate(story.moments) if e.first(kind)] for kind in (Foul, RoundOver)
        )
        highlights = [
            _highlight(story, chances, rounds, *swing) for swing in _swings(story, chances)
        ]
        return cls(
            width,
            list(zip(names, _outlines(points, width), strict=True)),
            fouls,
            ends,
            points,
            highlights,
        )


def _outlines(points: dict[int, list[float]], width: int) -> Iterator[str]:
    first, *_, last = points.values()
    stacked = {x: [0, *accumulate(row)] for x, row in {0: first, **points, width: last}.items()}
    for band in range(len(first)):
        top, bottom = (
            [f"{x},{HEIGHT * (1 - row[edge]):.1f}" for x, row in stacked.items()]
            for edge in (band + 1, band)
        )
        yield " ".join([*top, *reversed(bottom)])


def _swings(story: Story, chances: Chances) -> list[tuple[int, int, Seat]]:
    """The greatest, which do not overlap, in order. The win itself is no news."""
    at = chances.by_moment
    moments = [index for index in at if not story.moments[index].first(GameOver)]
    found = [
        (at[last][seat] - at[first][seat], first, last, seat)
        for n, first in enumerate(moments)
        for last in moments[n + 1 : n + 1 + LONGEST_SWING]
        for seat in story.game.seats
    ]
    chosen: list[tuple[int, int, Seat]] = []
    for gain, first, last, seat in sorted(found, key=lambda each: -each[0]):
        is_apart = all(last <= start or end <= first for start, end, _ in chosen)
        if is_apart and gain >= LEAST_SWING and len(chosen) < MOST_HIGHLIGHTS:
            chosen.append((first, last, seat))
    return sorted(chosen)


def _highlight(
    story: Story, chances: Chances, rounds: Sequence[Round], first: int, last: int, seat: Seat
) -> Highlight:
    script, span = Script(story.record.players), range(first + 1, last + 1)
    names = " ".join(script.names_of(story.game.side(seat)))
    before, after = (chances.by_moment[index][seat] for index in (first, last))
    swing = tr("report.swing.chance", names=names, before=before, after=after)
    during = [each for each in rounds if each.moments.start <= last and first < each.moments.stop]
    is_sure = all(figure.is_sure for each in during for figure in each.plays.values())
    plays = Counter(play.seat for play in story.plays_in(span))
    counts = listed(
        tr(
            "report.swing.plays",
            name=script.name(s),
            count=plays[s],
            plays=Figure(plays[s], is_sure),
        )
        for s, _ in plays.most_common()
    )
    what = [tr("list.sentence", text=counts)] if plays else []
    for each in during:
        ends = (story.moments[n].first(RoundOver) for n in span if n in each.moments)
        what += [event_words(end, script) for end in ends if end]
        if (
            each.share
            and each.share.end in span
            and (choice := choice_of_pile(story, each.share, script))
        ):
            what.append(choice)
    return Highlight(first + 1, last, " ".join(what) or tr("report.swing.luck"), swing)
