"""Each player's costliest moments, found by searching the plays that the visible cards allowed."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import TypeAlias

from cardref.analysis.figures import NOTICEABLE
from cardref.analysis.story import Moment, Story
from cardref.referee.actions import Move
from cardref.referee.cards import Card, Rank
from cardref.referee.events import Discard, Play, Verdict
from cardref.referee.game import Game
from cardref.referee.spite_and_malice import MOST_CENTRES, SpiteAndMalice
from cardref.referee.table import Role, Seat

MOST_LESSONS = 3
PAYOFF_WORTH = 3
"""In other cards: it is what wins the game."""
DEEPEST = 5
"""Cards of each pile that are searched."""
Pile: TypeAlias = tuple[tuple[Card, int], ...]
"""Cards with their worth, from the bottom."""


@dataclass(frozen=True)
class Line:
    steps: tuple[tuple[Card, Card | None], ...] = ()
    """Each card, and what it goes on."""
    worth: int = 0


@dataclass(frozen=True)
class Lesson:
    moment: int
    """The index of the last moment at which the better line stood."""
    instead: Play | Discard
    """What happened: the player's own choice, or the opponent's quicker card."""
    better: Line
    cost: int


def lessons(story: Story) -> dict[Seat, list[Lesson]]:
    found: dict[Seat, list[Lesson]] = {seat: [] for seat in story.game.seats}
    for index, (before, after) in enumerate(pairwise(story.moments)):
        move, made = after.action, after.first(Play) or after.first(Discard)
        if (
            not made
            or not isinstance(move, Move)
            or (isinstance(made, Play) and made.verdict is not Verdict.LEGAL)
        ):
            continue
        had_time = story.record.game == "spit" and move.t - before.action.t >= NOTICEABLE
        for seat in story.game.seats if had_time else [made.seat]:
            lesson = _lesson(story.game, seat, before, after, move, made)
            if lesson.cost > 0:
                found[seat].append(replace(lesson, moment=index))
    return {
        seat: sorted(each, key=lambda lesson: -lesson.cost)[:MOST_LESSONS]
        for seat, each in found.items()
    }


def _lesson(
    game: Game, seat: Seat, before: Moment, after: Moment, move: Move, made: Play | Discard
) -> Lesson:
    """The best line before a move, against that move and the best line after it."""
    was_in_view = any(
        before.top(at) == move.card for at in before.piles if at.seat and move.source in {None, at}
    )
    held = move.card if made.seat is seat and not was_in_view else None
    better = best_line(game, seat, before, held)
    got = 0 if isinstance(made, Discard) else best_line(game, seat, after).worth
    if isinstance(made, Play) and made.seat is seat:
        got += PAYOFF_WORTH if move.source and move.source.role is Role.PAYOFF else 1
    if (
        isinstance(made, Play)
        and isinstance(game, SpiteAndMalice)
        and better.worth - got < PAYOFF_WORTH
    ):
        got = better.worth  # the hidden hand may well justify a small sacrifice
    return Lesson(0, made, better, better.worth - got)


def best_line(game: Game, seat: Seat, moment: Moment, held: Card | None = None) -> Line:
    """The plays of most worth, one after another, of a player's face-up cards and one `held`."""
    partner = game.partner(seat) if isinstance(game, SpiteAndMalice) else None
    own = [
        tuple((card, PAYOFF_WORTH if at.role is Role.PAYOFF else 1) for card in pile[-DEEPEST:])
        for at, pile in moment.piles.items()
        if at.seat is seat or (at.role is Role.PAYOFF and at.seat is partner)
    ]

    @cache
    def search(piles: tuple[Pile, ...], centres: tuple[Card | None, ...]) -> Line:
        best = Line()
        for n, pile in enumerate(piles):
            for onto, after in _placings(game, pile[-1][0], centres) if pile else ():
                rest = search((*piles[:n], pile[:-1], *piles[n + 1 :]), after)
                if pile[-1][1] + rest.worth > best.worth:
                    best = Line(((pile[-1][0], onto), *rest.steps), pile[-1][1] + rest.worth)
        return best

    centres = [pile for at, pile in moment.piles.items() if at.role is Role.CENTRE]
    return search((*own, ((held, 1),) if held else ()), _tops(game, centres))


def _tops(game: Game, centres: list[tuple[Card, ...]]) -> tuple[Card | None, ...]:
    """A wild card stands for the rank that it fills, and None for room to begin a stack."""
    if not isinstance(game, SpiteAndMalice):
        return tuple(pile[-1] for pile in centres)
    tops = [_standing_for(game, pile[-1], game.worth(pile)) for pile in centres]
    stacks = [top for top in tops if top]
    return (*stacks, *[None] * (MOST_CENTRES - len(stacks)))


def _standing_for(game: SpiteAndMalice, card: Card, height: int | None) -> Card | None:
    if height is None:
        return Card()
    if height % game.last_rank == 0:
        return None
    return Card(Rank(height)) if game.is_wild(card) else card


def _placings(
    game: Game, card: Card, centres: tuple[Card | None, ...]
) -> Iterator[tuple[Card | None, tuple[Card | None, ...]]]:
    """Each top that a card can go on, and the tops after that."""
    for onto in dict.fromkeys(centres):
        if game.fits(card, onto) and (not onto or onto.rank):
            new: Card | None = card
            if isinstance(game, SpiteAndMalice):
                new = _standing_for(game, card, (onto.rank or 0) + 1 if onto else 1)
            n = centres.index(onto)
            yield onto, (*centres[:n], new, *centres[n + 1 :])
