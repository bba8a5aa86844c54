"""Instant replay: the last seconds are always kept, and those around a call are set aside."""

import threading
from collections import OrderedDict, deque
from collections.abc import Callable, Collection, Hashable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import cv2
import numpy as np

from cardref.referee import Card
from cardref.reports.secrecy import HINDSIGHT_FRAMES, Spot, by_place
from cardref.storage.replays import AFTER, BEFORE, REPLAY_SIDE
from cardref.storage.videos import mp4_of
from cardref.vision.drawing import fitted, jpeg_of
from cardref.vision.sighting import Frame, Scene

RECENT_SECONDS = 7.0
MOST_REPLAYS = 6
QUALITY = 80
LONGEST_WAIT = 2 * AFTER
"""For the last frames of a replay that is asked for at once."""


@dataclass(frozen=True)
class _Shot:
    jpeg: bytes
    scene: Scene
    spots: list[Spot]
    blurs: bool


class Replay:
    def __init__(self, t: float, cards: Collection[Card], keep: Callable[[bytes], None] | None):
        self.start, self.end, self._cards, self.keep = t - BEFORE, t + AFTER, cards, keep
        self.shots: list[_Shot] = []
        self.is_filmed = threading.Event()
        self._lock = threading.Lock()
        self._mp4: bytes | None = None

    def mp4(self) -> bytes:
        """It is drawn and encoded only once, and only if somebody wants it."""
        self.is_filmed.wait(LONGEST_WAIT)
        with self._lock:
            if self._mp4 is None:
                shots = list(self.shots)
                self._mp4 = mp4_of(self._drawn(shots), shots[0].scene.t)
                self.shots = []
            return self._mp4

    def _drawn(self, shots: list[_Shot]) -> Iterator[Frame]:
        blurs = shots[-1].blurs
        for index, shot in enumerate(shots):
            picture = cv2.imdecode(np.frombuffer(shot.jpeg, np.uint8), cv2.IMREAD_COLOR)
            assert picture is not None
            later = shots[index : index + HINDSIGHT_FRAMES]
            screening = by_place(shot.scene, [spot for each in later for spot in each.spots])
            yield Frame(shot.scene.t, screening.drawn_on(picture, self._cards, blurs=blurs))


class Replays:
    """Its memory is bounded: `RECENT_SECONDS` of JPEGs, and the last `MOST_REPLAYS` calls'."""

    def __init__(self) -> None:
        self._recent: deque[_Shot] = deque()
        self._replays: OrderedDict[Hashable, Replay] = OrderedDict()
        self._encoder = ThreadPoolExecutor(max_workers=1)

    def get(self, key: Hashable) -> Replay | None:
        return self._replays.get(key)

    def film(self, frame: Frame, scene: Scene, spots: list[Spot], *, blurs: bool) -> None:
        if self._recent and scene.sightings is self._recent[-1].scene.sightings:
            jpeg = self._recent[-1].jpeg  # the eye has found nothing changed
        else:
            jpeg = jpeg_of(fitted(frame.picture, REPLAY_SIDE), QUALITY)
        self._recent.append(_Shot(jpeg, scene, spots, blurs))
        while frame.t - self._recent[0].scene.t > RECENT_SECONDS:
            self._recent.popleft()
        for replay in self._unfinished():
            if frame.t > replay.end:
                self._finish(replay)
            else:
                replay.shots.append(self._recent[-1])

    def set_aside(self, key: Hashable, replay: Replay) -> None:
        """Nothing is, if its seconds have gone."""
        replay.shots = [shot for shot in self._recent if replay.start <= shot.scene.t <= replay.end]
        if replay.shots:
            self._replays[key] = replay
        if len(self._replays) > MOST_REPLAYS:
            self._finish(self._replays.popitem(last=False)[1])

    def cut(self) -> None:
        """No more frames are coming for now."""
        for replay in self._unfinished():
            self._finish(replay)

    def close(self) -> None:
        self.cut()
        self._encoder.shutdown()

    def _unfinished(self) -> list[Replay]:
        return [replay for replay in self._replays.values() if not replay.is_filmed.is_set()]

    def _finish(self, replay: Replay) -> None:
        if not replay.is_filmed.is_set() and (keep := replay.keep):
            self._encoder.submit(lambda: keep(replay.mp4()))
        replay.is_filmed.set()
