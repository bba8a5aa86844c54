"""The routes of the game in play: its state, its picture, its calls and their corrections."""

import io
import time
from dataclasses import replace
from functools import partial
from http import HTTPStatus

from flask import Blueprint, Response, abort, jsonify, request, send_file

from cardref.live.app import App
from cardref.live.calls import Call
from cardref.referee import Card, Place, Seat
from cardref.referee.cards import SPELLINGS
from cardref.referee.notation import DRAW
from cardref.referee.rules import GAME_NAMES
from cardref.reports.secrecy import at_rest, has_secrets, screened
from cardref.vision.drawing import fitted
from cardref.web import responses
from cardref.web.state import call_in_full, state

SHARE = 0.04
"""Of this process's time on the processor."""
SERVING_SECONDS = 0.002
"""What a request costs besides its picture."""
QUICKEST, SLOWEST = 0.12, 1.5
MEMORY = 0.7
PICTURE_WIDTH, SMALL_WIDTH = 960, 640
LONGEST_POLL = 2.0


class Pacer:
    """Paces the camera's picture on the page, so that it costs a small share of the refereeing."""

    def __init__(self) -> None:
        self._clocks = time.monotonic(), time.process_time()
        self._load = 0.5
        """In cores, lately."""

    def rest_after(self, cost: float) -> float:
        """The seconds until the next picture, after one that took `cost` of the processor's."""
        (then, used_then), self._clocks = self._clocks, (time.monotonic(), time.process_time())
        now, used = self._clocks
        load = (used - used_then) / max(now - then, QUICKEST)
        self._load = MEMORY * self._load + (1 - MEMORY) * load
        rest = (cost + SERVING_SECONDS) / (SHARE * max(self._load, 0.01))
        return min(max(rest, QUICKEST), SLOWEST)


def routes(app: App) -> Blueprint:
    screen = Blueprint("play", __name__)

    @screen.get("/state")
    def shown() -> Response:
        """With `?after=CHANGES`, it waits a moment for the next change."""
        if (since := request.args.get("after", type=int)) is not None:
            app.game.await_change(since, LONGEST_POLL)
        return jsonify(state(app))

    @screen.post("/control")
    def control() -> Response:
        wanted = request.get_json()
        with app.game.lock:
            if place := _place_to_query(app, wanted):
                return jsonify(query=str(place))
            _control(app, wanted)
        return jsonify(state(app))

    @screen.get("/calls/<int:action>")
    def call(action: int) -> Response:
        with app.game.lock:
            found = _call(app, action)
            has_replay = app.game.replay_of(found) is not None
            return jsonify(call_in_full(app, found) | {"has_replay": has_replay})

    screen.post("/tutorial", endpoint="tutorial")(partial(_teach, app))
    screen.get("/calls/<int:action>/replay.mp4", endpoint="replay")(partial(_replay, app))
    screen.get("/picture.jpg", endpoint="picture")(partial(_picture, app, Pacer()))
    screen.post("/attention", endpoint="attention")(partial(_attend, app))
    screen.get("/report", endpoint="report")(partial(_report, app))
    return screen


def _attend(app: App) -> Response:
    """A page says what it shows, where the game must wait for that."""
    match request.get_json():
        case {"screen": "play" | "setup" as shown}:
            app.game.attend(to_play=shown == "play")
        case {"page": str(page), "shows_replay": bool(is_shown)}:
            if is_shown and app.is_watching:
                app.game.wait_for(page)
            else:
                app.game.go_on_unless_watched(leaving=page)
        case _:
            abort(HTTPStatus.BAD_REQUEST)
    return jsonify({})


def _picture(app: App, pacer: Pacer) -> Response:
    """It is drawn only when a page asks. `Rest-Seconds` says when to ask for the next."""
    live, started = app.game, time.thread_time()
    with live.lock:
        if not live.view:
            return Response(status=HTTPStatus.NO_CONTENT)
        frame, scene = live.view
        screening = at_rest(scene) if app.lesson else screened(scene, live.session)
        blurs = has_secrets(live.session.known_game)
    picture = fitted(frame.picture, SMALL_WIDTH if "small" in request.args else PICTURE_WIDTH)
    response = responses.jpeg(screening.drawn_on(picture, blurs=blurs))
    response.headers["Rest-Seconds"] = f"{pacer.rest_after(time.thread_time() - started):.2f}"
    return response


