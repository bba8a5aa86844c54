"""What the live page shows."""

from dataclasses import asdict

import cv2

from cardref.diagram import table_rows
from cardref.formats import Json, clock, nameable
from cardref.games import display_of
from cardref.live_game import LiveGame
from cardref.vision.drawing import fitted, marked

PICTURE_WIDTH = 960
FRESH_SECONDS = 5.0


def state(live: LiveGame) -> Json:
    with live.lock:
        shown: Json = {"paused": live.paused, "notice": live.notice, "calls": [], "table": None}
        if not (match := live.session.match):
            return shown
        game, name = match.game, live.announcer.script.name
        display = display_of(game)
        return shown | {
            "table": list(table_rows(game).items()),
            "names": {seat: name(seat) for seat in game.seats},
            "left": {seat: game.cards_left(seat) for seat in game.seats},
            "turn": None if game.outcome else display.turn,
            "score": {
                "of": display.score_title,
                "values": [(name(seat), display.score(seat)) for seat in game.seats],
            },
            "calls": [
                asdict(call)
                | {
                    "at": clock(call.said_at),
                    "is_fresh": live.now - call.said_at < FRESH_SECONDS,
                    "overruled": match.record.actions[call.action].overruled,
                }
                for call in live.calls
            ],
        }


def picture(live: LiveGame) -> bytes | None:
    """Drawn only when a page asks, so that it costs nothing while nobody looks."""
    if not (view := live.view):
        return None
    frame, scene = view
    drawn = fitted(marked(frame.picture, nameable(scene.sightings, unread=True)), PICTURE_WIDTH)
    return cv2.imencode(".jpg", drawn, [cv2.IMWRITE_JPEG_QUALITY, 75])[1].tobytes()
