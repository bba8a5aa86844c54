"""The routes of the set-up: the camera and its aim, the names, the house rules and the voice."""

from contextlib import closing
from dataclasses import replace
from functools import partial
from http import HTTPStatus
from itertools import islice, takewhile
from typing import Any
from urllib.parse import urlsplit

from flask import Blueprint, Response, abort, jsonify, request

from cardref.calibration.advice import Advice
from cardref.calibration.aim import fault_in
from cardref.games import GAMES
from cardref.live.cameras import shown_name
from cardref.live.station import Station
from cardref.messages.console import note
from cardref.messages.errors import RefusalError
from cardref.output.announcer import Announcer
from cardref.output.formats import Json, nameable
from cardref.output.questionnaire import PRESETS, QUESTIONS, in_words
from cardref.output.secrecy import at_rest
from cardref.page import responses
from cardref.pipeline.sight import FRAMES_PER_SECOND, Sight
from cardref.referee.rules import HouseRules, Setting
from cardref.referee.table import Seat
from cardref.session.players import MOST_PLAYERS, tidy_names
from cardref.sources.addresses import as_url
from cardref.sources.cameras import attached
from cardref.sources.live import open_live
from cardref.storage.settings import load_settings, remember
from cardref.vision.drawing import fitted
from cardref.vision.sighting import Frame
from cardref.voice.manner import FASTEST, SLOWEST

STREAMS = frozenset({"http", "https", "rtsp", "rtsps"})
THUMBNAIL_WIDTH, WARM_UP_FRAMES = 480, 8
HOLD_SECONDS = 1.5
ABOUT_THE_DEAL = frozenset(
    {Advice.NOT_A_DEAL, Advice.FACE_DOWN, Advice.UNKNOWN_DECK}
    | {game.no_deal for game in GAMES.values()}
)


def routes(station: Station) -> Blueprint:
    screen = Blueprint("setup", __name__)
    screen.get("/setup", endpoint="shown")(lambda: jsonify(_shown(station)))
    screen.get("/cameras/<int:index>.jpg", endpoint="thumbnail")(partial(_thumbnail, station))

    @screen.post("/aim")
    def aim() -> Response:
        """Somebody is on this screen, so a deal is only something to aim at."""
        station.game.hold_the_start(HOLD_SECONDS)
        return jsonify(_aim(station))

    @screen.post("/setup")
    def change() -> Response:
        _change(station, request.get_json())
        return jsonify(_shown(station))

    return screen


def _shown(station: Station) -> Json:
    station.is_asked_for_cameras = True
    setup, settings, script = station.setup, load_settings(), station.announcer.script
    return {
        "camera": shown_name(station.camera) if station.uses(station.camera) else None,
        "cameras": [
            {"index": index, "name": name, "is_in_use": station.uses(str(index), name)}
            for index, name in attached().items()
        ],
        "names": setup.names,
        "game": setup.game,
        "games": [(name, game.title) for name, game in GAMES.items()],
        "presets": [
            (name, words, setup.rules == HouseRules().with_settings({"preset": name}))
            for name, words in PRESETS.items()
        ],
        "questions": _questions(setup.rules),
        "changed_rules": [in_words(setting, {}) for setting in setup.rules.changed()],
        "voice": {
            "has_speaker": station.announcer.voice is not None,
            "is_muted": not station.announcer.aloud,
            "volume": settings.manner.volume,
            "speed": settings.manner.speed,
            "countdown": settings.manner.countdown,
            "coach": script.coach,
            "say_turns": script.say_turns,
        },
    }


def _questions(rules: HouseRules) -> list[Json]:
    def asked(setting: Setting) -> Json:
        question = QUESTIONS[setting.name]
        return {
            "name": setting.name,
            "game": setting.game,
            "games": setting.games,
            "words": question.words,
            "answered": question.answered,
            "answers": list(question.answers.items()),
            "value": setting.value,
        }

    settings = {setting.name: setting for setting in rules.settings()}
    return [asked(settings[name]) for name in QUESTIONS]


