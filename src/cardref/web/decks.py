"""The routes of the decks: teaching one, seeing it, and forgetting it."""

from http import HTTPStatus

from flask import Blueprint, Response, abort, request, send_file

from cardref.catalogue import tr
from cardref.events import Json
from cardref.live.app import App
from cardref.storage.decks import deck_file, deck_files, forget_deck
from cardref.storage.files import unused


def routes(app: App) -> Blueprint:
    screen = Blueprint("decks", __name__)
    screen.get("/decks", endpoint="shown")(lambda: _shown(app))

    @screen.get("/decks/<name>.png")
    def sheet(name: str) -> Response:
        path = next((each for each in deck_files() if each.stem == name and each.is_file()), None)
        return send_file((path or abort(HTTPStatus.NOT_FOUND)).resolve())

    @screen.post("/decks")
    def change() -> Json:
        match request.get_json():
            case {"teach": str(name)}:
                app.teach(unused(deck_file(name.strip() or "deck", tr("deck.name"))))
            case {"teach": None}:
                app.lesson = None
            case {"forget": str(name)}:
                forget_deck(name, name)
                app.reload_decks()
            case _:
                abort(HTTPStatus.BAD_REQUEST)
        return _shown(app)

    return screen


def _shown(app: App) -> Json:
    shown: Json = {"decks": [path.stem for path in deck_files()], "result": app.lesson_result}
    if not (lesson := app.lesson):
        return shown | {"lesson": None}
    prompt = lesson.prompt.words if lesson.prompt else tr("lesson.checking")
    progress = {"prompt": prompt, "suits": len(lesson.suits), "cards_in_view": lesson.cards_in_view}
    return shown | {"lesson": progress}
