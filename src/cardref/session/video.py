"""Referees a recording, and keeps its games and what is to be said of the video itself."""

from collections.abc import Generator
from contextlib import closing
from math import inf

from cardref.catalogue import tr
from cardref.events import Advice, AnyEvent, clock
from cardref.referee import Record
from cardref.referee.scoresheet import Scoresheet
from cardref.session.scenes import scenes_of
from cardref.session.session import Session
from cardref.session.setup import Setup
from cardref.sources.video import Recording
from cardref.vision.photo import UserModels
from cardref.vision.sighting import Scene

CAVEATS = (
    Advice.FROZEN, Advice.SLOW_MOTION, Advice.TIME_LAPSE, Advice.BLURRED, Advice.GAP,
    Advice.FEW_FRAMES,
)  # fmt: skip


class VideoSession(Session):
    def __init__(self, video: Recording, setup: Setup, start: float = 0, end: float = inf) -> None:
        super().__init__(setup, start)
        self.video, self._span = video, (start, end)
        self.seconds, self.seconds_done = max(min(video.seconds, end) - start, 0), 0.0
        self.caveats: list[str] = []
        self._sheets: dict[Scoresheet, None] = {}

    def run(self, models: UserModels) -> Generator[tuple[Scene, list[AnyEvent]], None, None]:
        with closing(scenes_of(self.video, models, *self._span)) as scenes:
            for scene, moment in self.follow(scenes):
                said = (each.words for each in CAVEATS if each in moment)
                self.caveats += [
                    tr("video.caveat", time=clock(scene.t), words=each) for each in said
                ]
                self._sheets |= {self.sheet: None} if self.sheet else {}
                self.seconds_done = min(scene.t - self._span[0], self.seconds)
                yield scene, [event for event in moment if event is not Advice.READY]

    @property
    def records(self) -> list[Record]:
        return [sheet.record for sheet in self._sheets if sheet.record.actions]

    def remarks(self, name: str) -> list[str]:
        """On any damage, and on why there was no game. `name` is what to call the video."""
        why = tr("video.no_game", video=name, why=self.why_no_game)
        return self.video.damage_notes(name) + ([] if self.records else [why])
