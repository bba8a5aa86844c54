"""The routes about this computer: its browser's language, a phone, a shortcut, and quitting."""

import sys
from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from pathlib import Path

import segno
from flask import Blueprint, Response, abort, jsonify, request
from platformdirs import user_desktop_path

from cardref.catalogue import tr
from cardref.errors import writing
from cardref.live.app import App
from cardref.storage.files import unused, write_whole
from cardref.storage.language import use_usual_language
from cardref.system import shortcut_for


def routes(app: App, admit_phones: Callable[[], list[str]]) -> Blueprint:
    """`admit_phones` opens the page to the home network, and returns its addresses there."""
    screen = Blueprint("computer", __name__)

    @screen.before_app_request
    def follow_the_browser() -> None:
        """A page that only catches up with the language says so, or two would take turns."""
        if request.endpoint == "page" and not (app.language_is_given or "follows" in request.args):
            app.change_language(partial(use_usual_language, request.accept_languages.values()))

    @screen.post("/computer")
    def act() -> Response:
        match request.get_json():
            case {"admit": "play" | "camera" as screen}:
                addresses = [f"{address}#{screen}" for address in admit_phones()]
                return jsonify([(at, segno.make(at).png_data_uri(scale=6)) for at in addresses])
            case {"make": "shortcut"}:
                return jsonify(shortcut=make_shortcut().name)
            case {"quit": True}:
                response = jsonify({})
                response.call_on_close(app.stop)
                return response
        return abort(HTTPStatus.BAD_REQUEST)

    return screen


def make_shortcut() -> Path:
    """Another file of its name is left alone."""
    name, text = shortcut_for(sys.platform, sys.executable)
    path = user_desktop_path() / name
    with writing(tr("file.shortcut")):
        if not (path.is_file() and path.read_bytes() == text.encode()):
            write_whole(path := unused(path), text.encode())
        path.chmod(0o755)
    return path
