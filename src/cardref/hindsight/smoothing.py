"""Revises a camera's record into the likeliest true game, one deal after another."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile, groupby

from cardref.games import auditor_of
from cardref.games.auditing import Auditor, is_fixed
from cardref.hindsight.revisions import places_of
from cardref.hindsight.search import Search
from cardref.hindsight.tidying import needed, tidied
from cardref.referee import Record
from cardref.referee.actions import Action, Count, Deal, Move, See, TurnUp
from cardref.referee.record import HINDSIGHT
from cardref.referee.scoresheet import Scoresheet

LONGEST_DEAL, WINDOW, OVERLAP = 160, 36, 12
"""In actions. A longer deal is revised a window at a time, so that the work grows linearly."""


def with_hindsight(record: Record) -> Record:
    """A typed record, or one that hindsight has been over, is returned as it is."""
    if record.exact or HINDSIGHT in record.details:
        return record
    as_seen = Scoresheet(replace(record, actions=list(record.actions)))  # it names a bad line
    auditor, revised = auditor_of(record.new_game()), list[Action]()
    search = Search(auditor)
    for is_dealing, actions in groupby(_in_order_of_time(record.actions), _is_a_deal):
        if is_dealing:
            revised += needed(auditor, list(actions))
        else:
            revised += _play(auditor, search, _recounted(auditor, revised[-1:], list(actions)))
    details = record.details | {HINDSIGHT: "yes"}
    return replace(record, actions=tidied(as_seen, revised), details=details, lines=[])


def _is_a_deal(action: Action) -> bool:
    return isinstance(action, Deal)


def _recounted(auditor: Auditor, deal: Sequence[Action], play: list[Action]) -> list[Action]:
    """With the counts at the deal as hindsight has them, in the place of the camera's."""
    if not (deal and (counts := auditor.recounts(deal[0].t))):
        return play
    return [*counts, *dropwhile(lambda each: isinstance(each, Count) and not each.sure, play)]


def _play(auditor: Auditor, search: Search, actions: list[Action]) -> Iterator[Action]:
    size, window = len(actions) if len(actions) <= LONGEST_DEAL else WINDOW, list[Action]()
    for start in range(0, len(actions), size):
        auditor.flaws.clear()
        window = search.likeliest(window + actions[start : start + size])
        done = len(window) if start + size >= len(actions) else max(len(window) - OVERLAP, 0)
        yield from needed(auditor, window[:done])
        window = window[done:]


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
