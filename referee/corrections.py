"""Makes the players' changes to a game, and takes any of them back."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from enum import StrEnum, auto
from itertools import chain
from typing import NamedTuple

from cardref.catalogue import tr
from cardref.referee.actions import STRUCK, Action, Count, Edit, Out, Result, SetTurn
from cardref.referee.cards import Card
from cardref.referee.changes import (
    ABSENT,
    CARD,
    FOUL,
    TOP,
    as_logged,
    edited,
    logged,
    unstruck,
    unwound,
    without_change,
)
from cardref.referee.errors import ActionError
from cardref.referee.events import Breach, Rule
from cardref.referee.record import Record
from cardref.referee.rules import Setting
from cardref.referee.scoresheet import Scoresheet
from cardref.referee.table import Place, Seat
from cardref.referee.trails import trail, whereabouts

MayAccuse = Callable[[Breach], bool]


class ChangeKind(StrEnum):
    """A change is of the first kind that it fits."""

    NAMES = auto()
    RULE = auto()
    RESULT = auto()
    ROUND = auto()
    COUNT = auto()
    TURN = auto()
    MOVE = auto()
    STRIKING = auto()
    ADDING = auto()
    CARD = auto()
    OVERRULING = auto()
    RESTORING = auto()
    UPHOLDING = auto()
    OTHER = auto()

    def words(self, use: str) -> str:
        """As its `name`, as the button to `undo` it, or once it is `undone`."""
        return tr(f"change.{self}.{use}")


_ADDED = {
    Result: ChangeKind.RESULT,
    Out: ChangeKind.ROUND,
    Count: ChangeKind.COUNT,
    SetTurn: ChangeKind.TURN,
}
_EDITED = {
    STRUCK: ChangeKind.STRIKING,
    CARD: ChangeKind.CARD,
    "seat": ChangeKind.ROUND,
    "upheld": ChangeKind.UPHOLDING,
}


class Change(NamedTuple):
    number: int
    kind: ChangeKind
    t: float
    """Of the first action that it touched."""


def changes_in(record: Record) -> list[Change]:
    """Those that stand, the oldest first."""
    found: defaultdict[int, list[tuple[ChangeKind, float]]] = defaultdict(list)
    for action in record.actions:
        for edit in action.edits:
            found[edit.change].append((_kind_of(edit, action), action.t))
    for edit in record.head_edits:
        first = min((t for _, t in found[edit.change]), default=0)
        kind = ChangeKind.NAMES if edit.part in record.players else ChangeKind.RULE
        found[edit.change].append((kind, first))
    return [_change(number, found[number]) for number in sorted(found)]


def _change(number: int, parts: list[tuple[ChangeKind, float]]) -> Change:
    kind, t = min(parts, key=lambda each: list(ChangeKind).index(each[0]))
    is_replaced = kind is ChangeKind.STRIKING and ChangeKind.ADDING in dict(parts)
    return Change(number, ChangeKind.MOVE if is_replaced else kind, t)


def with_results_logged(record: Record) -> Record:
    """Versions 1 and 2 have no log, but only the players ever gave a result.

    One that a record begins with is no change: it is all that is known of that game.
    """
    number, actions = _next_number(record), list(record.actions)
    for index, action in enumerate(actions[1:], 1):
        if isinstance(action, Result) and not action.edits:
            actions[index], number = logged(action, Edit(number, ABSENT)), number + 1
    return replace(record, actions=actions)


def add(sheet: Scoresheet, action: Action) -> None:
    with _changing(sheet) as number:
        sheet.apply(logged(action, Edit(number, ABSENT)))


def give_result(sheet: Scoresheet, winner: Seat | None) -> None:
    add(sheet, Result(max((action.t for action in sheet.record.actions), default=0), winner))


def rule_on(sheet: Scoresheet, index: int, *, upheld: bool) -> None:
    _rule(sheet, index, {"overruled": not upheld, "upheld": upheld})


def confirm(sheet: Scoresheet, index: int) -> None:
    """The players are sure of an action, so it is a foul if it breaks a rule."""
    _rule(sheet, index, {"sure": True, "overruled": False, "upheld": True})


def _rule(sheet: Scoresheet, index: int, values: Mapping[str, bool]) -> None:
    action = sheet.record.actions[index]
    with _changing(sheet, lambda foul: foul.t == action.t) as number:
        sheet.amend(index, edited(action, number, values))


def give_to(sheet: Scoresheet, index: int, seat: Seat) -> None:
    with _changing(sheet) as number:
        sheet.amend(index, edited(sheet.record.actions[index], number, {"seat": seat}))


def replace_actions(
    sheet: Scoresheet, struck: Collection[int], added: Mapping[int, Sequence[Action]]
) -> None:
    """Strikes some out, and adds others, each after the action of its index.

    Only one that is added as `upheld` can be a foul.
    """
    accusing = {action.t for action in chain(*added.values()) if action.upheld}
    with _changing(sheet, lambda foul: foul.t in accusing) as number:
        actions: list[Action] = []
        for index, action in enumerate(sheet.record.actions):
            is_struck = index in struck
            actions.append(as_logged(logged(action, Edit(number, STRUCK))) if is_struck else action)
            actions += (
                replace(each, edits=(Edit(number, ABSENT),)) for each in added.get(index, ())
            )
        sheet.rewrite(actions)


def rename_card(
    sheet: Scoresheet, place: Place, wrong: Card, card: Card
) -> tuple[int, Place] | None:
    """Renames a card that has lately been on top of a place, in each action that moved it.

    Returns the change's number and where the card lies now, or None if it has not been there.
    """
    if not (found := whereabouts(sheet.record, place, wrong)):
        return None
    last, lies_at = found
    mentions = list(trail(sheet.record.actions[: last + 1], lies_at, wrong))
    return (rename_mentions(sheet, mentions, card), lies_at) if mentions else None


def rename_mentions(sheet: Scoresheet, mentions: Iterable[tuple[int, str]], card: Card) -> int:
    """Each mention is an action's index and its part. Returns the change's number."""

    def rests_on_it(foul: Breach) -> bool:
        is_about_the_cards = not foul.missed and foul.rule not in {Rule.PLAYED_ON, Rule.TAKE_BACK}
        return is_about_the_cards and card in {foul.card, foul.onto}

    actions = list(sheet.record.actions)
    with _changing(sheet, rests_on_it) as number:
        for index, part in mentions:
            actions[index] = edited(actions[index], number, {part: card})
        sheet.rewrite(actions)
    return number


def rename_players(sheet: Scoresheet, players: Mapping[Seat, str]) -> None:
    """Every name is logged, so that taking back an older change cannot leave two alike."""
    record, number = sheet.record, _next_number(sheet.record)
    edits = tuple(Edit(number, seat, name) for seat, name in record.players.items())
    sheet.rename(players)
    record.head_edits += edits


def adopt(sheet: Scoresheet, setting: Setting) -> None:
    record = sheet.record
    was = next(each.value for each in record.rules.settings() if each.name == setting.name)
    with _changing(sheet) as number:
        sheet.change_rules(record.rules.with_settings({setting.name: setting.value}))
        record.head_edits += (Edit(number, setting.name, was),)


def take_back(sheet: Scoresheet, number: int) -> None:
    """The fouls that it lifted come back. What was seen since it was made accuses nobody anew.

    Raises ActionError if a later change has replaced what it changed.
    """
    record, before = sheet.record, set(map(charge, sheet.breaches))
    if any(_is_struck_since(action, number) for action in record.actions):
        raise ActionError(tr("edit.replaced_since"))
    lifted = _lifted(record)
    sheet.rewrite(without_change(record.actions, number))
    edits, settings = unwound(record.head_edits, number)
    names = {seat: settings.pop(seat, name) for seat, name in record.players.items()}
    sheet.change_rules(record.rules.with_settings(settings))
    sheet.rename(names)
    record.head_edits = edits
    newest = _next_number(record) - 1
    _spare(sheet, before, lambda foul: foul.t in lifted, newest)
    if newest:  # another change may still lift them
        _mark_lifted(sheet, lifted - _lifted(record) - {foul.t for foul in sheet.breaches}, newest)


@contextmanager
def sparing(sheet: Scoresheet) -> Iterator[None]:
    """What was no foul before the block is none after it."""
    before = set(map(charge, sheet.breaches))
    yield
    _spare(sheet, before, _nobody, change=0)


def charge(foul: Breach) -> tuple[float, Rule, Seat]:
    """What stays the same in a foul when its cards are renamed."""
    return foul.t, foul.rule, foul.seat


def _is_struck_since(action: Action, number: int) -> bool:
    parts = {edit.part for edit in action.edits if edit.change == number} - {FOUL, "sure"}
    return bool(parts) and any(e.part == STRUCK and e.change > number for e in action.edits)


def _nobody(_: Breach) -> bool:
    return False


@contextmanager
def _changing(sheet: Scoresheet, may_accuse: MayAccuse = _nobody) -> Iterator[int]:
    """Gives a new change's number, and logs what the block does to the fouls as part of it."""
    number, before = _next_number(sheet.record), set(map(charge, sheet.breaches))
    yield number
    _spare(sheet, before, may_accuse, number)
    _mark_lifted(sheet, {t for t, *_ in before - set(map(charge, sheet.breaches))}, number)


