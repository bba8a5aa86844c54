"""Frames in, decisions out. Live play and replay differ only in where the frames come from."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from cardref.calibration.advice import Advice
from cardref.referee.events import Event
from cardref.session import Session
from cardref.vision.eye import Eye
from cardref.vision.sighting import Frame

FRAMES_PER_SECOND = 15


@dataclass(frozen=True)
class Decisions:
    """What became known with the frame at `t`."""

    t: float
    reports: list[Event | Advice]


def decide(frames: Iterable[Frame], session: Session) -> Iterator[Decisions]:
    eye = Eye()
    for frame in frames:
        yield Decisions(frame.t, session.update(eye.look(frame, refocus=session.searching)))
