"""Looks up the sentences in catalogue.toml. Like the referee, it needs no other library."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from importlib.resources import files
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


def tr(key: str, /, **fields: object) -> str:
    """The sentence of this key, with its fields filled in."""
    return template(key, fields.get("count")).format_map(fields)


def template(key: str, count: object = None) -> str:
    """With its fields still in braces. `count` chooses between a singular and a plural."""
    entry = CATALOGUE[key]
    return entry if isinstance(entry, str) else entry[count != 1]


def section(*names: str) -> dict[str, str | list[str]]:
    prefixes = tuple(f"{name}." for name in names)
    return {key: entry for key, entry in CATALOGUE.items() if key.startswith(prefixes)}


def listed(items: Iterable[object]) -> str:
    return tr("list.separator").join(map(str, items))
