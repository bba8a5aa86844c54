"""`report` and `report-problem`: a saved game, as a page or as a file for the developers."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

import click

from cardref.catalogue import tr
from cardref.cli import options
from cardref.console import note, show
from cardref.errors import InputError, blamed_on, writing
from cardref.events import clock
from cardref.games import GAMES
from cardref.referee import Record
from cardref.referee.actions import Deal
from cardref.referee.scoresheet import Scoresheet
from cardref.reports.page import report_html
from cardref.sources.video import Recording
from cardref.storage.files import unused, write_to_disk
from cardref.storage.folders import games_folder, saved_games
from cardref.storage.locks import CLIP, scratch_folder
from cardref.storage.outputs import is_own_problem, is_own_report
from cardref.storage.problems import Problem, pack
from cardref.storage.records import cut_short_notes, load_record, own_video, video_of
from cardref.storage.videos import Film

BEFORE, AFTER = 15.0, 8.0
FROM_THE_DEAL = 60.0
"""Seconds within which the clip goes back to the deal, so that its counts are the game's."""
GLIMPSE_OF_DEAL, GAP = 1.5, 1.0
record_argument = click.argument("name", metavar="[RECORD]", required=False)
video_option = click.option("--video", "videos", multiple=True, metavar="FILE")


@options.command("report")
@record_argument
@video_option
@options.output_option("--out", "-o")
@options.flag("--force")
def report_command(name: str | None, videos: list[str], out: Path | None, *, force: bool) -> None:
    path, record = _given_or_latest(name)
    out = out or unused(Path(f"{path.stem}.html"))
    inputs = path, video_of(record, path), *videos
    outputs = options.outputs_for([(out, is_own_report)], *inputs, force=force)
    video, remarks = (Recording(videos), []) if videos else own_video(record, path)
    note(*remarks)
    with blamed_on(path):
        page = report_html([record], record.details.get("title", path.stem), video, remarks, path)
    with outputs.replacing(out) as unfinished:
        write_to_disk(unfinished, page)


@options.command("report-problem")
@record_argument
@options.time_option("--at", "t")
@click.option("--note", "remark", default="")
@video_option
@options.output_option("--out", "-o")
@options.flag("--force")
def report_problem_command(
    name: str | None, videos: list[str], t: float | None, remark: str, out: Path | None, force: bool
) -> None:
    path, record = _given_or_latest(name)
    if not (parts := list(videos or map(str, filter(None, [video_of(record, path)])))):
        raise InputError(path, tr("problem.no_video"))
    with blamed_on(path):
        t = _disputed_time(record) if t is None else t
    if t is None:
        raise InputError(path, tr("problem.no_foul"))
    if record.is_resumed_by(t):
        raise InputError(path, tr("problem.resumed", time=clock(t)))
    out = out or unused(Path(f"{path.stem}-problem.zip"))
    outputs = options.outputs_for([(out, is_own_problem)], path, *parts, force=force)
    with scratch_folder() as folder, outputs.replacing(out) as unfinished:
        call_at, seconds = _cut(Recording(parts), _spans(record, t), t, folder / CLIP)
        problem = Problem(folder / CLIP, replace(record, details={}), call_at, remark)
        sizes = pack(problem, unfinished)
    show(tr("problem.holds", file=out))
    for file, size in sizes.items():
        what = tr(f"problem.part.{Path(file).stem}", seconds=seconds, time=clock(t))
        show(f"  {file:13}{size / 1000:8.1f} kB  {what}")
    show(tr("problem.not_sent"))


def _given_or_latest(name: str | None) -> tuple[Path, Record]:
    for path in reversed(saved_games(note)) if name is None else [Path(name)]:
        try:
            record = load_record(path)
        except InputError as error:
            if name is not None:
                raise
            note(tr("file.left_out", error=error))
        else:
            note(*cut_short_notes(path, record.cut_short))
            return path, record
    raise InputError(games_folder(), tr("history.none_to_report"))


def _disputed_time(record: Record) -> float | None:
    """The last call that was overruled, or else the last foul."""
    overruled = [action.t for action in record.actions if action.overruled]
    return max(overruled or [foul.t for foul in Scoresheet(record).fouls], default=None)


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
