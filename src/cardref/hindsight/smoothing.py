"""Revises a camera's record into the likeliest true game, one deal after another."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from cardref.games import auditor_of
from cardref.games.auditing import is_fixed
from cardref.hindsight.revisions import places_of
from cardref.hindsight.search import likeliest
from cardref.hindsight.tidying import needed, tidied
from cardref.referee import Record
from cardref.referee.actions import Action, Deal, Move, See, TurnUp
from cardref.referee.record import HINDSIGHT

LONGEST_DEAL, WINDOW, OVERLAP = 160, 36, 12
"""In actions. A longer deal is revised a window at a time, so that the work grows linearly."""


def with_hindsight(record: Record) -> Record:
    """A typed record, or one that hindsight has been over, is returned as it is."""
    if record.exact or HINDSIGHT in record.details:
        return record
    auditor, revised = auditor_of(record.new_game()), list[Action]()
    for deal in _deals(_in_order_of_time(record.actions)):
        size = len(deal) if len(deal) <= LONGEST_DEAL else WINDOW
        window: list[Action] = []
        for start in range(0, len(deal), size):
            window = likeliest(auditor, window + deal[start : start + size])
            kept = len(window) if start + size >= len(deal) else max(len(window) - OVERLAP, 0)
            revised += needed(auditor, window[:kept])
            auditor.flaws.clear()
            window = window[kept:]
    details = record.details | {HINDSIGHT: "yes"}
    return replace(record, actions=tidied(record, revised), details=details, lines=[])


def _deals(actions: Sequence[Action]) -> Iterator[list[Action]]:
    """The lines of each deal, and then its play."""
    return (list(each) for _, each in groupby(actions, lambda action: isinstance(action, Deal)))


def _in_order_of_time(actions: Sequence[Action]) -> list[Action]:
    """A card that was told late goes before those that it has no pile in common with."""

    def may_pass(action: Action, other: Action) -> bool:
        are_free = all(
            isinstance(e, Move | TurnUp | See) and not is_fixed(e) for e in (action, other)
        )
        return are_free and action.t < other.t and not places_of(action) & places_of(other)

    ordered: list[Action] = []
    for action in actions:
        index = len(ordered)
        while index and may_pass(action, ordered[index - 1]):
            index -= 1
        ordered.insert(index, action)
    return ordered
