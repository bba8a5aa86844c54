"""The routes of the set-up: the camera and its aim, the names, the house rules and the voice."""

from contextlib import closing
from dataclasses import asdict, replace
from functools import partial
from http import HTTPStatus
from itertools import islice, takewhile
from typing import Any

import msgspec
from flask import Blueprint, Response, abort, jsonify, request

from cardref.catalogue import language, tr, use_language
from cardref.errors import RefusalError
from cardref.events import Advice, Json
from cardref.games import GAMES
from cardref.live.app import App
from cardref.live.cameras import distinct_names, shown_name
from cardref.referee import HouseRules, Seat
from cardref.referee.events import Spit
from cardref.referee.rules import PRESETS
from cardref.reports.house_rules import in_words, questions, unused_rules
from cardref.reports.secrecy import at_rest
from cardref.session.setup import MOST_PLAYERS, clockwise, tidy_names
from cardref.sources.cameras import attached
from cardref.sources.live import open_live
from cardref.sources.streams import SCHEMES, Stream, is_address, parsed
from cardref.storage.language import chosen_language, use_usual_language
from cardref.storage.settings import VoiceSettings, load_settings, remember
from cardref.storage.translations import language_codes, load_language
from cardref.system import IS_AN_APP
from cardref.vision.drawing import fitted
from cardref.vision.eye import Eye
from cardref.vision.sighting import Frame
from cardref.voice.announcer import Announcer
from cardref.web import responses
from cardref.web.aiming import aiming, umpire_in_view
from cardref.web.names import own_settings

THUMBNAIL_WIDTH, WARM_UP_FRAMES = 480, 8


def routes(app: App) -> Blueprint:
    screen = Blueprint("setup", __name__)
    screen.get("/setup", endpoint="shown")(lambda: jsonify(_shown(app)))
    screen.get("/cameras/<int:index>.jpg", endpoint="thumbnail")(partial(_thumbnail, app))

    screen.post("/aim", endpoint="aim")(lambda: jsonify(aiming(app, is_setting_up=True)))
    screen.get("/aim", endpoint="view")(lambda: jsonify(aiming(app, is_setting_up=False)))

    @screen.post("/setup")
    def change() -> Response:
        _change(app, request.get_json())
        return jsonify(_shown(app))

    return screen


def _shown(app: App) -> Json:
    cameras, app.cameras.is_list_wanted = app.cameras, True
    record = umpire.sheet.record if (umpire := umpire_in_view(app)) else None
    in_use = _index_in_use(app)
    setup, voice, script = app.setup, load_settings().voice, app.announcer.script
    return {
        "camera": shown_name(cameras.name) if app.uses_own_camera and cameras.name else None,
        "cameras": [
            {"index": index, "name": name, "is_in_use": index == in_use}
            for index, name in distinct_names().items()
        ],
        "has_stream": is_address(cameras.name)
        and app.is_watching
        and app.uses_own_camera
        and not app.is_asked_for_more,
        "seats": [seat for seat in Seat if seat in record.players] if record else None,
        "names": clockwise(record) if record else setup.names,
        "known_names": setup.names,
        "players": own_settings(app),
        "language": language().code if app.language_is_given else chosen_language() or "",
        "game": setup.game,
        "games": [(name, game.title) for name, game in GAMES.items()],
        "presets": [(name, tr(f"preset.{name}"), setup.rules == _preset(name)) for name in PRESETS],
        "questions": questions(setup.rules),
        "changed_rules": [in_words(setting, {}) for setting in setup.rules.changed()],
        "unused_rules": unused_rules(
            setup.rules, setup.names, [setup.game] if setup.game else GAMES
        ),
        "is_an_app": IS_AN_APP,
        "voice": {
            "has_speaker": app.announcer.has_speaker,
            "is_muted": not app.announcer.aloud,
            "volume": voice.volume,
            "speed": voice.speed,
            "countdown": voice.countdown,
            "coach": script.coach,
            "say_turns": script.say_turns,
        },
    }


def _index_in_use(app: App) -> int | None:
    return app.cameras.index if app.uses_own_camera else None


def _preset(name: str) -> HouseRules:
    return HouseRules().with_settings({"preset": name})


def _thumbnail(app: App, index: int) -> Response:
    """Of a camera that is not in use, once it has found its exposure."""
    with app.cameras.opening:
        if index == _index_in_use(app):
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
        case {"camera": int(index)} if index in attached():
            if index != _index_in_use(app):
                app.switch_to(str(index))
        case {"camera": "own"}:
            app.switch_to(app.cameras.name)
        case {"camera": "demo"}:
            app.show_demo()
        case {"stream": str(address)}:
            _switch_to_stream(app, address.strip())
        case {"names": list(names)} if 2 <= len(names) <= MOST_PLAYERS:
            app.rename(tidy_names(map(str, names), tr("name.all")))
        case _:
            _change_choice(app, wanted)


def _change_choice(app: App, wanted: object) -> None:
    match wanted:
        case {"learner": str(name), "is_learning": bool(is_learning)} if name in app.setup.names:
            app.mark_learner(name, is_learning=is_learning)
        case {"language": str(code)} if code in {"", *language_codes()}:
            _choose_language(app, code)
        case {"game": str(game)}:
            app.look_for(next((name for name in GAMES if name == game), None))
        case {"preset": str(name)}:
            app.change_rules(lambda _: _preset(name))
        case {"rules": dict(settings)}:
            app.change_rules(lambda rules: rules.with_settings(settings))
        case _:
            with app.game.lock:
                _change_voice(app.announcer, wanted)


def _choose_language(app: App, code: str) -> None:
    """With no code, it follows the browser again."""
    if code:
        app.change_language(partial(use_language, load_language(code)))
    remember(language=code or None)
    app.language_is_given = bool(code)  # so it lasts, though the settings cannot be saved
    if not code:
        app.change_language(partial(use_usual_language, request.accept_languages.values()))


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


def _switch_to_stream(app: App, typed: str) -> None:
    """The page may name no file, nor anything else that FFmpeg can open.

    A camera that works is given up only for a stream that answers.
    """
    if (parts := parsed(typed)).scheme not in SCHEMES or not typed.isprintable():
        raise RefusalError(tr("camera.no_stream"))
    address = parts.geturl()
    if app.is_watching and address != app.cameras.name:
        Stream(address).close()
    app.switch_to(address)
