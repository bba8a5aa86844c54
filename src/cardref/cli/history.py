"""`games` and `stats`: the games that have been saved, and what they add up to."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import click
import msgspec

from cardref.catalogue import tr
from cardref.cli import options
from cardref.console import note, show
from cardref.errors import InputError
from cardref.events import Json
from cardref.referee.notation import DRAW
from cardref.referee.text import name_key, unknown
from cardref.reports import archive
from cardref.reports.careers import Career, careers
from cardref.reports.digests import SavedGame
from cardref.reports.history import careers_text, game_row, standings_text, table_text
from cardref.reports.standings import Standings, results, saved_standings, standings
from cardref.storage.files import as_others_see
from cardref.storage.folders import games_folder
from cardref.voice.script import Script

GAMES_IN_STATS = 10


@options.command("games")
@click.argument("game", required=False)
@click.option("--winner", metavar="NAME|draw")
@options.flag("--undo")
@options.flag("--delete")
@options.json_option
def games_command(
    game: str | None, winner: str | None, *, undo: bool, delete: bool, as_json: bool
) -> None:
    if [winner is not None, undo, delete].count(True) != (game is not None):
        raise click.UsageError(tr("option.games"))
    saved = dict(enumerate(archive.games(note), 1))
    if game is not None:
        named = (e for n, e in saved.items() if game in {str(n), e.path.name, e.path.stem})
        if not (chosen := next(named, None)):
            raise InputError(game, tr("history.unknown"))
        _change(chosen, winner, undo=undo)
    elif not saved:
        _say_that_there_are_none()
    elif as_json:
        show(*(json.dumps(_as_json(*each)) for each in saved.items()))
    else:
        names = {
            n: e.path.name if e.counts else tr("history.not_counted", file=e.path.name)
            for n, e in saved.items()
        }
        show(*table_text([(str(n), *game_row(e.game), names[n]) for n, e in saved.items()]))


@options.command("stats")
@click.argument("records", nargs=-1)
@options.json_option
def stats_command(records: Sequence[str], *, as_json: bool) -> None:
    if records:
        chosen = list(_named_games(records))
        tables = standings(results(each.path for each in chosen).values()).values()
    else:
        chosen = [each for each in archive.games(note) if each.counts]
        tables = saved_standings(note).values()
    games = sorted((each.game for each in chosen), key=lambda game: game.date)
    if as_json:
        show(*(json.dumps(_career_json(career, tables)) for career in careers(games)))
    elif games:
        show(*standings_text(tables), *careers_text(careers(games)), "", tr("history.latest"))
        show(*table_text(list(map(game_row, games[-GAMES_IN_STATS:]))))
    else:
        show(*standings_text(tables))
    if not games:
        _say_that_there_are_none()


def _change(saved: SavedGame, winner: str | None, *, undo: bool) -> None:
    if undo:
        note(archive.undo(saved.path).kind.words("undone"))
    elif winner is None:
        note(*(tr("history.deleted", file=path) for path in archive.delete(saved)))
        return
    else:
        names = {Script(saved.players).name(seat): seat for seat in saved.players}
        seats = {DRAW: None, **{seat.value: seat for seat in saved.players}}
        seats |= {name_key(name): seat for name, seat in names.items()}
        if name_key(winner) not in seats:
            raise InputError("--winner", unknown("player", winner, [*names, DRAW]))
        archive.give_result(saved.path, seats[name_key(winner)])
    note(
        tr("list.remark", label=saved.path.name, text=archive.opened(saved.path, note).game.result)
    )


def _say_that_there_are_none() -> None:
    note(tr("history.none", folder=as_others_see(games_folder())))


def _as_json(number: int, saved: SavedGame) -> Json:
    game = saved.game
    return {
        "number": number,
        "file": str(as_others_see(saved.path)),
        "date": game.date,
        "game": game.game,
        "players": [player.name for player in game.players],
        "finished": game.is_finished,
        "winners": game.winners,
        "counted": saved.counts,
    }


def _career_json(career: Career, tables: Iterable[Standings]) -> Json:
    own = (e for e in tables if e.game == career.game and name_key(career.player) in e.totals)
    rows = [{"players": each.ranked, "target": each.target} for each in own]
    return asdict(career) | {"standings": msgspec.to_builtins(rows)}


def _named_games(names: Sequence[str]) -> Iterator[SavedGame]:
    """A file that is named counts, however short it is."""
    for path in map(Path, dict.fromkeys(names)):
        if path.is_dir():
            within = archive.readable_games(sorted(path.glob("[!.]*.txt")), note)
            yield from (each for each in within if each.counts)
        else:
            yield archive.opened(path, note)
