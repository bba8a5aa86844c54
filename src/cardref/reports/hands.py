"""Draws the hands' tracks and touches on a frame, to show how a game was followed."""

from collections.abc import Iterable
from typing import NamedTuple

import cv2

from cardref.session.session import Session
from cardref.tracking.hands import Load
from cardref.vision.types import Image, Pixels, in_pixels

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


class HandMark(NamedTuple):
    """Its points are in the pixels of the frame that the session saw."""

    label: str
    colour: tuple[int, int, int]
    arm: Pixels
    """A hand's grip, wrist and elbow, or just where a touch was."""
    trail: Pixels | None = None


def hand_marks(session: Session) -> list[HandMark]:
    hands, marks = session.hands, []
    touches = session.umpire.moves.touches if session.umpire else None
    seats = session.umpire.layout.seats if session.umpire else ()
    colours = dict(zip((None, *seats), (NOBODY, *SEAT_COLOURS), strict=False))

    def pixels(*points: complex) -> Pixels:
        return session.camera.in_picture(in_pixels([[at.real, at.imag] for at in points]))

    for track in hands.in_view:
        pose, seat = track.last, touches.seating.likeliest(track, hands.now) if touches else None
        elbow = pose.wrist + pose.forearm * abs(pose.grip - pose.wrist)
        trail = pixels(*(each.grip for each in track.during(hands.now - TRAIL_SECONDS, hands.now)))
        label = f"{seat or 'nobody'}{'' if pose.load is Load.NOTHING else f': {pose.load}'}"
        marks.append(HandMark(label, colours[seat], pixels(pose.grip, pose.wrist, elbow), trail))
    recent = touches.since(hands.now - TOUCH_SECONDS) if touches else ()
    return marks + [HandMark(each.kind, colours[each.seat], pixels(each.at)) for each in recent]


def with_hands(picture: Image, marks: Iterable[HandMark], scale: float) -> Image:
    """`scale` is the picture's, against the frame that the session saw."""
    drawn = picture.copy()
    for label, colour, points, trail in marks:
        arm = (points * scale).round().astype(int)
        x, y = arm[0].tolist()
        if trail is None:
            cv2.circle(drawn, (x, y), 16, colour, 2, cv2.LINE_AA)
            _label(drawn, label, [x + 18, y], colour)
        else:
            for line, weight in (((trail * scale).round().astype(int), 1), (arm, 2)):
                cv2.polylines(drawn, [line], False, colour, weight, cv2.LINE_AA)
            cv2.circle(drawn, (x, y), 5, colour, -1, cv2.LINE_AA)
            _label(drawn, label, arm[1].tolist(), colour)
    return drawn


def _label(picture: Image, text: str, at: list[int], colour: tuple[int, int, int]) -> None:
    (width, height), below = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, 0.5, 1)
    cv2.rectangle(picture, (at[0], at[1] - height), (at[0] + width, at[1] + below), INK, -1)
    cv2.putText(picture, text, at, cv2.FONT_HERSHEY_SIMPLEX, 0.5, colour, 1, cv2.LINE_AA)
