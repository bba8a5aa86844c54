"""Opens the game in front of a camera, with what is kept of it, and closes it again."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from cardref.catalogue import tr
from cardref.console import note, note_privately
from cardref.events import Custom
from cardref.live.game import LiveGame
from cardref.live.replays import Replays
from cardref.session.session import Session
from cardref.session.setup import Setup
from cardref.storage.files import note_saved, unused
from cardref.storage.folders import games_folder
from cardref.storage.keeping import RecordKeeper
from cardref.storage.settings import load_settings
from cardref.storage.trace import TraceFile
from cardref.storage.videos import Recorder
from cardref.voice.announcer import Announcer

DEMO_NAMES = ("Ann", "Bob")


@dataclass(frozen=True)
class Keeping:
    """What is kept of each game."""

    save: Path | None = None
    trace: Path | None = None
    record: bool = False
    page: bool = True
    """Replays are kept only for the page."""


@contextmanager
def live_game(setup: Setup, announcer: Announcer, keeping: Keeping) -> Iterator[LiveGame]:
    path = unused(keeping.save or games_folder() / f"{datetime.now():%Y-%m-%d-%H%M%S}.txt")
    game, settings = LiveGame(Session(setup), announcer, RecordKeeper(path)), load_settings()
    game.session.commentator.unasked = {each for each in Custom if each not in settings.refused}
    if settings.last_game:  # with --save, a game goes where it was asked to
        game.series.recall(Path(settings.last_game), by_itself=not keeping.save)
    with ExitStack() as stack:
        stack.callback(_sign_off, game)
        if keeping.page:
            game.replays = stack.enter_context(closing(Replays()))
        if keeping.trace:
            game.session.trace = stack.enter_context(closing(TraceFile(unused(keeping.trace)))).add
        if keeping.record:
            game.recorder = stack.enter_context(closing(Recorder(path.with_suffix(".mkv"))))
        yield game


@contextmanager
def demo_game(announcer: Announcer, scratch: Path) -> Iterator[LiveGame]:
    """It has players and rules of its own, and nothing of it is remembered."""
    session, keeper = Session(Setup(names=DEMO_NAMES)), RecordKeeper(scratch / "demo.txt")
    with closing(keeper), closing(Replays()) as replays:
        yield LiveGame(
            session, announcer, keeper, replays, remember=lambda **_: None, has_standings=False
        )


def _sign_off(game: LiveGame) -> None:
    keeper = game.keeper
    with game.lock, closing(keeper):
        keeper.keep(game.session.sheet, game.session.awaited)
        unsaved = keeper.unsaved
    for path in keeper.paths:
        note_saved(path)
    for record in unsaved:
        note(tr("terminal.unsaved"))
        note_privately(*str(record).splitlines())
    if not keeper.paths and not unsaved:
        note(tr("terminal.no_game", why=game.session.why_no_game))
