"""The routes of the set-up: the camera and its aim, the names, the house rules and the voice."""

from contextlib import closing
from dataclasses import asdict, replace
from functools import partial
from http import HTTPStatus
from itertools import islice, takewhile
from typing import Any

import msgspec
from flask import Blueprint, Response, abort, jsonify, request

from cardref.calibration.aim import fault_in
from cardref.catalogue import tr
from cardref.errors import RefusalError
from cardref.events import Advice, Json
from cardref.games import GAMES
from cardref.live.app import App
from cardref.live.cameras import shown_name, stand_by_words
from cardref.referee import HouseRules, Seat
from cardref.referee.events import Spit
from cardref.referee.rules import PRESETS
from cardref.reports.house_rules import in_words, questions
from cardref.reports.secrecy import at_rest
from cardref.session.setup import MOST_PLAYERS, tidy_names
from cardref.sources.cameras import attached
from cardref.sources.live import open_live
from cardref.sources.streams import SCHEMES, parsed
from cardref.storage.settings import VoiceSettings, load_settings, remember
from cardref.vision.drawing import fitted
from cardref.vision.eye import Eye
from cardref.vision.sighting import Frame, nameable
from cardref.voice.announcer import Announcer
from cardref.web import responses

THUMBNAIL_WIDTH, WARM_UP_FRAMES = 480, 8
HOLD_SECONDS = 1.5
NO_DEAL = frozenset(game.no_deal for game in GAMES.values())
ABOUT_THE_DEAL = NO_DEAL | {Advice.NOT_A_DEAL, Advice.FACE_DOWN, Advice.UNKNOWN_DECK}


def routes(app: App) -> Blueprint:
    screen = Blueprint("setup", __name__)
    screen.get("/setup", endpoint="shown")(lambda: jsonify(_shown(app)))
    screen.get("/cameras/<int:index>.jpg", endpoint="thumbnail")(partial(_thumbnail, app))

    @screen.post("/aim")
    def aim() -> Response:
        """Somebody is on this screen, so a deal is only something to aim at."""
        app.game.hold_the_start(HOLD_SECONDS)
        return jsonify(_aim(app))

    @screen.post("/setup")
    def change() -> Response:
        _change(app, request.get_json())
        return jsonify(_shown(app))

    return screen


def _shown(app: App) -> Json:
    app.is_asked_for_cameras = True
    setup, voice, script = app.setup, load_settings().voice, app.announcer.script
    return {
        "camera": shown_name(app.camera) if app.uses(app.camera) else None,
        "cameras": [
            {"index": index, "name": name, "is_in_use": app.uses(str(index), name)}
            for index, name in attached().items()
        ],
        "names": setup.names,
        "game": setup.game,
        "games": [(name, game.title) for name, game in GAMES.items()],
        "presets": [(name, tr(f"preset.{name}"), setup.rules == _preset(name)) for name in PRESETS],
        "questions": questions(setup.rules),
        "changed_rules": [in_words(setting, {}) for setting in setup.rules.changed()],
        "voice": {
            "has_speaker": app.announcer.voice is not None,
            "is_muted": not app.announcer.aloud,
            "volume": voice.volume,
            "speed": voice.speed,
            "countdown": voice.countdown,
            "coach": script.coach,
            "say_turns": script.say_turns,
        },
    }


def _preset(name: str) -> HouseRules:
    return HouseRules().with_settings({"preset": name})


def _aim(app: App) -> Json:
    """What to change, with its places in shares of the picture, and where the players sit."""
    live = app.game
    with live.lock:
        trouble = Advice.CAMERA_GONE.words if live.camera_is_gone else app.trouble
        if trouble or not live.view:
            words = trouble or tr("page.aim.starting")
            return {"is_good": not trouble, "words": words, "marks": [], "seats": None}
        scene, umpire, problem = live.view[1], live.session.umpire, live.session.problem
        game = umpire.sheet.game if umpire and live.session.has_table else None
        game = None if app.is_demo or (game and game.outcome) else game
        is_under_way = game and umpire and umpire.is_under_way
    cards = [seen.quad for seen in nameable(scene.sightings, unread=True) if not seen.lifted]
    # In play, what is at the picture's edge is mostly the cards in somebody's hand.
    fault = None if is_under_way or app.is_demo else fault_in(scene, cards)
    if app.is_demo:
        words = tr("page.aim.demo")
    elif fault and fault.advice is Advice.STAND_BY:
        words = stand_by_words(app.camera)
    elif fault:
        words = fault.advice.words
    elif game:
        words = tr("page.aim.all_set", game=GAMES[game.name].title)
    else:
        words = tr("page.aim.good", advice=problem.words * (problem in ABOUT_THE_DEAL)).rstrip()
    return {
        "is_good": not fault,
        "words": words,
        "marks": [(region / scene.size).tolist() for region in fault.regions] if fault else [],
        "seats": [seat for seat in Seat if seat in game.seats] if game else None,
    }


def _thumbnail(app: App, index: int) -> Response:
    """Of a camera that is not in use, once it has found its exposure."""
    with app.opening:
        if app.uses(str(index), attached().get(index, "")):
            abort(HTTPStatus.CONFLICT)
        with closing(open_live(str(index))) as frames:
            shown = takewhile(lambda frame: isinstance(frame, Frame), frames)
            *_, frame = None, *islice(shown, WARM_UP_FRAMES)
    if not isinstance(frame, Frame):
        abort(HTTPStatus.NOT_FOUND)
    scene = Eye().see(frame)
    return responses.jpeg(at_rest(scene).drawn_on(fitted(frame.picture, THUMBNAIL_WIDTH)))


def _change(app: App, wanted: object) -> None:
    match wanted:
        case {"camera": int(index)} if name := attached().get(index):
            if not app.uses(str(index), name):
                app.switch_to(str(index))
        case {"camera": "own"}:
            app.switch_to(app.camera)
        case {"camera": "demo"}:
            app.show_demo()
        case {"stream": str(address)}:
            app.switch_to(_stream(address.strip()))
        case {"names": list(names)} if 2 <= len(names) <= MOST_PLAYERS:
            app.rename(tidy_names(map(str, names), tr("name.all")))
        case {"game": str(game)}:
            app.look_for(next((name for name in GAMES if name == game), None))
        case {"preset": str(name)}:
            app.change_rules(lambda _: _preset(name))
        case {"rules": dict(settings)}:
            app.change_rules(lambda rules: rules.with_settings(settings))
        case _:
            with app.game.lock:
                _change_voice(app.announcer, wanted)


def _change_voice(announcer: Announcer, wanted: Any) -> None:
    match wanted:
        case {"volume": _} | {"speed": _} | {"countdown": _}:
            voice = msgspec.convert(asdict(load_settings().voice) | wanted, VoiceSettings)
            if announcer.voice:
                announcer.voice.diction.settings = voice
            remember(voice=voice)
        case {"coach": bool()} | {"say_turns": bool()} if len(wanted) == 1:
            announcer.script = replace(announcer.script, **wanted)
            remember(**wanted)
        case {"check": "sound"}:
            announcer.say_at_once(Advice.READY, Spit(0))
        case _:
            abort(HTTPStatus.BAD_REQUEST)


def _stream(address: str) -> str:
    """The page may name no file, nor anything else that FFmpeg can open."""
    if (parts := parsed(address)).scheme not in SCHEMES or not address.isprintable():
        raise RefusalError(tr("camera.no_stream"))
    return parts.geturl()
