"""Looks up the sentences in catalogue.toml, in the language in use.

Like the referee, it needs no other library. A table has one voice, so a process has one language.
"""

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from gettext import NullTranslations
from importlib.resources import files
from string import Formatter
from typing import Any


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, entry in table.items():
        if isinstance(entry, dict):
            yield from _flattened(entry, f"{prefix}{name}.")
        else:
            yield prefix + name, entry


CATALOGUE: Mapping[str, str | list[str]] = dict(
    _flattened(tomllib.loads((files("cardref") / "catalogue.toml").read_text("utf-8")))
)


@dataclass(frozen=True, eq=False)
class Language(Formatter):
    """It fills in a sentence's fields, with numbers as the language writes them."""

    code: str = "en"
    translations: NullTranslations = field(default_factory=NullTranslations)
    plurals: Mapping[str, int] = field(default_factory=lambda: {"one": 1, "other": 2})
    """A count of each of its plural categories, by the category's name in Unicode's CLDR."""
    number_marks: Mapping[int, str] = field(default_factory=dict)
    """What it writes for an English number's point, comma and per cent sign."""

    def format_field(self, value: Any, format_spec: str) -> str:
        text = format(value, format_spec)
        is_a_number = format_spec or isinstance(value, float)
        return text.translate(self.number_marks) if is_a_number else text


ENGLISH = Language()
_in_use = ENGLISH


def language() -> Language:
    return _in_use


def use_language(new: Language) -> None:
    global _in_use  # noqa: PLW0603
    _in_use = new


def tr(key: str, /, **fields: object) -> str:
    """The sentence of this key, with its fields filled in."""
    words = template(key, fields.get("count")).replace(" | ", " ")  # where the voice has a cut
    return _in_use.vformat(words, (), fields)


def template(key: str, count: object = None) -> str:
    """With its fields still in braces. `count` chooses among its plural forms."""
    match message_id(key):
        case (singular, plural):
            number = count if isinstance(count, int) else 2
            return _in_use.translations.npgettext(key, singular, plural, number)
        case english:
            return _in_use.translations.pgettext(key, str(english))


def message_id(key: str) -> str | tuple[str, str]:
    """The English of a sentence. One with a count has a plural, though English may need none."""
    entry = CATALOGUE[key]
    if isinstance(entry, list):
        return entry[0], entry[1]
    return (entry, entry) if "{count}" in entry else entry


def section(*names: str) -> list[str]:
    """The keys under these names, in the catalogue's order."""
    prefixes = tuple(f"{name}." for name in names)
    return [key for key in CATALOGUE if key.startswith(prefixes)]


def plural_forms(key: str) -> dict[str, str]:
    """A sentence's template for each plural category."""
    return {category: template(key, count) for category, count in _in_use.plurals.items()}


def listed(items: Iterable[object]) -> str:
    return tr("list.separator").join(map(str, items))


def capitalised(words: str) -> str:
    """Unlike `str.capitalize`, it leaves the capitals of names and of German nouns."""
    return words[:1].upper() + words[1:]
