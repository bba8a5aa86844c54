"""Tells a phone's slow motion from play, by how long its movements take."""

from collections import deque
from collections.abc import Iterable
from math import inf

import cv2
import numpy as np

from cardref.sources.recording import Recording
from cardref.vision.sighting import Frame
from cardref.vision.types import Floats, Image

RATE, THUMBNAIL = 15, (80, 45)
CHANGE = 16
"""Levels of grey by which a thumbnail's pixel must differ."""
A_WHILE, ONE_MOVE, LOOK_AHEAD = 2, 4, 16
"""Seconds."""
LEAST_MOVEMENT = 0.001
"""The share of the picture that changes in a frame, on average. Less is a camera's drift."""
SLOW = 0.45
"""Seconds for a hand to clear its own place: twice what it takes in play."""
WHOLE_MOVE = 0.02
"""The share of the picture that a move changes. Nothing is read past one that is quick."""


class SlowMotion:
    """It judges a lull by the next move. What comes before one is mostly hands that hover."""

    def __init__(self, recording: Recording, end: float) -> None:
        """It looks at nothing after `end`."""
        self._recording, self._end = recording, end
        self._seen_at = -inf

    def is_at(self, t: float) -> bool:
        """Also just after a slow move, since the stretch may end within this lull."""
        start, end = max(t - A_WHILE, 0), min(t + LOOK_AHEAD, self._end)
        if _is_first_move_slow(*_changes(self._recording.twin().frames(RATE, start, end))):
            self._seen_at = t
        return t - self._seen_at < LOOK_AHEAD


def _is_first_move_slow(in_a_frame: Floats, in_a_while: Floats) -> bool:
    if len(in_a_while) == 0:
        return False
    window = np.ones(min(ONE_MOVE * RATE, len(in_a_while)))
    quick, slow = (np.convolve(each, window, "valid") for each in (in_a_frame, in_a_while))
    move = int(np.argmax(slow >= 0.75 * slow.max()))
    return bool(LEAST_MOVEMENT * len(window) < quick[move] < slow[move] / (SLOW * RATE))


def _is_quick_move(shares: list[tuple[float, float]]) -> bool:
    """It must be under way from the start, since the onset of a slow move looks quick."""
    in_a_frame, in_a_while = np.mean(shares, axis=0)
    is_under_way = min(shares[0][1], in_a_while) > WHOLE_MOVE
    return bool(is_under_way and in_a_while < in_a_frame * SLOW * RATE)


def _changes(frames: Iterable[Frame]) -> tuple[Floats, Floats]:
    """For each frame, the share that differs in a fifteenth of a second, and in `A_WHILE`."""
    recent: deque[tuple[float, Image]] = deque()
    shares = []
    for frame in frames:
        small = cv2.resize(frame.picture[::4, ::4, 1], THUMBNAIL, interpolation=cv2.INTER_AREA)
        recent.append((frame.t, small))
        while len(recent) > 2 and frame.t - recent[1][0] >= A_WHILE:
            recent.popleft()
        if frame.t - recent[0][0] >= A_WHILE:
            steps = max((frame.t - recent[-2][0]) * RATE, 1)  # a slow camera's frames are far apart
            shares.append((_share(small, recent[-2][1]) / steps, _share(small, recent[0][1])))
        if len(shares) >= ONE_MOVE * RATE and _is_quick_move(shares[-ONE_MOVE * RATE :]):
            break
    in_a_frame, in_a_while = np.reshape(shares, (-1, 2)).T
    return in_a_frame, in_a_while


def _share(first: Image, second: Image) -> float:
    """Of the picture that differs, beyond what a change of light explains."""
    duller, bolder = sorted((first.ravel(), second.ravel()), key=np.std)
    gain = np.cov(bolder, duller)[0, 1] / max(float(bolder.var()), 1)
    relit = duller.mean() + gain * (bolder - bolder.mean())
    differences = np.abs(duller - np.stack([bolder, relit]))
    return float((differences > CHANGE).mean(axis=1).min())
