"""The laptop at the table: it referees one camera after another, as the players choose."""

import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from dataclasses import replace
from enum import Enum, auto
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory

from cardref.calibration.advice import Advice
from cardref.live.cameras import other_cameras, shown_name
from cardref.live.corrections import Corrections
from cardref.live.deck_lesson import DeckLesson, Leftovers, learned
from cardref.live.game import LiveGame
from cardref.live.sitting import Keeping, Sitting, demo_sitting, sitting
from cardref.live.strain import Strain
from cardref.messages.console import note
from cardref.messages.errors import InputError, RefusalError
from cardref.output.announcer import Announcer
from cardref.pipeline.sight import FRAMES_PER_SECOND, Sight
from cardref.referee.errors import RefereeError
from cardref.referee.rules import GameName, HouseRules
from cardref.session.session import Session, Setup
from cardref.sources.addresses import is_address
from cardref.sources.ahead import ahead
from cardref.sources.cameras import attached, lasting_name, notice_new_cameras
from cardref.sources.live import Outage, at_own_speed, is_file, open_live
from cardref.sources.video import DEMO, VideoFile
from cardref.storage.decks import usable_decks
from cardref.storage.home import games_folder
from cardref.storage.keeping import RecordKeeper
from cardref.storage.replays import forget_replays
from cardref.storage.settings import load_settings, remember
from cardref.system.awake import staying_awake
from cardref.system.memory import Housekeeping
from cardref.vision.photo import Aids
from cardref.vision.sighting import Frame, Scene

Frames = Generator[Frame | Outage, None, None]
IDLE_SECONDS = 0.2
NO_CAMERA = "No camera was found. Plug one in, use a phone as the camera, or watch the demo."


class _Wanted(Enum):
    DEMO = auto()
    NOTHING = auto()


