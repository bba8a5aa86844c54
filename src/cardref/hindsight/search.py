"""Searches for the likeliest true game behind some actions.

Each flaw has a cost, and so has each revision. The search takes the flaws in turn, and makes the
few revisions near each that lower the total most.
"""

import pickle
from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

from cardref.games.auditing import Auditor, Fault, Flaw
from cardref.hindsight.costs import COSTS, CameraError, Extra
from cardref.hindsight.revisions import Reviser, Revision
from cardref.referee import ActionError
from cardref.referee.actions import Action, Move
from cardref.referee.events import Breach, Event, GameOver, RoundOver

REACH = 2.5
"""Seconds from a flaw, within which its cause is sought."""
DEPTH, WIDTH = 3, 2
"""The most revisions for one flaw, and the drafts that are kept at each."""
MOST_READS = 1_000_000
"""Actions, in all the drafts of a record: about ten seconds, or a hundred flaws."""
BYTES_IN_A_READ = 200
"""Of a pickled auditor, which take as long to load as one action does to read."""
LEAST_COST = 0.5
PROMISING = 2.0
"""By how much a draft may be worse than the best, and be revised further."""


class Draft(NamedTuple):
    actions: list[Action]
    spent: float
    """On its revisions."""
    cost: float
    """With its flaws, and less the calls that it bears out."""
    flaws: list[Flaw]
    ends: list[Event] | None
    """None if the actions make no sense."""


class Search:
    """It has a budget for a whole record, so that one full of flaws cannot take for ever."""

    def __init__(self, auditor: Auditor) -> None:
        self._auditor, self._reads_left = auditor, MOST_READS
        self._start, self._costs = b"", dict(COSTS)

    def likeliest(self, actions: list[Action]) -> list[Action]:
        """They follow all that the auditor has read. It stays as it is."""
        if self._reads_left <= 0:
            return actions
        self._start = pickle.dumps(self._auditor)  # to load it is quicker than `deepcopy`
        others = sum(flaw.fault is not Fault.IMBALANCE for flaw in self._read(actions).flaws)
        imbalance = COSTS[Fault.IMBALANCE] - others * COSTS[Extra.TROUBLE]
        self._costs[Fault.IMBALANCE] = max(imbalance, LEAST_COST)
        draft, done = self._read(actions), set[tuple[Fault, float]]()
        while self._reads_left > 0 and (
            flaw := next((e for e in draft.flaws if (e.fault, e.action.t) not in done), None)
        ):
            done.add((flaw.fault, flaw.action.t))
            draft = self._mended(draft, flaw)
        return draft.actions

    def _read(self, actions: list[Action], spent: float = 0) -> Draft:
        auditor: Auditor = pickle.loads(self._start)
        self._reads_left -= len(actions) + len(self._start) // BYTES_IN_A_READ
        try:
            found = [event for action in actions for event in auditor.read(action)]
        except ActionError:
            return Draft(actions, spent, inf, [], None)
        ends: list[Event] = [each for each in found if isinstance(each, RoundOver | GameOver)]
        cost = spent + self._cost_of(auditor.flaws)
        cost -= COSTS[CameraError.FALSE_CALL] * sum(map(_is_a_call, found))
        return Draft(actions, spent, cost, auditor.flaws, ends)

    def _mended(self, draft: Draft, flaw: Flaw) -> Draft:
        """No revision changes who won."""
        best, beam = draft, [draft]
        for _ in range(DEPTH):
            trials = [
                self._read(revision.applied_to(each.actions), each.spent + revision.cost)
                for each in beam
                for revision in self._revisions(each.actions, flaw)
                if revision.cost < self._cost_of(each.flaws)
            ]
            trials = sorted((e for e in trials if e.ends == draft.ends), key=lambda e: e.cost)
            best = min([best, *trials[:1]], key=lambda each: each.cost)
            beam = [each for each in trials[:WIDTH] if each.cost < best.cost + PROMISING]
        return best

    def _cost_of(self, flaws: Sequence[Flaw]) -> float:
        return sum(self._costs[flaw.fault] for flaw in flaws)

    def _revisions(self, actions: Sequence[Action], flaw: Flaw) -> Iterator[Revision]:
        auditor: Auditor = pickle.loads(self._start)
        for index, action in enumerate(actions):
            if _may_have_caused(action, flaw):
                yield from Reviser(auditor, actions, index, auditor.game.table.tops()).revisions()
            auditor.read(action)


def _is_a_call(event: Event) -> bool:
    return isinstance(event, Breach) and event.probability is not None


def _may_have_caused(action: Action, flaw: Flaw) -> bool:
    """A count that is out may be due to any move that was in doubt."""
    if flaw.fault is Fault.IMBALANCE:
        return isinstance(action, Move) and (not action.sure or action.whose is not None)
    return abs(action.t - flaw.action.t) <= REACH
