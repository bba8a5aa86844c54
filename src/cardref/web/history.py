"""The routes of the history: past games, their reports, the statistics and filmed games."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path

from flask import Blueprint, Response, abort, jsonify, request

from cardref.catalogue import capitalised, tr
from cardref.errors import RefusalError, blamed_on
from cardref.events import Json
from cardref.games import GAMES
from cardref.live.app import App
from cardref.referee import Seat
from cardref.referee.notation import DRAW
from cardref.referee.text import name_key
from cardref.reports import archive
from cardref.reports.careers import Career, careers
from cardref.reports.digests import PastGame, SavedGame
from cardref.reports.filmed import Filmed
from cardref.reports.history import career_notes, rounds_won
from cardref.storage.folders import saved_games
from cardref.storage.kept_videos import MOST_BYTES, bytes_kept, forget_videos
from cardref.storage.locks import InUseError
from cardref.storage.records import load_record
from cardref.voice.script import Script
from cardref.web import responses, standings

GAMES_IN_A_CHART = 20


def routes(app: App) -> Blueprint:
    screen = Blueprint("history", __name__)
    screen.get("/games", endpoint="shown")(lambda: jsonify(_history(app)))

    @screen.get("/games/<name>/report")
    def report(name: str) -> Response:
        path = saved_path(name)
        return responses.report(load_record(path), path)

    @screen.post("/games/<name>")
    def change(name: str) -> Response:
        _change(app, archive.opened(saved_path(name), lambda _: None), request.get_json())
        return jsonify(_history(app))

    @screen.post("/games")
    def change_all() -> Response:
        _change_all(request.get_json())
        return jsonify(_history(app))

    return screen


def saved_path(name: str) -> Path:
    return next((e for e in saved_games() if e.stem == name), None) or abort(HTTPStatus.NOT_FOUND)


@contextmanager
def off_the_table(app: App) -> Iterator[None]:
    """For a change to a saved game, which the game in play may take its score from."""
    live = app.game
    with live.lock:
        try:
            yield
        except InUseError:
            raise RefusalError(tr("live.on_the_table")) from None
        live.catch_up()
        live.show_change()


def _change(app: App, saved: SavedGame, wanted: object) -> None:
    with off_the_table(app):
        match wanted:
            case {"delete": True}:
                archive.delete(saved)
            case {"winner": str(seat)} if seat in {DRAW, *saved.players}:
                archive.give_result(saved.path, None if seat == DRAW else Seat(seat))
            case {"undo": True}:
                archive.undo(saved.path)
            case {"resume": True}:
                app.resume(saved.path)
            case _:
                abort(HTTPStatus.BAD_REQUEST)


def _change_all(wanted: object) -> None:
    match wanted:
        case {"clear": "videos"}:
            with blamed_on(tr("file.kept_video"), "file.undeletable"):
                forget_videos()
        case {"notebook": page, "replaces": replaced}:
            standings.enter_totals(page, replaced)
        case {"unwatched": game}:
            standings.add_game(game)
        case _:
            abort(HTTPStatus.BAD_REQUEST)


def _history(app: App) -> Json:
    problems: list[str] = []
    saved = archive.games(problems.append)
    counted = [each.game for each in saved if each.counts]
    return {
        "games": [_game(each) for each in reversed(saved)],
        "careers": [_career(career, counted) for career in careers(counted)],
        "standings": standings.shown(problems.append),
        "titles": [(name, game.title) for name, game in GAMES.items()],
        "names": app.setup.names,
        "videos": {"bytes": bytes_kept(), "most": MOST_BYTES},
        "problems": problems,
    }


def _game(saved: SavedGame) -> Json:
    game, script = saved.game, Script(saved.players)
    return {
        "name": saved.path.stem,
        "date": game.date,
        "title": GAMES[game.game].title,
        "players": [(seat, script.name(seat)) for seat in saved.players],
        "result": capitalised(game.result),
        "rounds": rounds_won(game) if any(player.rounds_won for player in game.players) else None,
        "counts": saved.counts,
        "undo": saved.undo,
        "can_go_on": saved.can_go_on,
        "was_watched": saved.has_moves or not game.is_finished,
        "is_filmed": Filmed.gave(saved.path),
    }


def _career(career: Career, games: list[PastGame]) -> Json:
    showings = [
        (game, player.figures.plays_a_minute)
        for game in games
        for player in game.players
        if (game.game, name_key(player.name)) == (career.game, name_key(career.player))
    ]
    paces = [(game.date, round(pace, 1)) for game, pace in showings if pace]
    return {
        "finished": sum(game.is_finished for game, _ in showings),
        **{name: getattr(career, name) for name in ("player", "played", "won", "fouls", "watched")},
        "title": GAMES[career.game].title,
        "plays_a_minute": career.plays_a_minute,
        "notes": list(career_notes(career).items()),
        "paces": paces[-GAMES_IN_A_CHART:] if career.trend else [],
    }
