"""The routes of the decks: teaching one, seeing it, and forgetting it."""

from http import HTTPStatus

from flask import Blueprint, Response, abort, jsonify, request, send_file

from cardref.live.station import Station
from cardref.messages.errors import InputError, RefusalError
from cardref.output.formats import Json
from cardref.storage.decks import deck_file, deck_files, forget_deck
from cardref.storage.outputs import unused


def routes(station: Station) -> Blueprint:
    screen = Blueprint("decks", __name__)
    screen.get("/decks", endpoint="shown")(lambda: jsonify(_shown(station)))

    @screen.get("/decks/<name>.png")
    def sheet(name: str) -> Response:
        path = next((each for each in deck_files() if each.stem == name and each.is_file()), None)
        return send_file((path or abort(HTTPStatus.NOT_FOUND)).resolve())

    @screen.post("/decks")
    def change() -> Response:
        match request.get_json():
            case {"teach": str(name)}:
                _teach(station, name.strip() or "deck")
            case {"teach": None}:
                station.lesson = None
            case {"forget": str(name)}:
                forget_deck(name)
                station.reload_decks()
            case _:
                abort(HTTPStatus.BAD_REQUEST)
        return jsonify(_shown(station))

    return screen


def _teach(station: Station, name: str) -> None:
    if station.is_demo or not station.is_watching:
        raise RefusalError("A lesson needs your camera; choose one under Set up.")
    try:
        path = unused(deck_file(name))
    except InputError as error:
        raise RefusalError(f"For the deck's name, {error.cause}.") from None
    station.teach(path)


def _shown(station: Station) -> Json:
    lesson, _ = station.lesson or (None, None)
    prompt = lesson.prompt if lesson else None
    return {
        "decks": [path.stem for path in deck_files()],
        "result": station.lesson_result,
        "lesson": lesson
        and {
            "prompt": prompt.value if prompt else "Checking the cards.",
            "suits": len(lesson.suits),
            "cards_in_view": lesson.cards_in_view,
        },
    }
