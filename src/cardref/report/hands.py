"""Draws the hands' tracks and touches on a frame, to show how a game was followed."""

import cv2
import numpy as np

from cardref.session.session import Session
from cardref.tracking.hands import Load
from cardref.vision.types import Image

TRAIL_SECONDS, TOUCH_SECONDS = 0.5, 0.7
SEAT_COLOURS = (
    (255, 190, 60),
    (60, 220, 255),
    (255, 110, 255),
    (110, 255, 110),
    (110, 110, 255),
    (255, 255, 150),
)
NOBODY, INK = (200, 200, 200), (20, 20, 20)


def with_hands(picture: Image, session: Session, scale: float) -> Image:
    """`scale` is the picture's, against the frame that the session saw."""
    drawn, hands = picture.copy(), session.hands
    touches = session.umpire.moves.touches if session.umpire else None
    seats = session.umpire.layout.seats if session.umpire else ()
    colours = dict(zip((None, *seats), (NOBODY, *SEAT_COLOURS), strict=False))

    def pixels(*points: complex) -> list[list[int]]:
        steady = np.array([[at.real, at.imag] for at in points])
        return list((session.camera.in_picture(steady) * scale).round().astype(int).tolist())

    for track in hands.in_view:
        pose, seat = track.last, touches.seating.likeliest(track, hands.now) if touches else None
        elbow = pose.wrist + pose.forearm * abs(pose.grip - pose.wrist)
        trail = pixels(*(each.grip for each in track.during(hands.now - TRAIL_SECONDS, hands.now)))
        arm = pixels(pose.grip, pose.wrist, elbow)
        cv2.polylines(drawn, [np.array(trail)], False, colours[seat], 1, cv2.LINE_AA)
        cv2.polylines(drawn, [np.array(arm)], False, colours[seat], 2, cv2.LINE_AA)
        cv2.circle(drawn, arm[0], 5, colours[seat], -1, cv2.LINE_AA)
        load = "" if pose.load is Load.NOTHING else f": {pose.load}"
        _label(drawn, f"{seat or 'nobody'}{load}", arm[1], colours[seat])
    for touch in touches.since(hands.now - TOUCH_SECONDS) if touches else ():
        (at,) = pixels(touch.at)
        cv2.circle(drawn, at, 16, colours[touch.seat], 2, cv2.LINE_AA)
        _label(drawn, touch.kind, [at[0] + 18, at[1]], colours[touch.seat])
    return drawn


def _label(picture: Image, text: str, at: list[int], colour: tuple[int, int, int]) -> None:
    (width, height), below = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, 0.5, 1)
    cv2.rectangle(picture, (at[0], at[1] - height), (at[0] + width, at[1] + below), INK, -1)
    cv2.putText(picture, text, at, cv2.FONT_HERSHEY_SIMPLEX, 0.5, colour, 1, cv2.LINE_AA)
