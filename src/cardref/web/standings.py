"""The standings as History shows them, and what the players enter there."""

from collections.abc import Callable, Iterable
from datetime import date, datetime
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from cardref.catalogue import tr
from cardref.errors import RefusalError
from cardref.events import Json
from cardref.referee.rules import GameName
from cardref.reports import archive
from cardref.reports.history import standings_notes, standings_title
from cardref.reports.standings import saved_standings
from cardref.session.setup import MOST_PLAYERS, tidy_names
from cardref.storage.notebook import Page, Total, write_page

EARLIEST = date(1970, 1, 2)


class _Unwatched(Struct):
    game: GameName
    players: list[str]
    winner: Annotated[int, Meta(ge=0)] | None
    """An index of `players`, or None for a draw."""
    day: date
    points: Total = 0


def shown(warn: Callable[[str], None]) -> list[Json]:
    """Those with the most games first."""
    tables = sorted(saved_standings(warn).values(), key=lambda table: -table.games)
    return [
        {
            "title": standings_title(table),
            "game": table.game,
            "players": msgspec.to_builtins(table.ranked),
            "notes": standings_notes(table),
            "notebook": msgspec.to_builtins(table.notebook),
        }
        for table in tables
    ]


def enter_totals(wanted: object, replaced: object) -> None:
    page = msgspec.convert(wanted, Page)
    names = _names(player.name for player in page.players)
    players = (msgspec.structs.replace(e, name=n) for e, n in zip(page.players, names, strict=True))
    write_page(Page(page.game, tuple(players), page.target), msgspec.convert(replaced, Page | None))


def add_game(wanted: object) -> None:
    game, now = msgspec.convert(wanted, _Unwatched), datetime.now()
    names = _names(game.players)
    if (game.winner or 0) >= len(names) or (game.winner is None and game.points):
        raise RefusalError(tr("standings.no_winner"))
    if not EARLIEST <= game.day <= now.date():
        raise RefusalError(tr("standings.bad_date"))
    played = datetime.combine(game.day, now.time())
    archive.add_unwatched(game.game, names, game.winner, game.points, played)


def _names(typed: Iterable[str]) -> tuple[str, ...]:
    names = tidy_names(typed, tr("name.all"))
    if not (all(names) and 2 <= len(names) <= MOST_PLAYERS):
        raise RefusalError(tr("standings.needs_names", most=MOST_PLAYERS))
    return names
