"""`games` and `stats`: the games that have been saved, and what they add up to."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from cardref.analysis import archive
from cardref.analysis.careers import careers
from cardref.analysis.digests import SavedGame
from cardref.messages.console import note, show
from cardref.messages.errors import InputError
from cardref.referee.names import name_key
from cardref.referee.notation import DRAW
from cardref.referee.spelling import unknown
from cardref.report.history import careers_text, games_text
from cardref.storage.home import games_folder
from cardref.storage.outputs import as_others_see
from cardref.voice.script import Script

GAMES_IN_STATS = 10


def list_games(*, as_json: bool) -> None:
    saved = archive.games(note)
    if not saved:
        _say_that_there_are_none()
    elif as_json:
        show(*(json.dumps(_as_json(number, each)) for number, each in enumerate(saved, 1)))
    else:
        remarks = [f"{each.path.name}{'' if each.counts else ', not counted'}" for each in saved]
        show(*games_text([each.game for each in saved], remarks))


def give_result(which: str, winner: str) -> None:
    saved = _chosen(which)
    script = Script(saved.players)
    names = {script.name(seat): seat for seat in saved.players}
    seats = {DRAW: None, **{seat.value: seat for seat in saved.players}}
    seats |= {name_key(name): seat for name, seat in names.items()}
    if name_key(winner) not in seats:
        raise InputError("--winner", unknown("player", winner, [*names, DRAW]))
    archive.give_result(saved.path, seats[name_key(winner)])
    note(f"{saved.path.name}: {archive.opened(saved.path, note).game.result}.")


def undo(which: str) -> None:
    path = _chosen(which).path
    change = archive.undo(path)
    note(f"Undone: {change.kind}. {path.name}: {archive.opened(path, note).game.result}.")


def delete(which: str) -> None:
    for path in archive.delete(_chosen(which)):
        note(f"Deleted {path}")


def stats(names: Sequence[str], *, as_json: bool) -> None:
    chosen = _named_games(names) if names else (e for e in archive.games(note) if e.counts)
    games = sorted((each.game for each in chosen), key=lambda game: game.date)
    if not games:
        _say_that_there_are_none()
    elif as_json:
        show(*(json.dumps(asdict(career)) for career in careers(games)))
    else:
        show(*careers_text(careers(games)), "", "Latest games")
        show(*games_text(games[-GAMES_IN_STATS:]))


def _say_that_there_are_none() -> None:
    folder = as_others_see(games_folder())
    note(f"No games are saved in {folder} yet. `cardref live` saves each one there.")


def _as_json(number: int, saved: SavedGame) -> dict[str, object]:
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


def _named_games(names: Sequence[str]) -> Iterator[SavedGame]:
    """A file that is named counts, however short it is."""
    for path in map(Path, dict.fromkeys(names)):
        if path.is_dir():
            within = archive.readable_games(sorted(path.glob("[!.]*.txt")), note)
            yield from (each for each in within if each.counts)
        else:
            yield archive.opened(path, note)


def _chosen(which: str) -> SavedGame:
    for number, saved in enumerate(archive.games(note), 1):
        if which in {str(number), saved.path.name, saved.path.stem}:
            return saved
    raise InputError(which, "is no saved game's number or name; `cardref games` lists them")
