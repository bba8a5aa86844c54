"""Grades the moves at which the cards that a player could see made one play clearly better."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from cardref.games import tactics_of
from cardref.games.tactics import Tactics
from cardref.referee import Card, Place, Role, Seat
from cardref.referee.events import Discard, Flip, Play, PutBack, Verdict
from cardref.reports.story import Story

DEEPEST = 5
"""Cards of each pile that are searched."""
STEPS_FOR_A_SEARCH, STEPS_FOR_A_GAME = 20_000, 500_000
"""Cards that may be tried. Many wild cards allow more orders than could ever be searched."""
TO_SEE = 0.6
"""Seconds after another player's card in which a play was already on its way."""
WELL_SEEN = 2
"""The worth by which a play must beat another, to be praised."""
Stack: TypeAlias = tuple[tuple[Card, int], ...]
"""Cards with their worth, from the bottom."""
Tops: TypeAlias = tuple[Card | None, ...]
Piles: TypeAlias = Mapping[Place, tuple[Card, ...]]


@dataclass(frozen=True)
class Line:
    steps: tuple[tuple[Card, Card | None], ...] = ()
    """Each card, and what it goes on."""
    worth: int = 0


class Option(NamedTuple):
    source: Place
    target: Place
    line: Line
    """The best that begins with this play."""


@dataclass(frozen=True)
class Grade:
    moment: int
    """Of the player's move. An opponent's quicker card is nobody's mistake."""
    made: Play | Discard
    options: list[Option]
    """The best first."""
    cost: int
    """The worth that the move threw away. With none, it was the best."""


class Search:
    """Finds best lines, within a budget for each and for all together."""

    def __init__(self, tactics: Tactics) -> None:
        self.tactics = tactics
        self.steps_left = STEPS_FOR_A_GAME
        self._stop_at = 0

    @property
    def was_cut_short(self) -> bool:
        """A line can be played, but there may be a better one."""
        return self.steps_left <= self._stop_at

    def begin(self) -> None:
        self._stop_at = max(self.steps_left - STEPS_FOR_A_SEARCH, 0)

    def best_line(self, seat: Seat, piles: Piles, held: Card | None = None) -> Line:
        """The plays of most worth, in a row, of a player's face-up cards and one `held`."""
        tactics = self.tactics
        own = [
            tuple((card, tactics.worth(at)) for card in pile[-DEEPEST:])
            for at, pile in piles.items()
            if tactics.may_play_from(seat, at)
        ]
        centres = [pile for at, pile in piles.items() if at.role is Role.CENTRE]
        return self._best((*own, ((held, 1),) if held else ()), tactics.tops(centres), {})

    def option(
        self, seat: Seat, piles: Piles, play: tuple[Place, Place], held: Card | None
    ) -> Option:
        source, target = play
        *rest, card = piles[source]
        beneath = piles.get(target, ())
        line = self.best_line(seat, {**piles, source: tuple(rest), target: (*beneath, card)}, held)
        first = card, beneath[-1] if beneath else None
        return Option(*play, Line((first, *line.steps), self.tactics.worth(source) + line.worth))

    def _best(self, piles: tuple[Stack, ...], centres: Tops, known: dict[object, Line]) -> Line:
        if (best := known.get((piles, centres))) is not None:
            return best
        best = Line()
        for n, pile in enumerate(piles):
            if not pile or self.was_cut_short:
                continue
            self.steps_left -= len(centres) or 1
            card, worth = pile[-1]
            for onto, after in _placings(self.tactics, card, centres):
                rest = self._best((*piles[:n], pile[:-1], *piles[n + 1 :]), after, known)
                if worth + rest.worth > best.worth:
                    best = Line(((card, onto), *rest.steps), worth + rest.worth)
        known[piles, centres] = best
        return best


def grades(story: Story) -> list[Grade]:
    search = Search(tactics_of(story.game))
    found = (_grade(search, story, index) for index in range(1, len(story.moments)))
    return [grade for grade in found if grade]


def _grade(search: Search, story: Story, index: int) -> Grade | None:
    before, after = story.moments[index - 1], story.moments[index]
    made = after.first(Play) or after.first(Discard)
    if not made or not before.plays[made.seat] or not _is_a_fair_test(story, index, made):
        return None
    search.begin()
    seat, held = made.seat, None if made.source in before.piles else made.card
    options = [search.option(seat, before.piles, play, held) for play in before.plays[seat]]
    options.sort(key=lambda option: -option.line.worth)
    worth = 0
    if isinstance(made, Play):
        worth = search.tactics.worth(made.source) + search.best_line(seat, after.piles).worth
    cost, least = options[0].line.worth - worth, search.tactics.least_cost
    is_well_seen = not cost and worth - options[-1].line.worth >= max(least, WELL_SEEN)
    is_clear = (cost >= least or is_well_seen) and not search.was_cut_short
    return Grade(index, made, options, cost) if is_clear else None


def _is_a_fair_test(story: Story, index: int, made: Play | Discard) -> bool:
    """Whether the table was surely as the record has it, and the player had time to see that."""
    is_legal = not isinstance(made, Play) or made.verdict is Verdict.LEGAL
    earlier = range(max(index - 3, 0), index)
    changes = (
        e for n in earlier for e in story.moments[n].events if isinstance(e, Play | Flip | PutBack)
    )
    was_overtaken = any(e.seat is not made.seat and made.t - e.t < TO_SEE for e in changes)
    is_in_doubt = any(
        n in story.faults or not story.moments[n].action.sure for n in (index - 1, index)
    )
    is_unsettled = any(story.returns.get(n, 0) >= index for n in (*earlier, index))
    return is_legal and not (was_overtaken or is_in_doubt or is_unsettled)


def _placings(tactics: Tactics, card: Card, centres: Tops) -> Iterator[tuple[Card | None, Tops]]:
    """Each top that a card can go on, and the tops after that."""
    for onto in dict.fromkeys(centres):
        if tactics.game.fits(card, onto) and (not onto or onto.rank):
            n = centres.index(onto)
            yield onto, (*centres[:n], tactics.top_after(card, onto), *centres[n + 1 :])
