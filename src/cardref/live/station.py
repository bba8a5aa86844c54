"""The laptop at the table: it referees one camera after another, as the players choose."""

import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory

from cardref.announcer import Announcer
from cardref.calibration.advice import Advice
from cardref.console import note
from cardref.errors import InputError, blamed_on
from cardref.host import Host
from cardref.live.cameras import shown_name
from cardref.live.corrections import Corrections
from cardref.live.deck_lesson import DeckLesson, learned
from cardref.live.game import LiveGame
from cardref.live.replays import Replays
from cardref.match import Match
from cardref.pipeline import FRAMES_PER_SECOND, Sight
from cardref.session import Session, Setup
from cardref.sources.ahead import ahead
from cardref.sources.cameras import attached, lasting_name
from cardref.sources.live import Outage, at_own_speed, is_file, open_live
from cardref.sources.video import DEMO, VideoFile
from cardref.storage.decks import usable_decks
from cardref.storage.film import Recorder
from cardref.storage.home import games_folder
from cardref.storage.outputs import unused
from cardref.storage.records import RecordKeeper, Unfinished, load_record
from cardref.storage.settings import load_settings, remember
from cardref.storage.trace import TraceFile
from cardref.umpire.notices import Custom
from cardref.vision.photo import Aids
from cardref.vision.sighting import Frame

Frames = Generator[Frame | Outage, None, None]
DEMO_NAMES = ("Ann", "Bob")
IDLE_SECONDS = 0.2
NO_CAMERA = "No camera was found. Plug one in, use a phone as the camera, or watch the demo."


@dataclass(frozen=True)
class Keeping:
    """What is kept of each game."""

    save: Path | None = None
    trace: Path | None = None
    record: bool = False
    replays: bool = True