def _replay(app: App, action: int) -> Response:
    with app.game.lock:
        mp4 = app.game.replay_of(_call(app, action)) or abort(HTTPStatus.NOT_FOUND)
    return send_file(io.BytesIO(mp4()), "video/mp4", conditional=True)


def _report(app: App) -> Response:
    """Of the game that has been won, or else of the one that is being played."""
    live = app.game
    with live.lock:
        sheet = live.finished or live.sheet or abort(HTTPStatus.NOT_FOUND)
        record = replace(sheet.stored, actions=list(sheet.stored.actions))
    return responses.report(record, sheet.saved_as)


def _control(app: App, wanted: object) -> None:
    live, corrections, found = app.game, app.corrections, True
    match wanted:
        case {"pause": bool(paused)}:
            live.pause(paused=paused)
        case {"overrule": "last foul"}:
            corrections.toggle(live.call_list.last_foul)
        case {"overrule": int(action)}:
            corrections.toggle(_call(app, action))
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
            _correct(app, wanted)
    if not found:
        abort(HTTPStatus.NOT_FOUND)


def _teach(app: App) -> Response:
    wanted = request.get_json()
    with app.game.lock:
        tutor = app.game.session.tutor
        match wanted:
            case {"game": game} if game in GAME_NAMES:
                app.begin_tutorial(game)
            case {"step": "next"} if tutor.guided_deal:
                tutor.guided_deal.skip()
            case {"step": "again"} if tutor.guided_deal:
                tutor.guided_deal.repeat()
            case {"stop": True}:
                tutor.tutorial = None
                app.announcer.hush()
            case _:
                abort(HTTPStatus.NOT_FOUND)
        app.game.show_change()
    return jsonify({})


def _correct(app: App, wanted: object) -> None:
    corrections = app.corrections
    match wanted:
        case {"call": int() | "last foul" as which, "ruling": "uphold" | "overrule" as ruling}:
            corrections.rule_on(_call(app, which), upheld=ruling == "uphold")
        case {"call": int(action), "ruling": "allow"}:
            corrections.allow(_call(app, action))
        case {"correct": str(name), "card": str(card), "was": str(was)}:
            corrections.rename_card(_place(app, name), _card(was), _card(card))
        case {"correct": str(name), "card": str(card)}:
            named, place = _card(card), _place(app, name)
            wrong = _tops(app).get(place) or abort(HTTPStatus.NOT_FOUND)
            corrections.rename_card(place, wrong, named)
        case {"take_back": int(change)}:
            corrections.undo(change)
        case {"count": int(left), "seat": str(seat)}:
            corrections.recount(_seat(app, seat), left)
        case {"turn": str(seat)}:
            corrections.give_turn(_seat(app, seat))
        case {"round": str(seat)}:
            corrections.give_round(_seat(app, seat))
        case {"result": str(seat)}:
            corrections.give_game(None if seat == DRAW else _seat(app, seat))
        case _:
            abort(HTTPStatus.BAD_REQUEST)


def _place_to_query(app: App, wanted: object) -> Place | None:
    """Where a card lies already, if a correction that is not `sure` would make a second of it."""
    match wanted:
        case {"correct": str(), "card": str(card), "was": str(was), "sure": False} if card != was:
            return app.corrections.place_of(_card(card))
    return None


def _call(app: App, which: int | str) -> Call:
    """The referee picks the last foul, since the voice can be ahead of a page."""
    call_list = app.game.call_list
    call = call_list.of_action(which) if isinstance(which, int) else call_list.last_foul
    return call or abort(HTTPStatus.NOT_FOUND)


def _card(name: str) -> Card:
    return SPELLINGS.get(name.lower()) or abort(HTTPStatus.BAD_REQUEST)


def _tops(app: App) -> dict[Place, Card]:
    umpire = app.game.session.umpire
    return umpire.shown_game.table.tops() if umpire else {}


def _place(app: App, name: str) -> Place:
    """It may have been emptied since it was tapped."""
    umpire = app.game.session.umpire
    places = (*_tops(app), *umpire.belief.best.piles) if umpire else ()
    return next((at for at in places if str(at) == name), None) or abort(HTTPStatus.NOT_FOUND)


def _seat(app: App, name: str) -> Seat:
    seats = app.game.sheet.game.seats if app.game.sheet else ()
    return next((seat for seat in seats if seat == name), None) or abort(HTTPStatus.NOT_FOUND)
