"""What the players add to their standings: the totals from before cardref, and a target."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal, TypeAlias

import msgspec
from msgspec import Meta, Struct

from cardref.catalogue import tr
from cardref.errors import InputError, RefusalError, blamed_on
from cardref.referee.rules import GameName
from cardref.referee.text import decoded, name_key, quoted
from cardref.storage.files import write_whole
from cardref.storage.folders import data_folder
from cardref.storage.locks import Lock

VERSION = 1
LARGEST_TOTAL = 999_999
LONGEST_WRITE = 2.0
Total: TypeAlias = Annotated[int, Meta(ge=0, le=LARGEST_TOTAL)]
Company: TypeAlias = tuple[GameName, frozenset[str]]
"""A game, and the keys of its players' names."""


class Target(Struct, frozen=True):
    of: Literal["wins", "points"]
    total: Annotated[int, Meta(ge=1, le=LARGEST_TOTAL)]


class Totals(Struct, frozen=True):
    name: str
    wins: Total = 0
    points: Total = 0


class Page(Struct, frozen=True):
    """The notebook has one for each company."""

    game: GameName
    players: tuple[Totals, ...]
    target: Target | None = None

    @property
    def company(self) -> Company:
        return company_of(self.game, (player.name for player in self.players))


class _Notebook(Struct):
    version: int
    pages: list[Page]


def company_of(game: GameName, names: Iterable[str]) -> Company:
    return game, frozenset(map(name_key, names))


def read_notebook() -> list[Page]:
    """Raises InputError if it is damaged or newer."""
    path = _file()
    try:
        with blamed_on(path):
            stored = json.loads(decoded(path.read_bytes())) if path.exists() else None
        if isinstance(stored, dict) and stored.get("version", VERSION) != VERSION:
            cause = tr("file.newer", version=quoted(stored["version"]), newest=VERSION)
            raise InputError(path, cause)
        return [] if stored is None else msgspec.convert(stored, _Notebook).pages
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise InputError(path, tr("settings.damaged", why=error)) from None


def write_page(page: Page, replaces: Page | None = None) -> None:
    """A blank one is torn out. Raises RefusalError sooner than lose another, and InputError."""
    is_blank = not page.target and not any(each.wins or each.points for each in page.players)
    with Lock(_file(), wait=LONGEST_WRITE):
        others = [each for each in read_notebook() if each != replaces]
        if any(each.company == page.company for each in others):
            raise RefusalError(tr("standings.has_totals"))
        notebook = _Notebook(VERSION, others if is_blank else [*others, page])
        write_whole(_file(), msgspec.json.format(msgspec.json.encode(notebook)) + b"\n")


def _file() -> Path:
    return data_folder() / "notebook.json"
