"""Each player's costliest moments, found by searching the plays that the visible cards allowed."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeAlias

from cardref.games import tactics_of
from cardref.games.description import Tactics
from cardref.referee import Card, Role, Seat
from cardref.referee.actions import Move
from cardref.referee.events import Discard, Play, Verdict
from cardref.reports.story import Moment, Story

MOST_MISTAKES = 3
DEEPEST = 5
"""Cards of each pile that are searched."""
STEPS_FOR_A_SEARCH, STEPS_FOR_A_GAME = 20_000, 500_000
"""Cards that may be tried. Many wild cards allow more orders than could ever be searched."""
Stack: TypeAlias = tuple[tuple[Card, int], ...]
"""Cards with their worth, from the bottom."""
Tops: TypeAlias = tuple[Card | None, ...]


@dataclass(frozen=True)
class Line:
    steps: tuple[tuple[Card, Card | None], ...] = ()
    """Each card, and what it goes on."""
    worth: int = 0


@dataclass(frozen=True)
class Mistake:
    moment: int
    """The index of the last moment at which the better line stood."""
    instead: Play | Discard
    """The player's own choice. An opponent's quicker card is nobody's mistake."""
    better: Line
    cost: int


class Search:
    """Finds best lines, within a budget for each and for all together."""

    def __init__(self, tactics: Tactics) -> None:
        self.tactics = tactics
        self.steps_left = STEPS_FOR_A_GAME
        self._stop_at = 0

    @property
    def was_cut_short(self) -> bool:
        """The last line can be played, but there may be a better one."""
        return self.steps_left <= self._stop_at

    def best_line(self, seat: Seat, moment: Moment, held: Card | None = None) -> Line:
        """The plays of most worth, in a row, of a player's face-up cards and one `held`."""
        tactics, self._stop_at = self.tactics, max(self.steps_left - STEPS_FOR_A_SEARCH, 0)
        own = [
            tuple((card, tactics.worth(at)) for card in pile[-DEEPEST:])
            for at, pile in moment.piles.items()
            if tactics.may_play_from(seat, at)
        ]
        centres = [pile for at, pile in moment.piles.items() if at.role is Role.CENTRE]
        return self._best((*own, ((held, 1),) if held else ()), tactics.tops(centres), {})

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


def mistakes(story: Story) -> dict[Seat, list[Mistake]]:
    found: dict[Seat, list[Mistake]] = {seat: [] for seat in story.game.seats}
    search = Search(tactics_of(story.game))
    for index, (before, after) in enumerate(pairwise(story.moments)):
        move, made = after.action, after.first(Play) or after.first(Discard)
        is_legal = not isinstance(made, Play) or made.verdict is Verdict.LEGAL
        if made and is_legal and isinstance(move, Move) and search.steps_left > 0:
            better, cost = _loss(search, before, after, move, made)
            if cost > 0:
                found[made.seat].append(Mistake(index, made, better, cost))
    return {
        seat: sorted(each, key=lambda mistake: -mistake.cost)[:MOST_MISTAKES]
        for seat, each in found.items()
    }


def _loss(
    search: Search, before: Moment, after: Moment, move: Move, made: Play | Discard
) -> tuple[Line, int]:
    """The best line before a move, and its worth beyond that move and the best line after it."""
    was_in_view = any(
        before.top(at) == move.card for at in before.piles if at.seat and move.source in {None, at}
    )
    seat, held = made.seat, None if was_in_view else move.card
    better = search.best_line(seat, before, held)
    if isinstance(made, Discard):
        return better, better.worth
    cost = better.worth - search.tactics.worth(move.source) - search.best_line(seat, after).worth
    is_excused = cost < search.tactics.least_cost or search.was_cut_short
    return better, 0 if is_excused else cost


def _placings(tactics: Tactics, card: Card, centres: Tops) -> Iterator[tuple[Card | None, Tops]]:
    """Each top that a card can go on, and the tops after that."""
    for onto in dict.fromkeys(centres):
        if tactics.game.fits(card, onto) and (not onto or onto.rank):
            n = centres.index(onto)
            yield onto, (*centres[:n], tactics.top_after(card, onto), *centres[n + 1 :])
