"""`replay` and `demo`: referee a recording, and write what was asked for."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory

from tqdm import tqdm

from cardref.analysis.archive import Filmed
from cardref.announcer import Announcer
from cardref.calibration.advice import Advice
from cardref.console import note
from cardref.errors import InputError, readable
from cardref.formats import clock, damage_note
from cardref.host import Host
from cardref.pipeline import FRAMES_PER_SECOND, Sight
from cardref.referee.record import Record
from cardref.referee.table import Seat
from cardref.report.annotated import annotating
from cardref.report.page import report_html
from cardref.report.spreadsheet import events_csv
from cardref.session import Session, Setup
from cardref.sources.video import VideoFile
from cardref.storage.outputs import check_outputs, unused, write_whole
from cardref.storage.problems import is_problem, unpack
from cardref.storage.trace import trace_line
from cardref.vision.photo import Aids

PROGRESS = "{l_bar}{bar}| {n:.0f} s of video, {remaining} to go"


@dataclass(frozen=True)
class Wanted:
    start: float = 0
    end: float = inf
    save: Path | None = None
    report: Path | None = None
    annotate: Path | None = None
    csv: Path | None = None
    trace: Path | None = None
    history: bool = False


def replay(name: str, setup: Setup, aids: Aids, announcer: Announcer, wanted: Wanted) -> None:
    """As fast as it can, but it lets each call be heard out."""
    film = wanted.annotate, wanted.annotate.suffix.lower() if wanted.annotate else ""
    outputs = [(wanted.save, ".txt"), (wanted.report, ".html"), (wanted.csv, ".csv"), film]
    check_outputs([*outputs, (wanted.trace, ".jsonl")], [name])
    with _opened(name, setup) as (video, its_setup):
        if wanted.start >= min(wanted.end, video.seconds or inf):
            where = "--to" if wanted.start >= wanted.end else "the video's end"
            raise InputError(f"--from {clock(wanted.start)}", f"is not before {where}")
        session = Session(its_setup, wanted.start)
        trace: list[str] = []
        if wanted.trace:
            session.trace = lambda finding, now: trace.append(trace_line(finding, now))
        records = _referee(video, session, aids, announcer, wanted)
        remarks = (
            [] if video.broke_off_at is None else [damage_note(Path(name).name, video.broke_off_at)]
        )
        if not records:
            remarks.append(f"No game was found in {Path(name).name}. {session.why_no_game}")
        for remark in remarks:
            note(remark)
        _write(records, Path(name), video, wanted, remarks)
        if wanted.trace:
            write_whole(wanted.trace, "".join(trace).encode())
            note(f"Saved {wanted.trace}")


@contextmanager
def _opened(name: str, setup: Setup) -> Iterator[tuple[VideoFile, Setup]]:
    """A problem report brings its own game, rules and names."""
    if not is_problem(readable(name)):
        yield VideoFile(name), setup
        return
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        problem = unpack(Path(name), Path(folder))
        note(f"The disputed call is at {clock(problem.call_at)}. {problem.note}".rstrip())
        players = problem.record.players
        names = tuple(players[seat] for seat in Seat if seat in players)
        yield (
            VideoFile(str(problem.clip)),
            Setup(problem.record.game, problem.record.rules, setup.names or names),
        )


def _referee(
    video: VideoFile, session: Session, aids: Aids, announcer: Announcer, wanted: Wanted
) -> list[Record]:
    records: list[Record] = []
    host = Host()
    total = min(video.seconds, wanted.end) - wanted.start if video.seconds else None
    with (
        announcer,
        tqdm(total=total, bar_format=PROGRESS, disable=None, leave=False) as bar,
        ExitStack() as stack,
    ):
        film = wanted.annotate and stack.enter_context(
            annotating(wanted.annotate, Path(video.name), wanted.start)
        )
        for frame, scene in Sight(aids).see_all(
            video.frames(FRAMES_PER_SECOND, wanted.start, wanted.end)
        ):
            found = [report for report in session.update(scene) if report is not Advice.READY]
            if session.match and not (records and records[-1] is session.match.record):
                records.append(session.match.record)
                announcer.introduce(session.match.record)
            if reports := host.comment(found, session.umpire, frame.t):
                announcer.announce(reports, frame.t)
                announcer.finish_speaking()
            if film:
                calls = [" ".join(call) for _, call in announcer.script.calls(reports)]
                film.add(frame, scene, session, calls)
            bar.update(min(frame.t - wanted.start, total or inf) - bar.n)
    return [record for record in records if record.actions]


def _write(
    records: list[Record], source: Path, video: VideoFile, wanted: Wanted, remarks: list[str]
) -> None:
    if wanted.save:
        details = (
            {"video": _as_seen_from(wanted.save.parent, source)}
            if Path(video.name) == source
            else {}
        )
        for number, record in enumerate(records):
            path = unused(wanted.save) if number else wanted.save
            write_whole(path, str(replace(record, details=details | record.details)).encode())
            note(f"Saved {path}")
    if wanted.history:
        _add_to_history(records, source)
    if wanted.csv:
        write_whole(wanted.csv, events_csv(records))
    if wanted.report:
        write_whole(wanted.report, report_html(records, source.name, Path(video.name), remarks))
    for path in filter(None, (wanted.csv, wanted.report, wanted.annotate)):
        note(f"Saved {path}")


def _add_to_history(records: list[Record], video: Path) -> None:
    film = Filmed(datetime.fromtimestamp(video.stat().st_mtime), video.stat().st_size)
    for record in records:
        path = film.path_of(record)
        if film.add(record, {"video": str(video.resolve())}):
            note(f"Saved {path}")
        else:
            note(f"This game is among the saved games already, as {path.name}.")


def _as_seen_from(folder: Path, path: Path) -> str:
    try:
        return os.path.relpath(path, folder)
    except ValueError:  # on another drive
        return str(path.resolve())
