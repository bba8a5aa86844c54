"""The route by which a player records their name, hears it, and deletes it."""

from http import HTTPStatus

import numpy as np
from flask import Blueprint, Response, abort, jsonify, request

from cardref.catalogue import tr
from cardref.errors import RefusalError
from cardref.events import Json
from cardref.live.app import App
from cardref.referee.text import name_key
from cardref.session.setup import tidy_names
from cardref.storage.recorded_names import delete_recording, recorded_names, save_recording
from cardref.voice.recording import LONGEST_NAME, LONGEST_RECORDING, name_in
from cardref.voice.sound import SAMPLE_RATE

SAMPLE = np.dtype("<i2")


def routes(app: App) -> Blueprint:
    screen = Blueprint("names", __name__)

    @screen.post("/names")
    def change() -> Response:
        """With `?name=`, the body is a recording: one channel of 16-bit samples."""
        match request.args.to_dict() or request.get_json():
            case {"name": str(typed)} if not request.is_json:
                name = _tidy(typed)
                save_recording(name, name_in(_samples()))
                app.announcer.say_name(name)
            case {"hear": str(typed)}:
                app.announcer.say_name(_tidy(typed))
            case {"delete": str(typed)}:
                delete_recording(_tidy(typed))
                with app.game.lock:
                    app.announcer.learn_again()
            case _:
                abort(HTTPStatus.BAD_REQUEST)
        return jsonify({})

    return screen


def own_settings(app: App) -> list[Json]:
    """Of each player, and then of each other name that has a recording, which can be deleted."""
    recorded, playing = recorded_names(), [name for name in app.setup.names if name]
    learners, keys = set(map(name_key, app.setup.learners)), set(map(name_key, playing))
    return [
        {
            "name": name,
            "is_playing": name in playing,
            "is_learning": name_key(name) in learners,
            "is_recorded": name_key(name) in map(name_key, recorded),
        }
        for name in (*playing, *(each for each in recorded if name_key(each) not in keys))
    ]


def _tidy(typed: str) -> str:
    return tidy_names([typed], tr("name.all"))[0] or abort(HTTPStatus.BAD_REQUEST)


def _samples() -> np.ndarray[tuple[int], np.dtype[np.int16]]:
    request.max_content_length = LONGEST_RECORDING * SAMPLE_RATE * SAMPLE.itemsize
    if (request.content_length or 0) > request.max_content_length:
        raise RefusalError(tr("page.record.too_long", most=LONGEST_NAME))
    data = request.get_data()
    return np.frombuffer(data, SAMPLE, len(data) // SAMPLE.itemsize)
