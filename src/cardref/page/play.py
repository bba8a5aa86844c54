"""The routes of the game itself: its state, its picture, its replays and the players' changes."""

import io
import time
from dataclasses import replace
from http import HTTPStatus

from flask import Blueprint, Response, abort, jsonify, request, send_file

from cardref.live.calls import Call
from cardref.live.station import Station
from cardref.output.secrecy import at_rest, has_secrets, screened
from cardref.page import responses
from cardref.page.pacing import Pacer
from cardref.page.state import call_in_full, state
from cardref.referee.cards import SPELLINGS, Card
from cardref.referee.notation import DRAW
from cardref.referee.table import Place, Seat
from cardref.vision.drawing import fitted

PICTURE_WIDTH, SMALL_WIDTH = 960, 640
LONGEST_POLL = 2.0


def routes(station: Station) -> Blueprint:
    screen, pacer = Blueprint("play", __name__), Pacer()

    @screen.get("/state")
    def shown() -> Response:
        """With `?after=CHANGES`, it waits a moment for the next change."""
        if (since := request.args.get("after", type=int)) is not None:
            station.game.await_change(since, LONGEST_POLL)
        return jsonify(state(station))

    @screen.post("/control")
    def control() -> Response:
        wanted = request.get_json()
        with station.game.lock:
            if query := _query(station, wanted):
                return jsonify(query=query)
            _control(station, wanted)
        return jsonify(state(station))

    @screen.get("/calls/<int:action>")
    def call(action: int) -> Response:
        with station.game.lock:
            found = _call(station, action)
            has_replay = station.game.replay_of(found) is not None
            return jsonify(call_in_full(station, found) | {"has_replay": has_replay})

    screen.get("/calls/<int:action>/replay.mp4", endpoint="replay")(
        lambda action: _replay(station, action)
    )
    screen.get("/picture.jpg", endpoint="picture")(lambda: _picture(station, pacer))
    screen.get("/report", endpoint="report")(lambda: _report(station))
    return screen


def _picture(station: Station, pacer: Pacer) -> Response:
    """It is drawn only when a page asks. `Rest-Seconds` says when to ask for the next."""
    live, started = station.game, time.thread_time()
    with live.lock:
        if not live.view:
            return Response(status=HTTPStatus.NO_CONTENT)
        frame, scene = live.view
        screening = at_rest(scene) if station.lesson else screened(scene, live.session)
        blurs = has_secrets(live.session.known_game)
    picture = fitted(frame.picture, SMALL_WIDTH if "small" in request.args else PICTURE_WIDTH)
    response = responses.jpeg(screening.drawn_on(picture, blurs=blurs))
    response.headers["Rest-Seconds"] = f"{pacer.rest_after(time.thread_time() - started):.2f}"
    return response


def _replay(station: Station, action: int) -> Response:
    live = station.game
    with live.lock:
        mp4 = live.replay_of(_call(station, action))
    if not mp4:
        abort(HTTPStatus.NOT_FOUND)
    return send_file(io.BytesIO(mp4()), "video/mp4", conditional=True)


def _report(station: Station) -> Response:
    """Of the game that has been won, or else of the one that is being played."""
    live = station.game
    with live.lock:
        if not (match := live.finished or live.match):
            abort(HTTPStatus.NOT_FOUND)
        record = replace(match.stored, actions=list(match.stored.actions))
    return responses.report(record, match.saved_as)


def _control(station: Station, wanted: object) -> None:
    live, corrections, found = station.game, station.corrections, True
    match wanted:
        case {"pause": bool(paused)}:
            live.pause(paused=paused)
        case {"overrule": "last foul"}:
            corrections.toggle(live.sheet.last_foul)
        case {"overrule": int(action)}:
            corrections.toggle(_call(station, action))
        case {"answer": bool(allowed)}:
            found = corrections.answer(allowed=allowed)
        case {"resume": True}:
            found = live.resume()
        case {"say": "standing"}:
            live.say_standing()
        case {"new": "game" | "match" as what}:
            live.new_game(keeps_score=what == "game")
        case {"undo": True}:
            corrections.undo()
        case _:
            _correct(station, wanted)
    if not found:
        abort(HTTPStatus.NOT_FOUND)


def _correct(station: Station, wanted: object) -> None:
    corrections = station.corrections
    match wanted:
        case {"call": int() | "last foul" as which, "ruling": "uphold" | "overrule" as ruling}:
            corrections.rule_on(_call(station, which), upheld=ruling == "uphold")
        case {"call": int(action), "ruling": "allow"}:
            corrections.allow(_call(station, action))
        case {"correct": str(name), "card": str(card), "was": str(was)}:
            corrections.rename_card(_place(station, name), _card(was), _card(card))
        case {"correct": str(name), "card": str(card)}:
            named, place = _card(card), _place(station, name)
            wrong = _tops(station).get(place) or abort(HTTPStatus.NOT_FOUND)
            corrections.rename_card(place, wrong, named)
        case {"take_back": int(change)}:
            corrections.undo(change)
        case {"count": int(left), "seat": str(seat)}:
            corrections.recount(_seat(station, seat), left)
        case {"turn": str(seat)}:
            corrections.give_turn(_seat(station, seat))
        case {"round": str(seat)}:
            corrections.give_round(_seat(station, seat))
        case {"result": str(seat)}:
            corrections.give_game(None if seat == DRAW else _seat(station, seat))
        case _:
            abort(HTTPStatus.BAD_REQUEST)


def _query(station: Station, wanted: object) -> str | None:
    """Where a card lies already, if a correction that is not `sure` would make a second of it."""
    match wanted:
        case {"correct": str(), "card": str(card), "was": str(was), "sure": False} if card != was:
            place = station.corrections.place_of(_card(card))
            return str(place) if place else None
    return None


def _call(station: Station, which: int | str) -> Call:
    """The referee picks the last foul, since the voice can be ahead of a page."""
    sheet = station.game.sheet
    call = sheet.of_action(which) if isinstance(which, int) else sheet.last_foul
    return call or abort(HTTPStatus.NOT_FOUND)


def _card(name: str) -> Card:
    return SPELLINGS.get(name.lower()) or abort(HTTPStatus.BAD_REQUEST)


def _tops(station: Station) -> dict[Place, Card]:
    umpire = station.game.session.umpire
    return umpire.shown_game.table.tops() if umpire else {}


def _place(station: Station, name: str) -> Place:
    """It may have been emptied since it was tapped."""
    umpire = station.game.session.umpire
    places = (*_tops(station), *umpire.belief.best.piles) if umpire else ()
    return next((at for at in places if str(at) == name), None) or abort(HTTPStatus.NOT_FOUND)


def _seat(station: Station, name: str) -> Seat:
    seats = station.game.match.game.seats if station.game.match else ()
    return next((seat for seat in seats if seat == name), None) or abort(HTTPStatus.NOT_FOUND)