class Station:
    """It watches on the main thread, which alone may ask for a Mac's camera."""

    def __init__(self, setup: Setup, aids: Aids, announcer: Announcer, keeping: Keeping) -> None:
        self.aids, self.announcer, self._keeping = aids, announcer, keeping
        self.camera = ""
        """The players' own, which the demo does not replace."""
        self.is_demo = self.is_watching = False
        self.is_new_here = False
        """The page should open at the set-up."""
        self.is_asked_for_cameras = False
        """A page has shown the list, which only the main thread can bring up to date."""
        self.trouble = ""
        """Why the camera cannot be used."""
        self.opening = threading.Lock()
        """Held while a camera is opened or glanced at, since most serve one reader only."""
        self.lesson: tuple[DeckLesson, Path] | None = None
        self.lesson_result = ""
        self._leftovers = Leftovers()
        self._setup_before_demo = setup
        self._complaints: set[Advice] = set()
        self._wanted: SimpleQueue[str | _Wanted] = SimpleQueue()
        self._scratch = TemporaryDirectory(ignore_cleanup_errors=True)
        self.game = LiveGame(Session(setup), announcer, RecordKeeper(games_folder() / "game.txt"))
        self.corrections = Corrections(self.game)

    @property
    def setup(self) -> Setup:
        return self._setup_before_demo if self.is_demo else self.game.session.setup

    def seat(self, game: LiveGame) -> None:
        last, self.game, self.corrections = self.game, game, Corrections(game)
        last.show_change()

    def rename(self, names: tuple[str, ...]) -> None:
        before = self.setup
        if self.is_demo:
            self._setup_before_demo = before.renamed(names)
        else:
            self.corrections.rename_players(names)
        self.is_new_here = False
        self.announcer.learn(names)
        stored = replace(before, rules=load_settings().rules).renamed(names)
        remember(note, players=names, rules=stored.rules)

    def change_rules(self, changed: Callable[[HouseRules], HouseRules]) -> None:
        """A game that was resumed has rules of its own, which are not remembered."""
        if self.is_demo:
            self._setup_before_demo = replace(self.setup, rules=changed(self.setup.rules))
        else:
            self.corrections.change_rules(changed)
        remember(note, rules=changed(load_settings().rules))

    def look_for(self, game: GameName | None) -> None:
        if self.is_demo:
            self._setup_before_demo = replace(self.setup, game=game)
            return
        with self.game.lock:
            self.game.session.look_for(game)
            self.game.follow_setup()

    def uses(self, *names: str) -> bool:
        """Whether it has a camera of one of these names, or is opening it."""
        return self.camera in names and not self.is_demo and not self.trouble

    def switch_to(self, camera: str) -> None:
        self._wanted.put(camera)

    def show_demo(self) -> None:
        self._wanted.put(_Wanted.DEMO)

    def stop(self) -> None:
        self._wanted.put(_Wanted.NOTHING)

    def teach(self, deck: Path) -> None:
        with self.game.lock:
            self.lesson, self.lesson_result = (DeckLesson(), deck), ""
            self._leftovers.begin_lesson(self.game.view[1] if self.game.view else None)
            self.game.set_aside()
            self.game.announce([Advice.LAY_SPADES])

    def resume(self, path: Path) -> None:
        if self.is_demo or not self.is_watching:
            raise RefusalError("That game needs your camera; choose one under Set up.")
        self.game.resume(path)

    def reload_decks(self) -> None:
        self.aids = replace(self.aids, decks=usable_decks(note))

    def press(self, key: str) -> None:
        """The page's keys, as they come from the terminal."""
        try:
            self._press(key)
        except (InputError, RefereeError, RefusalError) as refusal:
            note(str(refusal))

    def _press(self, key: str) -> None:
        game = self.game
        match key.lower():
            case " ":
                game.pause(paused=not game.paused)
                note("Paused. The space bar goes on." if game.paused else "Watching again.")
            case "o":
                self.corrections.overrule_last_foul()
            case "u":
                self.corrections.undo()
            case "t":
                game.say_standing()
            case "y" | "n" as answer:
                self.corrections.answer(allowed=answer == "y")
            case "r":
                game.resume()

    def open(self, camera: str, *, is_chosen: bool = True) -> Frames:
        """Raises InputError if it cannot be used. A camera that was chosen is remembered."""
        self.camera = camera
        is_a_device = not is_address(camera) and not is_file(camera)
        if is_chosen and is_a_device:
            self.camera = lasting_name(camera)  # it may come back under another index
        with self.opening:
            frames = open_live(self.camera, FRAMES_PER_SECOND)
        if is_a_device:
            note(f"Using {shown_name(self.camera)}.")
        if is_chosen and not is_file(camera):
            remember(note, camera=self.camera)
        return frames

    def watch(self, frames: Frames, pressed: Callable[[], str], *, resume: bool = False) -> None:
        """Referees until the frames end, or the players ask for something else."""
        with closing(frames), staying_awake(), self._sitting() as (game, recorder):
            aids, sight, strain = self.aids, Sight(self.aids), Strain()
            housekeeping = Housekeeping()
            if resume:
                self.press("r")
            for frame in frames:
                if self.is_asked_for_more:
                    return
                if aids is not self.aids:
                    aids, sight = self.aids, Sight(self.aids)
                housekeeping.tend(frame.t)
                self._list_cameras_if_asked()
                with game.session.surviving_faults(game.lock):
                    self.press(pressed())
                    if isinstance(frame, Outage):
                        game.lose_camera(frame.t)
                        continue
                    if recorder and not game.paused and not self.lesson:
                        recorder.add(frame)
                    with nullcontext() if self.lesson else strain.of_a_frame():
                        self.see(frame, sight.see(frame))
                    self._complain(game, strain)

    def see(self, frame: Frame, scene: Scene) -> None:
        with self.game.lock:
            if not (lesson := self.lesson):
                self.game.see(frame, self._leftovers.removed_from(scene))
                return
            self._leftovers.note(scene)
            self.game.look_away(frame, scene)
        self._learn(frame, *lesson)

    def serve(self, pressed: Callable[[], str]) -> None:
        """Watches each camera that the page asks for, until it says to stop."""
        while (wanted := self._next_wanted()) is not _Wanted.NOTHING:
            self._setup_before_demo, self.trouble = self.setup, ""
            self._clear_the_table()
            self.is_demo = wanted is _Wanted.DEMO
            try:
                frames = self.open(wanted) if isinstance(wanted, str) else self._demo(pressed)
            except InputError as error:
                self.note_trouble(error)
            else:
                self.watch(frames, pressed)

    @property
    def is_asked_for_more(self) -> bool:
        return not self._wanted.empty()

    def note_trouble(self, error: InputError) -> None:
        has_none = not is_address(self.camera) and not attached()
        self.trouble = NO_CAMERA if has_none else f"{shown_name(self.camera)}: {error.cause}."
        note(self.trouble)
        self.game.show_change()

    def close(self) -> None:
        for demo in Path(self._scratch.name).iterdir():
            forget_replays(demo)
        self._scratch.cleanup()

    @property
    def stand_by_words(self) -> str:
        idle = f"{shown_name(self.camera)} shows a picture that never changes, and no cards."
        return f"{idle} Is that your table? {other_cameras(self.camera)}"

    def _complain(self, game: LiveGame, strain: Strain) -> None:
        """Once in a sitting for each cause."""
        if strain.is_too_great and Advice.TOO_SLOW not in self._complaints:
            self._complaints.add(Advice.TOO_SLOW)
            with game.lock:
                game.announce([Advice.TOO_SLOW])
        if game.session.problem is Advice.STAND_BY and Advice.STAND_BY not in self._complaints:
            self._complaints.add(Advice.STAND_BY)
            note(self.stand_by_words)

    def _clear_the_table(self) -> None:
        """Until a camera is open there is a game with no picture, which holds the set-up."""
        session = Session(self._setup_before_demo)
        self.seat(LiveGame(session, self.announcer, self.game.keeper))

    def _demo(self, pressed: Callable[[], str]) -> Frames:
        def is_held() -> bool:
            self.press(pressed())
            return self.game.paused and not self.is_asked_for_more

        return at_own_speed(ahead(VideoFile(str(DEMO)).frames(FRAMES_PER_SECOND)), is_held)

    def _list_cameras_if_asked(self) -> None:
        if self.is_asked_for_cameras:
            self.is_asked_for_cameras = False
            notice_new_cameras()

    def _next_wanted(self) -> str | _Wanted:
        while True:
            self._list_cameras_if_asked()
            with suppress(Empty):  # on Windows, Ctrl-C would not end a longer wait
                return self._wanted.get(timeout=IDLE_SECONDS)

    @contextmanager
    def _sitting(self) -> Iterator[Sitting]:
        if self.is_demo:
            kept = demo_sitting(self.announcer, Path(self._scratch.name))
        else:
            kept = sitting(self.setup, self.announcer, self._keeping)
        with kept as (game, recorder):
            self.is_watching, self._complaints = True, set()
            game.series.camera_is_a_file = is_file(self.camera)
            self.seat(game)
            try:
                yield game, recorder
            finally:
                self.is_watching, self.lesson = False, None
                game.pause(paused=False)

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
