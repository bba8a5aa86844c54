"""`report` and `report-problem`: a saved game, as a page or as a file for the developers."""

from pathlib import Path

import click

from cardref.catalogue import tr
from cardref.cli import options
from cardref.console import note, show
from cardref.errors import InputError, blamed_on
from cardref.events import clock
from cardref.referee import Record
from cardref.referee.scoresheet import Scoresheet
from cardref.reports.page import report_html
from cardref.reports.problem import pack_problem
from cardref.sources.video import Recording
from cardref.storage.files import unused, write_to_disk
from cardref.storage.folders import games_folder, saved_games
from cardref.storage.kept_videos import kept_video
from cardref.storage.outputs import is_own_problem, is_own_report
from cardref.storage.records import cut_short_notes, load_record, own_video, video_of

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
    own = video_of(record, path)
    kept = None if videos or own else kept_video(path)
    if not (parts := list(videos) or [str(each) for each in (own, kept and kept.path) if each]):
        raise InputError(path, tr("problem.no_video"))
    with blamed_on(path):
        t = _disputed_time(record) if t is None else t
    if t is None:
        raise InputError(path, tr("problem.no_foul"))
    if record.is_resumed_by(t):
        raise InputError(path, tr("problem.resumed", time=clock(t)))
    out = out or unused(Path(f"{path.stem}-problem.zip"))
    outputs = options.outputs_for([(out, is_own_problem)], path, *parts, force=force)
    with outputs.replacing(out) as unfinished:
        video, start = Recording(parts), kept.start if kept else 0
        seconds, sizes = pack_problem(record, video, t, remark, unfinished, video_start=start)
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
