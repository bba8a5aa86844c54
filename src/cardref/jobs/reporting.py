"""`report` and `report-problem`: a saved game, as a page or as a file for the developers."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from cardref.games import GAMES
from cardref.jobs.records import opened
from cardref.messages.console import note, show
from cardref.messages.errors import InputError, blamed_on, readable
from cardref.output.formats import clock
from cardref.pipeline.sight import FRAMES_PER_SECOND
from cardref.referee.actions import Deal
from cardref.referee.events import Foul
from cardref.referee.record import Record
from cardref.report.page import report_html
from cardref.sources.recording import Recording
from cardref.storage.film import Film
from cardref.storage.home import games_folder, saved_games
from cardref.storage.named import Leave, Outputs
from cardref.storage.outputs import note_saved, unused, write_to_disk
from cardref.storage.ownership import is_own_problem, is_own_report
from cardref.storage.problems import ABOUT, RECORD, Problem, pack
from cardref.storage.records import load_record, own_video, video_of
from cardref.storage.scratch import CLIP, scratch_folder

BEFORE, AFTER = 15.0, 8.0
FROM_THE_DEAL = 60.0
"""Seconds within which the clip goes back to the deal, so that its counts are the game's."""
GLIMPSE_OF_DEAL, GAP = 1.5, 1.0


def report(name: str | None, videos: Sequence[str], out: Path | None, leave: Leave) -> None:
    path = _given_or_latest(name)
    record = opened(path)
    out = out or unused(Path(f"{path.stem}.html"))
    outputs = Outputs([(out, is_own_report)], [path, video_of(record, path), *videos], leave)
    remarks: list[str] = []
    chosen = closing(Recording(videos)) if videos else own_video(record, path, remarks)
    with chosen as video, blamed_on(path):
        for remark in remarks:
            note(remark)
        title = record.details.get("title", path.stem)
        page = report_html([record], title, video, remarks, saved_as=path)
    with outputs.replacing(out) as partial:
        write_to_disk(partial, page)
    note_saved(out)


def report_problem(
    name: str | None,
    videos: Sequence[str],
    at: float | None,
    remark: str,
    out: Path | None,
    leave: Leave,
) -> None:
    path = _given_or_latest(name)
    record = opened(path)
    parts = list(videos or map(str, filter(None, [video_of(record, path)])))
    if not parts:
        raise InputError(path, "has no video; play with `cardref live --record`, or give --video")
    with blamed_on(path):
        t = _disputed_time(record) if at is None else at
    if t is None:
        raise InputError(path, "has no foul; give the time of the problem with --at")
    if record.is_resumed_by(t):
        raise InputError(path, f"was resumed before {clock(t)}, and its video ends at the break")
    out = out or unused(Path(f"{path.stem}-problem.zip"))
    outputs = Outputs([(out, is_own_problem)], [path, *parts], leave)
    with scratch_folder() as folder, closing(Recording(parts)) as video:
        clip = folder / CLIP
        call_at, seconds = _cut(video, _spans(record, t), t, clip)
        with outputs.replacing(out) as partial:
            sizes = pack(Problem(clip, replace(record, details={}), call_at, remark), partial)
    contents = {
        CLIP: f"{seconds:.0f} s of the camera's picture around {clock(t)}, without sound",
        RECORD: "the game record, with the players' names and the house rules",
        ABOUT: "your note, and the versions of cardref and of this system",
    }
    show(f"Saved {out}. It holds:")
    show(*(f"  {file:13}{sizes[file] / 1000:8.1f} kB  {what}" for file, what in contents.items()))
    show("Nothing has been sent. `cardref replay` referees this file.")


def _given_or_latest(name: str | None) -> Path:
    if name is not None:
        return readable(name)
    for path in reversed(saved_games(note)):
        try:
            load_record(path)
        except InputError as error:
            note(f"Left out {error}")
        else:
            return path
    raise InputError(games_folder(), "no game is saved here yet; name a record")


def _disputed_time(record: Record) -> float | None:
    """The last call that was overruled, or else the last foul."""
    overruled = [action.t for action in record.actions if action.overruled]
    fouls = [event.t for events in record.judged() for event in events if isinstance(event, Foul)]
    return max(overruled or fouls, default=None)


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
    with blamed_on(path, "written"), closing(Film(path)) as film:
        for start, end in spans:
            offset = length + GAP - start
            for frame in video.frames(FRAMES_PER_SECOND, start, end):
                length = frame.t + offset
                film.add(replace(frame, t=length))
    if length < t + offset:
        raise InputError(video.parts[-1].path, f"ends before {clock(t)}")
    return t + offset, length