class Station:
    """`run` has the main thread, which alone may ask for a camera on a Mac. The page has others."""

    def __init__(self, setup: Setup, aids: Aids, announcer: Announcer, keeping: Keeping) -> None:
        self.aids, self.announcer, self._keeping = aids, announcer, keeping
        self.camera = ""
        """The players' own, which the demo does not replace."""
        self.is_demo = self.is_watching = False
        self.is_new_here = False
        """The page should open at the set-up."""
        self.trouble = ""
        """Why the camera cannot be used."""
        self.lesson: tuple[DeckLesson, Path] | None = None
        self.lesson_result = ""
        self._setup_before_demo = setup
        self._wanted: SimpleQueue[str | None] = SimpleQueue()
        self._scratch = TemporaryDirectory(ignore_cleanup_errors=True)
        self.game = LiveGame(Session(setup), announcer, RecordKeeper(games_folder() / "game.txt"))
        self.corrections = Corrections(self.game)

    @property
    def setup(self) -> Setup:
        return self._setup_before_demo if self.is_demo else self.game.session.setup

    def seat(self, game: LiveGame) -> None:
        last, self.game, self.corrections = self.game, game, Corrections(game)
        last.show_change()

    def change_setup(self, setup: Setup) -> None:
        if self.is_demo:
            self._setup_before_demo = setup
        else:
            self.game.change_setup(setup)
        self.is_new_here = False
        self.announcer.learn(setup.names)
        remember(note, players=setup.names, rules=setup.rules)

    def switch_to(self, camera: str) -> None:
        self._wanted.put(camera)

    def show_demo(self) -> None:
        self._wanted.put(str(DEMO))

    def stop(self) -> None:
        self._wanted.put(None)

    def teach(self, deck: Path) -> None:
        self.lesson, self.lesson_result = (DeckLesson(), deck), ""
        with self.game.lock:
            self.game.announce([Advice.LAY_SPADES])

    def reload_decks(self) -> None:
        self.aids = replace(self.aids, decks=usable_decks(note))

    def press(self, key: str) -> None:
        """The page's keys, as they come from the terminal."""
        game = self.game
        match key.lower():
            case " ":
                game.pause(paused=not game.paused)
                note("Paused. The space bar goes on." if game.paused else "Watching again.")
            case "o":
                self.corrections.toggle_last_foul()
            case "t":
                game.say_standing()
            case "y" | "n" as answer:
                self.corrections.answer(allowed=answer == "y")
            case "r":
                game.resume()

    def open(self, camera: str, *, is_chosen: bool = True) -> Frames:
        """Raises InputError if it cannot be used. A camera that was chosen is remembered."""
        self.camera = camera
        if is_chosen and "://" not in camera and not is_file(camera):
            self.camera = lasting_name(camera)  # it may come back under another index
        frames = open_live(self.camera, FRAMES_PER_SECOND)
        if is_chosen and not is_file(camera):
            remember(note, camera=self.camera)
        return frames

    def watch(self, frames: Frames, pressed: Callable[[], str], *, resume: bool = False) -> None:
        """Referees until the frames end, or the players ask for something else."""
        with closing(frames), self._sitting() as recorder:
            game, aids, sight = self.game, self.aids, Sight(self.aids)
            if resume:
                game.resume()
            for frame in frames:
                if not self._wanted.empty():
                    return
                if aids is not self.aids:
                    aids, sight = self.aids, Sight(self.aids)
                self.press(pressed())
                if isinstance(frame, Outage):
                    game.lose_camera(frame.t)
                elif lesson := self.lesson:
                    game.look_away(frame, sight.see(frame))
                    self._learn(frame, *lesson)
                else:
                    game.see(frame, sight.see(frame))
                    if recorder and not game.paused:
                        recorder.add(frame)

    def serve(self, pressed: Callable[[], str], *, waits: bool) -> None:
        """Watches each camera that the page asks for. Unless it `waits`, one is asked for now."""
        while (waits or not self._wanted.empty()) and (camera := self._next_wanted()):
            waits, setup = True, self.setup
            self._setup_before_demo, self.trouble = setup, ""
            self.is_demo = camera == str(DEMO)
            self.seat(LiveGame(Session(setup), self.announcer, self.game.keeper))
            try:
                frames = self._demo() if self.is_demo else self.open(camera)
            except InputError as error:
                self.note_trouble(error)
            else:
                self.watch(frames, pressed)

    def note_trouble(self, error: InputError) -> None:
        has_none = "://" not in self.camera and not attached()
        self.trouble = NO_CAMERA if has_none else f"{shown_name(self.camera)}: {error.cause}."
        note(self.trouble)
        self.game.show_change()

    def close(self) -> None:
        self._scratch.cleanup()

    def _demo(self) -> Frames:
        frames = ahead(VideoFile(str(DEMO)).frames(FRAMES_PER_SECOND))
        return at_own_speed(frames, is_held=lambda: self.game.paused and self._wanted.empty())

    def _next_wanted(self) -> str | None:
        while True:
            with suppress(Empty):  # on Windows, Ctrl-C would not end a longer wait
                return self._wanted.get(timeout=IDLE_SECONDS)

    @contextmanager
    def _sitting(self) -> Iterator[Recorder | None]:
        """A new game for a new camera, whose clock starts again."""
        keeping = Keeping() if self.is_demo else self._keeping
        folder = Path(self._scratch.name) if self.is_demo else games_folder()
        path = unused(keeping.save or folder / f"{datetime.now():%Y-%m-%d-%H%M%S}.txt")
        game, recorder = self._game_saved_as(path), None
        with ExitStack() as stack:
            if not self.is_demo:
                stack.callback(_sign_off, game)
            if keeping.replays:
                game.replays = stack.enter_context(closing(Replays()))
            if keeping.trace:
                game.session.trace = stack.enter_context(
                    closing(TraceFile(unused(keeping.trace)))
                ).add
            if keeping.record:
                video = unused(path.with_suffix(".mkv"))
                recorder = stack.enter_context(closing(Recorder(video, note)))
                game.details["video"] = video.name
            self.is_watching = True
            self.seat(game)
            try:
                yield recorder
            finally:
                self.is_watching, self.lesson = False, None
                game.pause(paused=False)

    def _game_saved_as(self, path: Path) -> LiveGame:
        keeper = RecordKeeper(path)
        if self.is_demo:
            session = Session(Setup(names=DEMO_NAMES))
            return LiveGame(session, self.announcer, keeper, remember=lambda **_: None)
        host = Host([custom for custom in Custom if custom not in load_settings().refused])
        return LiveGame(
            Session(self.setup), self.announcer, keeper, host=host, unfinished=last_unfinished()
        )

    def _learn(self, frame: Frame, lesson: DeckLesson, deck: Path) -> None:
        if not lesson.watch(frame):
            return
        said = lesson.prompt or Advice.DECK_LEARNED
        try:
            if not lesson.prompt:
                learned(lesson.suits, deck)
                self.reload_decks()
                self.lesson, self.lesson_result = None, said.value
        except InputError as error:
            self.lesson, self.lesson_result = None, f"There is a slip in {error}."
            return
        with self.game.lock:
            self.game.announce([said])


def last_unfinished() -> Unfinished | None:
    """A record that has been deleted or damaged since is not offered."""
    if name := load_settings().last_game:
        with suppress(InputError), blamed_on(name):
            return Unfinished.of(Match(load_record(name)), Path(name))
    return None


def _sign_off(game: LiveGame) -> None:
    keeper = game.keeper
    with game.lock:
        keeper.keep(game.session.match)
    for path in keeper.paths:
        note(f"Saved {path}")
    for record in keeper.unsaved:
        note("The disk would not take this game's record. Copy it from here:")
        sys.stderr.write(str(record))
    if not keeper.paths and not keeper.unsaved:
        note(f"No game was found in the camera's view. {game.session.why_no_game}")
