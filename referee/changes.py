"""The players' changes to a record, kept as a log over what was seen.

Changes are numbered in the order in which they were made. Each action keeps what it was before
every change that touched it, so a change can be taken back wherever that action has since moved.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from cardref.referee.actions import STRUCK, Action, Deal, Edit, Struck

ABSENT = "absent"
"""The change added this action."""
FOUL = "foul"
"""This action was a foul until the change."""
CARD, TOP = "card", "top"
"""A deal's cards are `top1`, `top2` and so on."""
AnyAction = TypeVar("AnyAction", bound=Action)


def part_of(action: Action, part: str) -> Any:
    if isinstance(action, Deal) and part.startswith(TOP):
        return action.tops[int(part.removeprefix(TOP)) - 1]
    return getattr(action, part)


def edited(action: Action, change: int, values: Mapping[str, object]) -> Action:
    """With new values for some of its parts, and the old ones in its log."""
    for part, value in values.items():
        if (was := part_of(action, part)) != value:
            action = logged(_with_part(action, part, value), Edit(change, part, was))
    return action


def logged(action: AnyAction, *edits: Edit) -> AnyAction:
    if isinstance(action, Struck):
        action = replace(action, action=logged(action.action, *edits))
    return replace(action, edits=(*action.edits, *edits))


def as_logged(action: Action) -> Action:
    """Struck out, if its log says so."""
    is_struck = any(edit.part == STRUCK for edit in action.edits)
    return Struck(action.t, action, edits=action.edits) if is_struck else action


def unstruck(action: Action) -> Action:
    return action.action if isinstance(action, Struck) else action


def without_change(actions: Iterable[Action], change: int) -> list[Action]:
    """The actions as they would be, had that change never been made."""
    return [as_logged(kept) for action in actions if (kept := _restored(unstruck(action), change))]


def _restored(action: Action, change: int) -> Action | None:
    edits, values = unwound(action.edits, change)
    if ABSENT in values:
        return None
    for part in values.keys() - {FOUL, STRUCK}:
        action = _with_part(action, part, values[part])
    return action if edits == action.edits else replace(action, edits=edits)


def unwound(edits: tuple[Edit, ...], change: int) -> tuple[tuple[Edit, ...], dict[str, Any]]:
    """The log without a change, and the values to restore. A later change to a part stands."""
    kept, restored = list[Edit](), dict[str, Any]()
    for edit in edits:
        if edit.change == change:
            restored.setdefault(edit.part, edit.was)
        elif edit.part in restored:
            kept.append(edit._replace(was=restored.pop(edit.part)))
        else:
            kept.append(edit)
    return tuple(kept), restored


def _with_part(action: Action, part: str, value: Any) -> Action:
    if isinstance(action, Deal) and part.startswith(TOP):
        index = int(part.removeprefix(TOP)) - 1
        return replace(action, tops=(*action.tops[:index], value, *action.tops[index + 1 :]))
    return replace(action, **{part: value})
