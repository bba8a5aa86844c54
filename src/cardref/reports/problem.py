"""Packs the seconds around a wrong call, to be sent in."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from cardref.catalogue import tr
from cardref.errors import InputError, writing
from cardref.events import clock
from cardref.games import GAMES
from cardref.referee import Record
from cardref.referee.actions import Deal
from cardref.sources.video import Recording
from cardref.storage.locks import CLIP, scratch_folder
from cardref.storage.problems import Problem, pack
from cardref.storage.videos import Film

BEFORE, AFTER = 15.0, 8.0
FROM_THE_DEAL = 60.0
"""Seconds within which the clip goes back to the deal, so that its counts are the game's."""
GLIMPSE_OF_DEAL, GAP = 1.5, 1.0


class Packed(NamedTuple):
    seconds: float
    """Of its clip."""
    sizes: dict[str, int]
    """Of each file in it."""


def pack_problem(
    record: Record, video: Recording, t: float, note: str, file: Path, *, video_start: float = 0
) -> Packed:
    """`video_start` is the time of the video's first frame, by the record's clock."""
    spans = [(max(start - video_start, 0), end - video_start) for start, end in _spans(record, t)]
    with scratch_folder() as folder:
        call_at, seconds = _cut(video, spans, t - video_start, folder / CLIP)
        problem = Problem(folder / CLIP, replace(record, details={}), call_at, note)
        return Packed(seconds, pack(problem, file))


def _spans(record: Record, t: float) -> list[tuple[float, float]]:
    dealt = max((a.t for a in record.actions if isinstance(a, Deal) and a.t <= t), default=t)
    start = max(dealt - GLIMPSE_OF_DEAL, 0)
    if t - dealt < FROM_THE_DEAL:
        return [(start, t + AFTER)]
    deal = [(start, start + GLIMPSE_OF_DEAL)] if GAMES[record.game].deal_tells_piles else []
    return [*deal, (t - BEFORE, t + AFTER)]


def _cut(
    video: Recording, spans: list[tuple[float, float]], t: float, path: Path
) -> tuple[float, float]:
    """Returns where `t` falls in the clip, and the clip's length."""
    offset, length = 0.0, -GAP
    with writing(path), closing(Film(path)) as film:
        for start, end in spans:
            offset = length + GAP - start
            for frame in video.frames(start=start, end=end):
                length = frame.t + offset
                film.add(replace(frame, t=length))
    if length < t + offset:
        raise InputError(video.parts[-1].file.name, tr("video.ends_before", time=clock(t)))
    return t + offset, length
