"""Referees a video in the background, saves its games, and keeps a small copy for the room."""

import shutil
import threading
from collections.abc import Callable, Generator, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from cardref.catalogue import tr
from cardref.console import note
from cardref.errors import InputError, RefusalError, writing
from cardref.live.app import App
from cardref.referee import Record
from cardref.reports.archive import Filmed
from cardref.reports.kept import filmed_span, keeping
from cardref.reports.screener import Screener
from cardref.reports.secrecy import has_secrets
from cardref.session.setup import Setup
from cardref.session.video import VideoSession
from cardref.sources.video import Recording
from cardref.storage.locks import VIDEO, scratch_folder
from cardref.storage.videos import RESERVE_BYTES
from cardref.vision.photo import UserModels

LARGEST_VIDEO = 4 * 10**9
WATCHING = 0.6
"""The share of the progress that is not the keeping of the copy."""
Saver = Callable[[VideoSession], Mapping[Path, Record]]
"""Saves a video's games once it has been refereed, and gives each by its file."""


@dataclass
class Progress:
    is_busy: bool = False
    share: float = 0
    games: list[str] = field(default_factory=list)
    """Their names among the saved games."""
    remarks: list[str] = field(default_factory=list)
    largest: int = LARGEST_VIDEO


class Uploads:
    """One video at a time. The unblurred copy of one that is dropped is deleted afterwards."""

    def __init__(self) -> None:
        self.progress = Progress()
        self._turn, self._cancelled = threading.Lock(), threading.Event()
        self._worker: threading.Thread | None = None

    def receive(self, body: Callable[[], IO[bytes]], name: str, film: Filmed, app: App) -> None:
        """Returns once the file has come. `body` is not opened if it is too large."""

        def save(session: VideoSession) -> Mapping[Path, Record]:
            self.progress.remarks = session.caveats() + session.remarks(name)
            for record in session.records:
                film.add(record, {})
            return {film.path_of(record): record for record in session.records}

        if film.size > LARGEST_VIDEO:
            raise RefusalError(tr("page.video.too_large", most=LARGEST_VIDEO // 10**9))
        with self._taking_a_turn() as stack:
            path = stack.enter_context(scratch_folder()) / VIDEO
            session = VideoSession(_stored(body(), name, film.size, path), app.setup)
            self._start(session, app.models, name, save, stack)

    def prepare(self, video: Recording, record: Record, path: Path, app: App) -> None:
        """Keeps a copy of a saved game's own video. It is refereed only to tell what to blur."""
        with self._taking_a_turn() as stack:
            told = record.game if has_secrets(record.game) else None  # or it would blur nothing
            session = VideoSession(video, Setup(told, record.rules), end=filmed_span(record)[1])
            self._start(session, app.models, path.name, lambda _: {path: record}, stack)

    def close(self) -> None:
        if self.progress.is_busy:
            note(tr("terminal.video_unfinished"))
        self.cancel()

    def cancel(self) -> None:
        self._cancelled.set()
        if self._worker:
            self._worker.join()

    def _taking_a_turn(self) -> ExitStack:
        if not self._turn.acquire(blocking=False):
            raise RefusalError(tr("page.video.busy"))
        (stack := ExitStack()).callback(self._turn.release)
        return stack

    def _start(
        self, session: VideoSession, models: UserModels, name: str, save: Saver, stack: ExitStack
    ) -> None:
        self._cancelled.clear()
        self.progress = Progress(is_busy=True)
        work = self._work(session, models, save), name, stack.pop_all()
        self._worker = threading.Thread(target=self._run, args=work)
        self._worker.start()

    def _run(self, work: Generator[float, None, None], name: str, tidying: ExitStack) -> None:
        try:
            with tidying, closing(work):
                for self.progress.share in work:
                    if self._cancelled.is_set():
                        return
        except InputError as error:
            self.progress.remarks.append(tr("list.remark", label=name, text=error.cause))
        except Exception:
            self.progress.remarks.append(tr("page.video.fault"))
            raise
        finally:
            self.progress.is_busy = False

    def _work(
        self, session: VideoSession, models: UserModels, save: Saver
    ) -> Generator[float, None, None]:
        """Yields the share that is done."""
        screener, seconds = Screener(), session.seconds or 1
        with closing(session.run(models)) as moments:
            for scene, _ in moments:
                screener.add(scene, session)
                yield WATCHING * session.seconds_done / seconds
        games = save(session)
        self.progress.games = [path.stem for path in games]
        try:
            with closing(keeping(session.video, screener, games)) as times:
                yield from (WATCHING + (1 - WATCHING) * min(t / seconds, 1) for t in times)
        except InputError as error:
            self.progress.remarks.append(tr("page.video.not_kept", error=error))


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
