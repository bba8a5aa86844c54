"""Referees a video that was dropped on the page, in the background, and saves its games."""

import shutil
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import IO

from cardref.analysis.archive import Filmed
from cardref.analysis.story import Story
from cardref.messages.console import note
from cardref.messages.errors import InputError, RefusalError, blamed_on
from cardref.pipeline.recorded import caveats_in, damage_in
from cardref.pipeline.sight import FRAMES_PER_SECOND, Sight
from cardref.referee.events import Foul
from cardref.referee.record import Record
from cardref.report.proof import filmed_replay
from cardref.session.session import Session, Setup
from cardref.sources.recording import Recording
from cardref.storage.film import RESERVE_BYTES
from cardref.storage.replays import keep_replay
from cardref.storage.scratch import VIDEO, scratch_folder
from cardref.vision.photo import Aids

LARGEST_VIDEO = 4 * 10**9
WATCHING = 0.9
"""The share of the progress that is not the cutting of replays."""


@dataclass
class Progress:
    is_busy: bool = False
    share: float = 0
    games: list[str] = field(default_factory=list)
    """Their names among the saved games."""
    remarks: list[str] = field(default_factory=list)


class Uploads:
    """One video at a time. Its copy is deleted afterwards, and only its fouls' replays stay."""

    def __init__(self) -> None:
        self.progress = Progress()
        self._turn = threading.Lock()
        self._cancelled = threading.Event()
        self._worker: threading.Thread | None = None

    def receive(
        self, body: Callable[[], IO[bytes]], size: int, date: datetime, setup: Setup, aids: Aids
    ) -> None:
        """Returns once the file has come. `body` is not opened if it is too large."""
        if size > LARGEST_VIDEO:
            raise RefusalError(f"That file is larger than {LARGEST_VIDEO / 10**9:g} GB.")
        if not self._turn.acquire(blocking=False):
            raise RefusalError("That file must wait until the last video is done.")
        with ExitStack() as stack:
            stack.callback(self._turn.release)
            video = _stored(body(), size, stack)
            self._cancelled.clear()
            self.progress = Progress(is_busy=True)
            work = video, Filmed(date, size), Session(setup), aids, stack.pop_all()
            self._worker = threading.Thread(target=self._run, args=work)
            self._worker.start()

    def close(self) -> None:
        if self.progress.is_busy:
            note("The video that was being refereed is not finished. Drop it on the page again.")
        self.cancel()

    def cancel(self) -> None:
        self._cancelled.set()
        if self._worker:
            self._worker.join()

    def _run(
        self, video: Recording, film: Filmed, session: Session, aids: Aids, tidying: ExitStack
    ) -> None:
        try:
            with tidying:
                for record in self._watch(video, session, aids):
                    film.add(record, {})
                    self._keep_replays(video, record, film.path_of(record))
                    self.progress.games.append(film.path_of(record).stem)
        except InputError as error:
            self.progress.remarks.append(f"{error}.")
        except Exception:
            self.progress.remarks.append("The video could not be refereed. The log says why.")
            raise
        finally:
            self.progress.is_busy = False

    def _watch(self, video: Recording, session: Session, aids: Aids) -> list[Record]:
        records: list[Record] = []
        with closing(Sight(aids).see_all(video.frames(FRAMES_PER_SECOND))) as seen:
            for frame, scene in seen:
                if self._cancelled.is_set():
                    return []
                self.progress.remarks += caveats_in(session.update(scene), frame.t)
                if session.match and not (records and records[-1] is session.match.record):
                    records.append(session.match.record)
                self.progress.share = WATCHING * min(frame.t / (video.seconds or frame.t + 60), 1)
        self.progress.remarks += damage_in(video, "The video")
        if not (played := [record for record in records if record.actions]):
            self.progress.remarks.append(f"No game was found in the video. {session.why_no_game}")
        return played

    def _keep_replays(self, video: Recording, record: Record, path: Path) -> None:
        story = Story.of(record)
        for moment in story.moments:
            foul = None if self._cancelled.is_set() else moment.first(Foul)
            if foul and (mp4 := filmed_replay(video, story, moment, foul)):
                keep_replay(path, foul.t, mp4)


def _stored(body: IO[bytes], size: int, stack: ExitStack) -> Recording:
    path = stack.enter_context(scratch_folder()) / VIDEO
    with blamed_on("That file", "stored"):
        if shutil.disk_usage(path.parent).free < size + RESERVE_BYTES:
            raise RefusalError("That file needs more room than this computer's disk has.")
        with path.open("wb") as file:
            shutil.copyfileobj(body, file)
    try:
        return stack.enter_context(closing(Recording([path])))
    except InputError as error:
        raise RefusalError(f"That file {error.cause.partition('; `')[0]}.") from None
