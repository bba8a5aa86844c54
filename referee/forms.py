"""The forms that a setting's value can take: how each is read, as people type it, and written."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, TypeAlias

from cardref.catalogue import capitalised, listed, tr
from cardref.referee.errors import RulesError
from cardref.referee.text import quoted, unknown

Written: TypeAlias = str | int | bool
Shares: TypeAlias = tuple[tuple[str, int], ...]
"""A number for each of some players, who go by name or by seat."""
NONE = "none"
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def normal(word: object) -> str:
    """In lower case, with hyphens for spaces and underscores, and without quotes."""
    plain = str(word).strip().strip("\"'").lower().replace("_", " ")
    return "-".join(plain.replace("colors", "colours").replace("center", "centre").split())


class Form(ABC):
    choices: tuple[str, ...] = ()

    @property
    def hint(self) -> str:
        """What may be typed, as a sentence."""
        return ""

    @abstractmethod
    def read(self, name: str, value: object) -> object:
        """From text, or from a value that was read before. Raises RulesError."""

    def write(self, value: Any) -> Written:
        written: Written = value
        return written


class Switch(Form):
    def read(self, name: str, value: object) -> bool:
        found = _BOOLEANS.get(normal(value))
        if found is None:
            raise RulesError(tr("rules.no_switch", name=name, value=quoted(value)))
        return found


class OneOf(Form):
    def __init__(self, choices: tuple[str, ...]) -> None:
        self.choices = choices

    @property
    def hint(self) -> str:
        return tr("rules.one_of", choices=listed(self.choices))

    def read(self, name: str, value: object) -> str:
        if normal(value) not in self.choices:
            raise RulesError(unknown("value", normal(value), self.choices, name))
        return normal(value)


class Number(Form):
    def __init__(self, allowed: range, zero: str | None = None) -> None:
        """`zero` is a word that is stored as 0, such as `any`."""
        self.allowed, self.zero = allowed, zero

    @property
    def hint(self) -> str:
        return tr("list.sentence", text=capitalised(self._words))

    @property
    def _words(self) -> str:
        key = "rules.number_or" if self.zero else "rules.number"
        key = key if self.allowed.step == 1 else "rules.odd_number"
        return tr(key, least=self.allowed[0], most=self.allowed[-1], zero=self.zero)

    def read(self, name: str, value: object) -> int:
        word = normal(value)
        if self.zero and word in {self.zero, "0"}:
            return 0
        if word.isdecimal() and len(word) < 9 and int(word) in self.allowed:
            return int(word)
        cause = tr("rules.bad_number", name=name, allowed=self._words, value=quoted(value))
        raise RulesError(cause)

    def write(self, value: int) -> Written:
        return value or self.zero or 0


@dataclass
class Several(Form):
    """Any of some things, with commas between."""

    kind: str
    names: Mapping[str, Any]
    """Each thing, by the name that it is written with."""
    other_names: Mapping[str, Any] = field(default_factory=dict)

    @property
    def hint(self) -> str:
        return tr(f"rules.hint.{self.kind}s")

    def read(self, name: str, value: object) -> tuple[Any, ...]:
        known = {normal(word): each for word, each in {**self.other_names, **self.names}.items()}
        chosen = set()
        for item in _items(value, r"[,\s]+"):
            if isinstance(item, Enum) and item in self.names.values():
                chosen.add(item)
            elif normal(item) in known:
                chosen.add(known[normal(item)])
            else:
                raise RulesError(unknown(self.kind, item, self.names, name))
        return tuple(each for each in self.names.values() if each in chosen)

    def write(self, value: tuple[Any, ...]) -> Written:
        return ",".join(word for word, each in self.names.items() if each in value) or NONE


@dataclass
class ForEachPlayer(Form):
    number: Number

    @property
    def hint(self) -> str:
        return tr("rules.hint.players")

    def read(self, name: str, value: object) -> Shares:
        shares = {}
        for item in _items(value.items() if isinstance(value, Mapping) else value, ","):
            who, *number = item if isinstance(item, tuple) else str(item).rsplit(":", 1)
            if len(number) != 1 or not str(who).strip():
                raise RulesError(tr("rules.needs_player", name=name))
            shares[" ".join(str(who).split())] = self.number.read(name, number[0])
        return tuple((who, number) for who, number in shares.items() if number)

    def write(self, value: Shares) -> Written:
        return ",".join(f"{who}:{number}" for who, number in value) or NONE


def _items(value: object, separator: str) -> list[Any]:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return list(value)
    words = re.split(separator, str(value).strip().strip("\"'"))
    return [word for word in words if normal(word) not in {"", NONE}]
