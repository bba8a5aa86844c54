"""Referees a video that was dropped on the page, in the background, and saves its games."""

import shutil
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from cardref.catalogue import tr
from cardref.console import note
from cardref.errors import InputError, RefusalError, writing
from cardref.live.app import App
from cardref.referee.events import Foul
from cardref.reports.archive import Filmed
from cardref.reports.pictures import filmed_replay
from cardref.reports.story import Story
from cardref.session.video import VideoSession
from cardref.sources.video import Recording
from cardref.storage.locks import VIDEO, scratch_folder
from cardref.storage.replays import keep_replay
from cardref.storage.videos import RESERVE_BYTES
from cardref.vision.photo import UserModels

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
    largest: int = LARGEST_VIDEO


class Uploads:
    """One video at a time. Its copy is deleted afterwards, and only its fouls' replays stay."""

    def __init__(self) -> None:
        self.progress = Progress()
        self._turn, self._cancelled = threading.Lock(), threading.Event()
        self._worker: threading.Thread | None = None

    def receive(self, body: Callable[[], IO[bytes]], name: str, film: Filmed, app: App) -> None:
        """Returns once the file has come. `body` is not opened if it is too large."""
        if film.size > LARGEST_VIDEO:
            raise RefusalError(tr("page.video.too_large", most=LARGEST_VIDEO // 10**9))
        if not self._turn.acquire(blocking=False):
            raise RefusalError(tr("page.video.busy"))
        with ExitStack() as stack:
            stack.callback(self._turn.release)
            path = stack.enter_context(scratch_folder()) / VIDEO
            session = VideoSession(_stored(body(), name, film.size, path), app.setup)
            self._cancelled.clear()
            self.progress = Progress(is_busy=True)
            work = session, app.models, name, film, stack.pop_all()
            self._worker = threading.Thread(target=self._run, args=work)
            self._worker.start()

    def close(self) -> None:
        if self.progress.is_busy:
            note(tr("terminal.video_unfinished"))
        self.cancel()

    def cancel(self) -> None:
        self._cancelled.set()
        if self._worker:
            self._worker.join()

    def _run(
        self, session: VideoSession, models: UserModels, name: str, film: Filmed, tidying: ExitStack
    ) -> None:
        try:
            with tidying, closing(session.run(models)) as moments:
                for _ in moments:
                    if self._cancelled.is_set():
                        return
                    self.progress.share = WATCHING * session.seconds_done / (session.seconds or 1)
                self.progress.remarks = session.caveats + session.remarks(name)
                for record in session.records:
                    film.add(record, {})
                    self._keep_replays(session.video, Story.of(record), film.path_of(record))
                    self.progress.games.append(film.path_of(record).stem)
        except InputError as error:
            self.progress.remarks.append(tr("list.remark", label=name, text=error.cause))
        except Exception:
            self.progress.remarks.append(tr("page.video.fault"))
            raise
        finally:
            self.progress.is_busy = False

    def _keep_replays(self, video: Recording, story: Story, path: Path) -> None:
        for moment in story.moments:
            foul = None if self._cancelled.is_set() else moment.first(Foul)
            if foul and (mp4 := filmed_replay(video, story, moment, foul)):
                keep_replay(path, foul.t, mp4)


def _stored(body: IO[bytes], name: str, size: int, path: Path) -> Recording:
    with writing(name):
        if shutil.disk_usage(path.parent).free < size + RESERVE_BYTES:
            raise RefusalError(tr("page.video.no_room"))
        with path.open("wb") as file:
            shutil.copyfileobj(body, file)
            if file.tell() < size:
                raise RefusalError(tr("page.video.not_copied"))
    try:
        return Recording([path])
    except InputError as error:
        raise InputError(name, error.cause) from None