def _spare(
    sheet: Scoresheet, before: set[tuple[float, Rule, Seat]], may_accuse: MayAccuse, change: int
) -> None:
    """Makes each new foul unsure: nobody was told of it, so nobody could have put it right."""

    def spared(action: Action) -> Action:
        return edited(action, change, {"sure": False}) if change else replace(action, sure=False)

    while new := {
        index
        for index, events in enumerate(sheet.events)
        for event in events
        if isinstance(event, Breach) and charge(event) not in before and not may_accuse(event)
    }:
        sheet.rewrite([spared(a) if n in new else a for n, a in enumerate(sheet.record.actions)])


def _mark_lifted(sheet: Scoresheet, times: set[float], change: int) -> None:
    if times:
        mark = Edit(change, FOUL)
        sheet.rewrite([logged(a, mark) if a.t in times else a for a in sheet.record.actions])


def _lifted(record: Record) -> set[float]:
    """The times of the actions that were fouls until some change."""
    return {action.t for action in record.actions for edit in action.edits if edit.part == FOUL}


def _next_number(record: Record) -> int:
    return max((change.number for change in changes_in(record)), default=0) + 1


def _kind_of(edit: Edit, action: Action) -> ChangeKind:
    if edit.part == ABSENT:
        return _ADDED.get(type(unstruck(action)), ChangeKind.ADDING)
    if edit.part == "overruled":
        return ChangeKind.RESTORING if edit.was else ChangeKind.OVERRULING
    return _EDITED.get(CARD if edit.part.startswith(TOP) else edit.part, ChangeKind.OTHER)
