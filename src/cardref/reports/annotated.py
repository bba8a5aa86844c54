"""A video to share: the game's own picture and sound, with its names, score, cards and calls."""

from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from cardref.catalogue import tr
from cardref.console import progress_bar
from cardref.errors import InputError
from cardref.reports.hands import HandMark, hand_marks, with_hands
from cardref.reports.lettering import Caption, lettered, scoreboard
from cardref.reports.screener import Screener
from cardref.session.session import Session
from cardref.sources.video import Recording
from cardref.storage.videos import ENCODINGS, Clip
from cardref.vision.drawing import fitted
from cardref.vision.sighting import Frame, Scene
from cardref.voice.script import Script

ANNOTATED_SIDE = 1280


class _Overlay(NamedTuple):
    heading: str
    caption: str
    hands: list[HandMark]


class Annotator:
    """It notes what the referee sees, and draws only afterwards, when it knows what came next."""

    def __init__(self, path: Path, *, hands: bool = False) -> None:
        if path.suffix.lower() not in ENCODINGS:
            raise InputError(path, tr("output.video_suffix"))
        self.path, self._draws_hands = path, hands
        self._screener, self._caption = Screener(), Caption()
        self._overlays: list[_Overlay] = []

    def add(self, scene: Scene, session: Session, words: str) -> None:
        self._screener.add(scene, session)
        self._caption.say(words, scene.t)
        umpire, hands = session.umpire, hand_marks(session) if self._draws_hands else []
        heading = umpire and scoreboard(umpire.shown_game, Script(umpire.sheet.record.players))
        self._overlays.append(_Overlay(heading or "", self._caption.at(scene.t), hands))

    def film(self, video: Recording, start: float, end: float, file: Path) -> None:
        """Raises OSError if the disk refuses it."""
        if not self._overlays:
            raise InputError(self.path, tr("output.no_frames"))
        overlays = progress_bar("terminal.drawing", self._overlays)
        frames = self._screener.frames(video, start, end)
        with closing(Clip(file, start, sound_of=video.parts)) as clip:
            for overlay, (frame, screening, blurs) in zip(overlays, frames, strict=False):
                picture = screening.drawn_on(fitted(frame.picture, ANNOTATED_SIDE), blurs=blurs)
                if overlay.hands:
                    scale = picture.shape[1] / frame.picture.shape[1]
                    picture = with_hands(picture, overlay.hands, scale)
                clip.add(Frame(frame.t, lettered(picture, overlay.heading, overlay.caption)))
