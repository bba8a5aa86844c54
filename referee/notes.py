"""The notes in brackets at the end of a record's line, and the numbers in them."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from cardref.catalogue import tr
from cardref.referee.actions import STRUCK, Action, Alternative, Deal, Edit, Pause
from cardref.referee.cards import Card
from cardref.referee.changes import ABSENT, CARD, FOUL, TOP, AnyAction, logged
from cardref.referee.errors import RefereeError
from cardref.referee.table import Seat
from cardref.referee.text import quoted, unknown

_FLAGS: Mapping[str, tuple[str, bool]] = {
    "unsure": ("sure", False),
    "overruled": ("overruled", True),
    "upheld": ("upheld", True),
    "two-hands": ("two_hands", True),
    "undrawn": ("undrawn", True),
    "spare": ("spare", True),
    "inferred": ("inferred", True),
}
_MEASURES = ("odds", "within", "whose", "slack", "seconds", "probability")
_EXAMPLES = [*_FLAGS, "odds=0.9", "within=0.1", "probability=0.99", "or=misread"]
_NUMBER = re.compile(r"-?(\d+\.?\d*|\.\d+)(e[+-]\d+)?")
_EDIT = re.compile(r"before(\d{1,6}):(([a-z]+)\d{0,2})(?:=(.+))?")
_EARLIER_VALUES: Mapping[str, Callable[[str], object]] = {
    **dict.fromkeys((CARD, TOP), Card.parse),
    **dict.fromkeys(("sure", "overruled", "upheld"), {"yes": True, "no": False}.get),
    "seat": {seat.value: seat for seat in Seat}.get,
}


def notes_of(action: Action) -> list[str]:
    notes = [word for word, (name, value) in _FLAGS.items() if getattr(action, name, None) == value]
    measures = ["probability"] if isinstance(action, Pause) else _MEASURES
    notes += [
        f"{name}={exactly(number, 'g')}"
        for name in measures
        if (number := getattr(action, name, None)) is not None
    ]
    notes += [f"or={action.alternative}"] if action.alternative else []
    return notes + list(map(_edit_note, action.edits))


def details_in(notes: list[str], kind: type[Action]) -> dict[str, Any]:
    """The fields that the notes give an action of this kind, without its log."""
    details: dict[str, Any] = {}
    for note in notes:
        name, _, number = note.partition("=")
        if note in _FLAGS:
            details.update([_FLAGS[note]])
        elif name == "within" and is_number(number):
            details[name] = abs(float(number))  # it holds either way, and some records sign it
        elif name in _MEASURES and is_number(number):
            details[name] = float(number)
        elif name == "or" and number in set(Alternative):
            details["alternative"] = Alternative(number)
        elif not _EDIT.fullmatch(note):
            raise RefereeError(unknown("note", note, _EXAMPLES))
    if not all(hasattr(kind, name) for name in details):
        raise _meaningless(" ".join(notes))
    return details


def with_notes(action: Action, notes: list[str]) -> Action:
    return with_log(replace(action, **details_in(notes, type(action))), notes) if notes else action


def with_log(action: AnyAction, notes: list[str]) -> AnyAction:
    edits = [_edit_in(found, action) for found in map(_EDIT.fullmatch, notes) if found]
    return logged(action, *edits) if edits else action


def exactly(number: float, usual_form: str) -> str:
    """With more digits only where the usual form would change it."""
    text = format(number, usual_form)
    return text if float(text) == number else repr(float(number))


def is_number(word: str) -> bool:
    return len(word) < 30 and _NUMBER.fullmatch(word) is not None


def _edit_note(edit: Edit) -> str:
    was = ("yes" if edit.was else "no") if isinstance(edit.was, bool) else edit.was
    return f"before{edit.change}:{edit.part}{f'={was}' if was else ''}"


def _edit_in(note: re.Match[str], action: Action) -> Edit:
    change, part, kind, value = note.groups()
    if part in {ABSENT, FOUL, STRUCK} and not value:
        return Edit(int(change), part)
    piles = len(action.tops) if isinstance(action, Deal) else 0
    is_its_part = hasattr(action, part) or part in (f"{TOP}{n + 1}" for n in range(piles))
    was = _EARLIER_VALUES[kind](value) if value and kind in _EARLIER_VALUES else None
    if was is None or not is_its_part:
        raise _meaningless(note[0])
    return Edit(int(change), part, was)


def _meaningless(note: str) -> RefereeError:
    return RefereeError(tr("record.odd_note", note=quoted(note)))
