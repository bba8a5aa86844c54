"""What the referee is still unsure of, once hindsight has done what it can."""

from enum import IntEnum, auto
from typing import NamedTuple

from cardref.catalogue import tr
from cardref.games.auditing import Fault
from cardref.referee.actions import Move
from cardref.referee.events import Doubt, Rule
from cardref.reports.story import Story


class Weight(IntEnum):
    """The gravest first."""

    MAYBE_A_FOUL = auto()
    AMISS = auto()
    INFERRED = auto()
    UNSURE = auto()


class Query(NamedTuple):
    weight: Weight
    words: str


def queries(story: Story) -> dict[int, Query]:
    """By moment, the gravest first. None is about what the players have ruled on."""
    excused, found = story.excused(), {}
    for index, moment in enumerate(story.moments):
        is_settled = moment.action.upheld or moment.action.overruled or index in excused
        if not is_settled and (query := _query(story, index)):
            found[index] = query
    return dict(sorted(found.items(), key=lambda pair: pair[1].weight))


def _query(story: Story, index: int) -> Query | None:
    moment = story.moments[index]
    action, doubt = moment.action, moment.first(Doubt)
    faults = [each for each in story.faults.get(index, ()) if each is not Fault.MISCOUNT]
    if doubt and Fault.UNREAD not in faults:
        went_back = doubt.rule is Rule.WRONG_RANK and index in story.returns
        key = "doubt.went_back" if went_back else "doubt.may_have_broken"
        return Query(Weight.MAYBE_A_FOUL, tr(key, rule=doubt.rule.sentence))
    if faults:
        return Query(Weight.AMISS, tr(f"doubt.fault.{faults[0]}"))
    if not isinstance(action, Move) or action.sure:
        return None
    if action.inferred:
        return Query(Weight.INFERRED, tr("doubt.inferred"))
    return Query(Weight.UNSURE, tr("doubt.whose" if action.whose else "doubt.unsure"))
