"""A sitting: the games in front of one camera, from its first frame, and what is kept of them."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from cardref.live.game import LiveGame
from cardref.live.replays import Replays
from cardref.messages.console import note, note_privately
from cardref.output.announcer import Announcer
from cardref.session.host import Host
from cardref.session.session import Session, Setup
from cardref.storage.film import Recorder
from cardref.storage.home import games_folder
from cardref.storage.keeping import RecordKeeper
from cardref.storage.outputs import note_saved, unused
from cardref.storage.settings import load_settings
from cardref.storage.trace import TraceFile
from cardref.umpire.notices import Custom

DEMO_NAMES = ("Ann", "Bob")
Sitting = tuple[LiveGame, Recorder | None]


@dataclass(frozen=True)
class Keeping:
    """What is kept of each game."""

    save: Path | None = None
    trace: Path | None = None
    record: bool = False
    replays: bool = True


@contextmanager
def sitting(setup: Setup, announcer: Announcer, keeping: Keeping) -> Iterator[Sitting]:
    path = unused(keeping.save or games_folder() / f"{datetime.now():%Y-%m-%d-%H%M%S}.txt")
    host = Host([custom for custom in Custom if custom not in load_settings().refused])
    game = LiveGame(Session(setup), announcer, RecordKeeper(path), host=host)
    recorder = None
    if last := load_settings().last_game:  # with --save, a game goes where it was asked to
        game.series.recall(Path(last), by_itself=not keeping.save)
    with ExitStack() as stack:
        stack.callback(_sign_off, game)
        if keeping.replays:
            game.replays = stack.enter_context(closing(Replays()))
        if keeping.trace:
            trace = stack.enter_context(closing(TraceFile(unused(keeping.trace))))
            game.session.trace = trace.add
        if keeping.record:
            recorder = stack.enter_context(closing(Recorder(path.with_suffix(".mkv"), note)))
            game.details["video"] = recorder.path.name
        yield game, recorder


@contextmanager
def demo_sitting(announcer: Announcer, scratch: Path) -> Iterator[Sitting]:
    """It has players and rules of its own, and nothing of it is remembered."""
    session, keeper = Session(Setup(names=DEMO_NAMES)), RecordKeeper(scratch / "demo.txt")
    with closing(keeper), closing(Replays()) as replays:
        yield LiveGame(session, announcer, keeper, replays=replays, remember=lambda **_: None), None


def _sign_off(game: LiveGame) -> None:
    keeper = game.keeper
    with game.lock:
        keeper.keep(game.session.match, game.session.awaited)
        unsaved = keeper.unsaved
        keeper.close()
    for path in keeper.paths:
        note_saved(path)
    for record in unsaved:
        note("The disk would not take this game's record. Copy it from here:")
        note_privately(*str(record).splitlines())
    if not keeper.paths and not unsaved:
        note(f"No game was found in the camera's view. {game.session.why_no_game}")
