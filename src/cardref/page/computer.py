"""The routes about this computer: letting a phone in, a shortcut, and quitting."""

from collections.abc import Callable
from http import HTTPStatus

import segno
from flask import Blueprint, Response, abort, jsonify, request

from cardref.live.station import Station
from cardref.storage.shortcut import make_shortcut


def routes(station: Station, admit_phones: Callable[[], str]) -> Blueprint:
    """`admit_phones` opens the page to the home network, and returns its address there."""
    screen = Blueprint("computer", __name__)

    @screen.post("/computer")
    def act() -> Response:
        match request.get_json():
            case {"admit": "phones"}:
                address = admit_phones()
                code = segno.make(address).png_data_uri(scale=6)
                return jsonify(address=address, code=code)
            case {"make": "shortcut"}:
                return jsonify(shortcut=make_shortcut().name)
            case {"quit": True}:
                response = jsonify({})
                response.call_on_close(station.stop)
                return response
        return abort(HTTPStatus.BAD_REQUEST)

    return screen
