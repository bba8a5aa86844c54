"""`replay` and `demo`: referee a recording, and write what was asked for."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from math import inf
from pathlib import Path

from tqdm import tqdm

from cardref.analysis.archive import Filmed
from cardref.calibration.advice import Advice
from cardref.messages.console import note
from cardref.messages.errors import InputError, readable
from cardref.output.announcer import Announcer
from cardref.output.formats import clock
from cardref.pipeline.recorded import caveats_in, damage_in
from cardref.pipeline.sight import FRAMES_PER_SECOND, Sight
from cardref.referee.record import Record
from cardref.referee.table import Seat
from cardref.report.annotated import Annotator
from cardref.report.page import report_html
from cardref.report.spreadsheet import events_csv
from cardref.session.host import Host
from cardref.session.session import Session, Setup
from cardref.sources.addresses import is_address, without_secrets
from cardref.sources.recording import Recording
from cardref.storage.clips import is_signed
from cardref.storage.named import Leave, Outputs
from cardref.storage.outputs import note_saved, unused
from cardref.storage.ownership import is_own_record, is_own_report, is_own_sheet, is_own_trace
from cardref.storage.problems import is_problem, unpack
from cardref.storage.records import as_seen_from
from cardref.storage.scratch import scratch_folder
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
    hands: bool = False
    csv: Path | None = None
    trace: Path | None = None
    history: bool = False
    leave: Leave = field(default_factory=Leave)


def replay(
    names: Sequence[str], setup: Setup, aids: Aids, announcer: Announcer, wanted: Wanted
) -> list[InputError]:
    """As fast as it can, but it lets each call be heard out.

    `names` are the parts of one recording. It returns why any output could not be written.
    """
    kinds = [
        (wanted.save, is_own_record),
        (wanted.report, is_own_report),
        (wanted.csv, is_own_sheet),
        (wanted.annotate, is_signed),
        (wanted.trace, is_own_trace),
    ]
    outputs = Outputs(kinds, names, wanted.leave)
    source = Path(names[0])
    with _opened(names, setup) as (video, its_setup), closing(video):
        if wanted.start >= min(wanted.end, video.seconds or inf):
            where = "--to" if wanted.start >= wanted.end else "the video's end"
            raise InputError(f"--from {clock(wanted.start)}", f"is not before {where}")
        session = Session(its_setup, wanted.start)
        trace: list[str] = []
        if wanted.trace:
            session.trace = lambda finding, touches: trace.append(trace_line(finding, touches))
        annotator = None
        if wanted.annotate:
            annotator = Annotator(wanted.annotate, hands=wanted.hands)
        records, caveats = _referee(video, session, aids, announcer, wanted, annotator)
        remarks = damage_in(video)
        if not records:
            remarks.append(f"No game was found in {source.name}. {session.why_no_game}")
        for remark in remarks:
            note(remark)
        _save_records(records, source if video.parts[0].path == source else None, wanted, outputs)
        outputs.write(wanted.csv, lambda: events_csv(records))
        outputs.write(
            wanted.report, lambda: report_html(records, source.name, video, caveats + remarks)
        )
        outputs.write(wanted.trace, "".join(trace).encode)
        if annotator:
            with outputs.attempt():
                with outputs.replacing(annotator.path) as partial:
                    annotator.film(video, wanted.start, wanted.end, partial)
                note_saved(annotator.path)
        if wanted.history:
            with outputs.attempt():
                _add_to_history(records, source)
    return outputs.failures


@contextmanager
def _opened(names: Sequence[str], setup: Setup) -> Iterator[tuple[Recording, Setup]]:
    """A problem report brings its own game, rules and names."""
    if address := next(filter(is_address, names), None):
        raise InputError(without_secrets(address), "is no file; `cardref live --camera` takes it")
    if names[1:] or not is_problem(readable(name := names[0])):
        yield Recording(names), setup
        return
    with scratch_folder() as folder:
        problem = unpack(Path(name), folder)
        note(f"The disputed call is at {clock(problem.call_at)}. {problem.note}".rstrip())
        players = problem.record.players
        seated = tuple(players[seat] for seat in Seat if seat in players)
        yield (
            Recording([problem.clip]),
            Setup(problem.record.game, problem.record.rules, setup.names or seated),
        )


def _referee(
    video: Recording,
    session: Session,
    aids: Aids,
    announcer: Announcer,
    wanted: Wanted,
    annotator: Annotator | None,
) -> tuple[list[Record], list[str]]:
    """The games, and what was said of the video itself."""
    records: list[Record] = []
    caveats: list[str] = []
    host = Host()
    total = min(video.seconds, wanted.end) - wanted.start if video.seconds else None
    frames = video.frames(FRAMES_PER_SECOND, wanted.start, wanted.end)
    with (
        announcer,
        tqdm(total=total, bar_format=PROGRESS, disable=None, leave=False) as bar,
        closing(Sight(aids).see_all(frames)) as seen,
    ):
        for frame, scene in seen:
            found = [report for report in session.update(scene) if report is not Advice.READY]
            caveats += caveats_in(found, frame.t)
            if session.match and not (records and records[-1] is session.match.record):
                records.append(session.match.record)
                announcer.introduce(session.match.record)
            if reports := host.comment(found, session.umpire, frame.t):
                announcer.announce(reports, frame.t)
                announcer.finish_speaking()
            if annotator:
                calls = [" ".join(call) for _, call in announcer.script.calls(reports)]
                annotator.add(scene, session, calls)
            bar.update(min(frame.t - wanted.start, total or inf) - bar.n)
    return [record for record in records if record.actions], caveats


def _save_records(
    records: list[Record], video: Path | None, wanted: Wanted, outputs: Outputs
) -> None:
    if not wanted.save:
        return
    details = {"video": as_seen_from(wanted.save.parent, video)} if video else {}
    for number, record in enumerate(records):
        text = str(replace(record, details=details | record.details))
        outputs.write(unused(wanted.save) if number else wanted.save, text.encode)


def _add_to_history(records: list[Record], video: Path) -> None:
    film = Filmed(datetime.fromtimestamp(video.stat().st_mtime), video.stat().st_size)
    for record in records:
        path = film.path_of(record)
        if film.add(record, {"video": str(video.resolve())}):
            note_saved(path)
        else:
            note(f"This game is among the saved games already, as {path.name}.")
