"""Makes a game's kept video, and from that its clips and its video to share."""

import errno
import shutil
from collections import deque
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing
from itertools import chain, takewhile
from pathlib import Path

from cardref.catalogue import tr
from cardref.errors import InputError, writing
from cardref.hindsight.retelling import retold
from cardref.referee import Record
from cardref.referee.actions import Resume
from cardref.reports.lettering import Caption, lettered, scoreboard
from cardref.reports.screener import Screener
from cardref.reports.secrecy import has_secrets
from cardref.sources.video import Recording
from cardref.storage import kept_videos
from cardref.storage.files import replacing
from cardref.storage.kept_videos import KeptVideo
from cardref.storage.videos import RESERVE_BYTES, SMALL_MP4, Clip
from cardref.vision.drawing import fitted
from cardref.vision.sighting import Frame
from cardref.voice.script import Script

KEPT_SIDE = 800
BEFORE_THE_DEAL, AFTER_THE_END = 3.0, 5.0
"""In seconds."""


def filmed_span(record: Record) -> tuple[float, float]:
    """Its first sitting. What the video shows after that is another game's."""
    sitting = takewhile(lambda action: not isinstance(action, Resume), record.actions)
    times = [action.t for action in sitting] or [0]
    return min(times) - BEFORE_THE_DEAL, max(times) + AFTER_THE_END


def keeping(
    video: Recording, screener: Screener, games: Mapping[Path, Record]
) -> Generator[float, None, None]:
    """Keeps each game's part, with the hands blurred, and yields the time that it has reached.

    Nothing is named on it, since the players may correct a card. Raises InputError.
    """
    frames = screener.frames(video)
    for path, record in games.items():
        start, end = filmed_span(record)
        if not (first := next((each for each in frames if each[0].t >= start), None)):
            return
        kept = KeptVideo.for_game(path, first[0].t)
        with writing(tr("file.kept_video")):
            with (
                replacing(kept.path) as file,
                closing(Clip(file, kept.start, video.parts, SMALL_MP4)) as clip,
            ):
                for frame, screening, blurs in chain([first], frames):
                    picture = fitted(frame.picture, KEPT_SIDE)
                    is_secret = blurs or has_secrets(record.game)
                    clip.add(Frame(frame.t, screening.blurred(picture) if is_secret else picture))
                    _refuse_unless_there_is_room(file)
                    yield frame.t
                    if frame.t >= end:
                        break
            kept_videos.forget_videos(path, but=kept)
        kept_videos.make_room()


def frames_of(kept: KeptVideo, start: float, end: float) -> Iterator[Frame]:
    """By the record's clock."""
    frames = Recording([kept.path]).frames(start=max(start - kept.start, 0), end=end - kept.start)
    return (Frame(frame.t + kept.start, frame.picture) for frame in frames)


def make_shared_video(record: Record, kept: KeptVideo, file: Path) -> None:
    """With the score and the calls as the record now has them. Raises InputError."""
    game, script, video = record.new_game(), Script(record.players), Recording([kept.path])
    heading, caption = scoreboard(game, script), Caption()
    told = deque(
        (t, script.words(events), scoreboard(game, script)) for t, events in retold(record, game)
    )
    with writing(tr("file.kept_video")), closing(Clip(file, 0, video.parts)) as clip:
        for frame in video.frames():
            while told and told[0][0] <= frame.t + kept.start:
                t, words, heading = told.popleft()
                caption.say(words, t)
            picture = lettered(frame.picture, heading, caption.at(frame.t + kept.start))
            clip.add(Frame(frame.t, picture))


def _refuse_unless_there_is_room(file: Path) -> None:
    if shutil.disk_usage(file.parent).free < RESERVE_BYTES:
        raise OSError(errno.ENOSPC, tr("file.disk_nearly_full"))
    if file.exists() and file.stat().st_size > kept_videos.MOST_BYTES / 2:
        raise InputError(tr("file.kept_video"), tr("file.too_long_to_keep"))
