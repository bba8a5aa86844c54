"""Notes what may be shown of each frame while a recording is refereed, to draw it afterwards."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from math import inf

from cardref.referee.rules import GameName
from cardref.reports import secrecy
from cardref.session.session import Session
from cardref.sources.timing import FRAMES_PER_SECOND
from cardref.sources.video import Recording
from cardref.vision.sighting import Frame, Scene

DEALING_SECONDS = 120.0
"""Before a game is known, in which its cards are taken to be shuffled and dealt."""


@dataclass
class _Note:
    t: float
    game: GameName | None
    screening: secrecy.Screening | None = None


class Screener:
    def __init__(self) -> None:
        self._notes: list[_Note] = []
        self._unscreened: deque[tuple[_Note, Scene, list[secrecy.Spot]]] = deque()

    def __len__(self) -> int:
        return len(self._notes)

    def add(self, scene: Scene, session: Session) -> None:
        self._notes.append(note := _Note(scene.t, session.known_game))
        spots = secrecy.spots_of(session) if session.is_watching else []
        self._unscreened.append((note, scene, spots))
        if len(self._unscreened) >= secrecy.HINDSIGHT_FRAMES:
            self._screen_the_oldest()

    def frames(
        self, video: Recording, start: float = 0, end: float = inf
    ) -> Iterator[tuple[Frame, secrecy.Screening, bool]]:
        """Each frame of what was refereed, what it may show, and whether the rest is secret."""
        while self._unscreened:
            self._screen_the_oldest()
        self._name_the_deals()
        for note, frame in zip(
            self._notes, video.frames(FRAMES_PER_SECOND, start, end), strict=False
        ):
            assert note.screening
            yield frame, note.screening, secrecy.has_secrets(note.game)

    def _screen_the_oldest(self) -> None:
        spots = [spot for *_, known in self._unscreened for spot in known]
        note, scene, _ = self._unscreened.popleft()
        note.screening = secrecy.by_place(scene, spots) if spots else secrecy.at_rest(scene)

    def _name_the_deals(self) -> None:
        """What comes just before a game is known is part of that game."""
        game, known_at = None, inf
        for note in reversed(self._notes):
            if note.game:
                game, known_at = note.game, note.t
            elif known_at - note.t < DEALING_SECONDS:
                note.game = game