def _aim(station: Station) -> Json:
    """What to change, with its places in shares of the picture, and where the players sit."""
    live = station.game
    with live.lock:
        trouble = Advice.CAMERA_GONE.value if live.camera_is_gone else station.trouble
        if trouble or not live.view:
            words = trouble or "Starting the camera."
            return {"is_good": not trouble, "words": words, "marks": [], "seats": None}
        scene, umpire, problem = live.view[1], live.session.umpire, live.session.problem
        game = umpire.match.game if umpire and live.session.has_table else None
        game = None if station.is_demo or (game and game.outcome) else game
        is_under_way = game and umpire and umpire.is_under_way
    cards = [seen.quad for seen in nameable(scene.sightings, unread=True) if not seen.lifted]
    # In play, what is at the picture's edge is mostly the cards in somebody's hand.
    fault = None if is_under_way or station.is_demo else fault_in(scene, cards)
    if station.is_demo:
        words = "This is the demo's picture. Leave the demo under Play, or choose a camera."
    elif fault and fault.advice is Advice.STAND_BY:
        words = station.stand_by_words
    elif fault:
        words = fault.advice.value
    elif game:
        words = f"All set: I can see your game of {GAMES[game.name].title}. Now press Play."
    else:
        words = f"The view is good. {problem.value if problem in ABOUT_THE_DEAL else ''}".rstrip()
    return {
        "is_good": not fault,
        "words": words,
        "marks": [(region / scene.size).tolist() for region in fault.regions] if fault else [],
        "seats": [seat for seat in Seat if seat in game.seats] if game else None,
    }


def _thumbnail(station: Station, index: int) -> Response:
    """Of a camera that is not in use, once it has found its exposure."""
    with station.opening:
        if station.uses(str(index), attached().get(index, "")):
            abort(HTTPStatus.CONFLICT)
        with closing(open_live(str(index), FRAMES_PER_SECOND)) as frames:
            shown = takewhile(lambda frame: isinstance(frame, Frame), frames)
            *_, frame = None, *islice(shown, WARM_UP_FRAMES)
    if not isinstance(frame, Frame):
        abort(HTTPStatus.NOT_FOUND)
    scene = Sight().see(frame)
    return responses.jpeg(at_rest(scene).drawn_on(fitted(frame.picture, THUMBNAIL_WIDTH)))


def _change(station: Station, wanted: object) -> None:
    match wanted:
        case {"camera": int(index)} if name := attached().get(index):
            if not station.uses(str(index), name):
                station.switch_to(str(index))
        case {"camera": "own"}:
            station.switch_to(station.camera)
        case {"camera": "demo"}:
            station.show_demo()
        case {"stream": str(address)}:
            station.switch_to(_stream(address.strip()))
        case {"names": list(names)} if 2 <= len(names) <= MOST_PLAYERS:
            station.rename(tidy_names(map(str, names), "Names"))
        case {"game": str(game)}:
            station.look_for(next((name for name in GAMES if name == game), None))
        case {"preset": str(name)}:
            station.change_rules(lambda _: HouseRules().with_settings({"preset": name}))
        case {"rules": dict(settings)}:
            station.change_rules(lambda rules: rules.with_settings(settings))
        case _:
            with station.game.lock:
                _change_voice(station.announcer, wanted)


def _change_voice(announcer: Announcer, wanted: object) -> None:
    def change_manner(**changes: Any) -> None:
        manner = replace(load_settings().manner, **changes)
        announcer.change_manner(manner)
        remember(note, manner=manner)

    def change_script(**changes: Any) -> None:
        announcer.script = replace(announcer.script, **changes)
        remember(note, **changes)

    match wanted:
        case {"volume": int(volume)} if 0 <= volume <= 100:
            change_manner(volume=volume)
        case {"speed": int() | float() as speed} if SLOWEST <= speed <= FASTEST:
            change_manner(speed=speed)
        case {"countdown": bool(countdown)}:
            change_manner(countdown=countdown)
        case {"coach": bool(coach)}:
            change_script(coach=coach)
        case {"say_turns": bool(say_turns)}:
            change_script(say_turns=say_turns)
        case {"check": "sound"}:
            announcer.check_sound()
        case _:
            abort(HTTPStatus.BAD_REQUEST)


def _stream(address: str) -> str:
    """The page may name no file, nor anything else that FFmpeg can open."""
    address = as_url(address)
    try:
        parts = urlsplit(address)
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in STREAMS or not parts.netloc or not address.isprintable():
        raise RefusalError("That address should be like http://192.168.1.20:8080/video.")
    return address
