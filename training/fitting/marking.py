"""Marks the belief's explanations against what truly happened."""

from collections.abc import Iterator
from itertools import pairwise
from math import dist
from typing import NamedTuple

import numpy as np

from benchmarks.scoring import SAME_MOMENT
from cardref.referee.cards import Card, Rank
from cardref.referee.table import Role
from cardref.tracking.state import Kind, State, Step
from training.fitting.games import Game

RECENT_SECONDS = 5.0
"""For which every explanation still has its steps."""
THROW = 0.8
"""Seconds within which a card stops, after it is thrown or pushed."""
PUT_BACK_PIXELS = 30


class Claim(NamedTuple):
    """Something that an explanation says, or that is true. What is None is left open."""

    what: str
    t: float
    rank: Rank | None = None
    seat: str | None = None
    is_a_guess: bool = False
    """It takes up a card that shows, which is no mistake if that came there long before."""

    def is_borne_out_by(self, fact: "Claim") -> bool:
        is_then = self.what == fact.what and abs(self.t - fact.t) < SAME_MOMENT
        return is_then and self.rank in {None, fact.rank} and self.seat in {None, fact.seat}


class Marker:
    def __init__(self, game: Game) -> None:
        self._facts = list(_events(game))
        plays = [fact for fact in self._facts if fact.what == "move"]
        for fact in _handlings(game):
            if not any(play.rank is fact.rank and 0 <= play.t - fact.t < THROW for play in plays):
                self._facts.append(fact)

    def marks(self, states: list[State], now: float) -> list[int]:
        """For each, its true claims less its false ones."""
        since = now - RECENT_SECONDS - SAME_MOMENT
        facts = [fact for fact in self._facts if since < fact.t < now + SAME_MOMENT]
        return [_mark(state, list(facts), now) for state in states]


def _mark(state: State, facts: list[Claim], now: float) -> int:
    """A claim that is about to come true counts neither way, and nor does a guess that is not."""
    mark = 0
    for claim in (each for each in _claims(state) if now - each.t < RECENT_SECONDS):
        near = filter(claim.is_borne_out_by, facts)
        if fact := min(near, key=lambda fact: abs(fact.t - claim.t), default=None):
            facts.remove(fact)
        mark += fact.t <= now if fact else -(not claim.is_a_guess)
    return mark


def _claims(state: State) -> Iterator[Claim]:
    for step in state.steps:
        if step.kind in {Kind.MOVE, Kind.UNKNOWN}:
            yield Claim("move", step.t, step.card.card.rank, is_a_guess=step.kind is Kind.UNKNOWN)
        if step.kind is Kind.TURN:
            yield Claim("turn", step.t, step.card.card.rank, is_a_guess=True)
        if step.source:
            yield from _claims_of_a_move(step, step.source.role)


def _claims_of_a_move(step: Step, source: Role) -> Iterator[Claim]:
    rank, target = step.card.card.rank, step.target.role
    is_play = target is Role.CENTRE and source not in {Role.STOCK, Role.CENTRE}
    if is_play or (source, target) == (Role.HAND, Role.SIDE):
        yield Claim("play" if is_play else "discard", step.t, rank)
        yield Claim("player", step.t, rank, step.seat)
    else:
        yield Claim("other", step.t, rank)
    if foul := step.foul or step.card.foul:
        yield Claim(foul, step.t, None, step.seat)
    elif step.card.disputed:
        yield Claim("late", step.t, rank, step.seat)


def _events(game: Game) -> Iterator[Claim]:
    for event in game.truth:
        if event["type"] == "foul":
            yield Claim(event["rule"], event["t"], None, event["seat"])
        elif event["type"] in {"play", "discard"}:
            rank, is_late = Card.parse(event["card"]).rank, event.get("optional", False)
            for what in ("move", event["type"], "player", *["late"] * is_late):
                yield Claim(what, event["t"], rank, event["seat"])


def _handlings(game: Game) -> Iterator[Claim]:
    """What hands do with single cards. One that is put down where it lay may have been turned."""
    seconds = game.truth[0]["seconds"]
    for hand in game.hands:
        grips = np.array(hand["grips"])
        touches = (e for e in hand["touches"] if e["kind"] != "hover" and e["t"] < seconds)
        for pick, release in pairwise(touches):
            start, end = (grips[int(each["t"] / seconds * len(grips))] for each in (pick, release))
            if release["kind"] != "pick" and len(release["cards"]) == 1:
                has_moved = release["kind"] == "drag" or dist(start, end) > PUT_BACK_PIXELS
                rank = Card.parse(release["cards"][0]).rank
                for what in ("move", "other") if has_moved else ("turn",):
                    yield Claim(what, release["t"], rank)
