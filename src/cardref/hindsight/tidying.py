"""What follows once a record has been revised: fewer lines, fewer doubts, and no new blame."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from cardref.games import auditor_of
from cardref.games.auditing import Auditor, Fault, is_fixed
from cardref.referee import Record, Role
from cardref.referee.actions import Action, Count, Move, See
from cardref.referee.corrections import sparing
from cardref.referee.events import Doubt, Race
from cardref.referee.racing import RACE_SECONDS
from cardref.referee.scoresheet import Scoresheet

NEAR = 3.0
"""Seconds on either side of a flaw, in which a doubt stands."""
PLAIN_PLAYER = 0.9
"""The probability of a player at which a card that fits is settled."""


def tidied(sheet: Scoresheet, revised: Sequence[Action]) -> list[Action]:
    """No foul or lost race comes of a revision. If the result would change, none is made."""
    as_seen = list(sheet.record.actions)
    ends, races = sheet.ends, {e for e in chain(*sheet.events) if isinstance(e, Race)}
    with sparing(sheet):
        sheet.rewrite(_settled(sheet.record, revised))
    actions = [
        replace(action, within=RACE_SECONDS)
        if isinstance(action, Move) and any(isinstance(e, Race) and e not in races for e in events)
        else action
        for action, events in zip(sheet.record.actions, sheet.events, strict=True)
    ]
    return actions if sheet.ends == ends else as_seen


def needed(auditor: Auditor, actions: Sequence[Action]) -> Iterator[Action]:
    """Reads these, but for sightings that tell nothing now, and guesses at a count that adds up."""
    for action in actions:
        is_known = isinstance(action, See) and action.card == auditor.game.table.top(action.place)
        is_a_guess = isinstance(action, Count) and not action.sure and action.slack is None
        adds_up = is_a_guess and auditor.game.deal_is_over and not auditor.has_lost_count
        if is_fixed(action) or not (is_known or adds_up):
            auditor.read(action)
            yield action


def _settled(record: Record, actions: Sequence[Action]) -> list[Action]:
    """A move is sure if all before and after it agrees. Nothing bears out a discard."""
    auditor = auditor_of(record.new_game())
    are_doubted = [any(isinstance(e, Doubt) for e in auditor.read(each)) for each in actions]
    flawed = sorted(flaw.action.t for flaw in auditor.flaws if flaw.fault is not Fault.MISCOUNT)

    def is_borne_out(action: Action) -> bool:
        if not isinstance(action, Move) or action.target.role is Role.SIDE:
            return False
        is_near_a_flaw = bisect_left(flawed, action.t - NEAR) < bisect_left(flawed, action.t + NEAR)
        is_plain = (action.whose or 1) > PLAIN_PLAYER and not (action.inferred or is_fixed(action))
        return is_plain and not is_near_a_flaw

    return [
        replace(action, sure=True) if is_borne_out(action) and not is_doubted else action
        for action, is_doubted in zip(actions, are_doubted, strict=True)
    ]
