"""The running program: it referees one camera after another, as the players choose."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from itertools import starmap, takewhile
from pathlib import Path
from queue import Empty, SimpleQueue
from statistics import median
from tempfile import TemporaryDirectory

from wakepy import keep

from cardref.catalogue import tr
from cardref.console import note
from cardref.errors import InputError, RefusalError
from cardref.events import Advice
from cardref.live.cameras import shown_name, stand_by_words
from cardref.live.corrections import Corrections
from cardref.live.game import LiveGame, View
from cardref.live.lesson import Leftovers, Lesson
from cardref.live.opening import Keeping, demo_game, live_game
from cardref.referee import HouseRules, RefereeError
from cardref.referee.rules import GameName
from cardref.session.session import Session
from cardref.session.setup import Setup
from cardref.sources.cameras import attached, lasting_name, notice_new_cameras
from cardref.sources.live import Frames, Outage, at_own_speed, is_file, open_live
from cardref.sources.streams import is_address
from cardref.sources.video import DEMO, Recording
from cardref.storage.decks import usable_decks
from cardref.storage.folders import games_folder
from cardref.storage.keeping import RecordKeeper
from cardref.storage.replays import forget_replays
from cardref.storage.settings import load_settings, remember
from cardref.system import Housekeeping
from cardref.vision.eye import Eye
from cardref.vision.photo import UserModels
from cardref.vision.sighting import Frame, Scene
from cardref.voice.announcer import Announcer

IDLE_SECONDS = 0.2
SLOWEST_FRAME, FRAMES_TIMED = 1 / 7, 15
"""Seconds for one frame. Any slower, and fast plays fall between the frames that are seen."""


class _Wanted(Enum):
    DEMO = auto()
    NOTHING = auto()


class App:
    """It watches on the main thread, which alone may ask for a Mac's camera."""

    def __init__(
        self, setup: Setup, models: UserModels, announcer: Announcer, keeping: Keeping
    ) -> None:
        self.models, self.announcer, self._keeping = models, announcer, keeping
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
        self.pressed: Callable[[], str] = str
        """Gives the key that has been pressed in the terminal, if any."""
        self.lesson: Lesson | None = None
        self.lesson_result, self._leftovers = "", Leftovers()
        self._setup_before_demo = setup
        self._complaints: set[Advice] = set()
        self._wanted: SimpleQueue[str | _Wanted] = SimpleQueue()
        self._scratch = TemporaryDirectory(ignore_cleanup_errors=True)
        self.game = LiveGame(Session(setup), announcer, RecordKeeper(games_folder() / "game.txt"))

    @property
    def corrections(self) -> Corrections:
        return Corrections(self.game)

    @property
    def setup(self) -> Setup:
        return self._setup_before_demo if self.is_demo else self.game.session.setup

    @property
    def is_asked_for_more(self) -> bool:
        return not self._wanted.empty()

    def seat(self, game: LiveGame) -> None:
        last, self.game = self.game, game
        last.show_change()

    def rename(self, names: tuple[str, ...]) -> None:
        before = self.setup
        if self.is_demo:
            self._setup_before_demo = before.renamed(names)
        else:
            self.corrections.rename_players(names)
        self.is_new_here = False
        self.announcer.learn(names)
        remembered = replace(before, rules=load_settings().rules)
        remember(players=names, rules=remembered.renamed(names).rules)

    def change_rules(self, changed: Callable[[HouseRules], HouseRules]) -> None:
        """A game that was resumed has rules of its own, which are not remembered."""
        if self.is_demo:
            self._setup_before_demo = replace(self.setup, rules=changed(self.setup.rules))
        else:
            self.corrections.change_rules(changed)
        remember(rules=changed(load_settings().rules))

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
        self._need_own_camera("lesson.needs_camera")
        with self.game.lock:
            self.lesson, self.lesson_result = Lesson(deck), ""
            self._leftovers.begin_lesson(self.game.view[1] if self.game.view else None)
            self.game.set_aside()
            self.game.announce([Advice.LAY_SPADES])

    def resume(self, path: Path) -> None:
        self._need_own_camera("live.needs_camera")
        self.game.resume(path)

    def reload_decks(self) -> None:
        self.models = replace(self.models, decks=usable_decks(note))

    def press(self, key: str) -> None:
        """The page's keys, as they come from the terminal."""
        try:
            with self.game.lock:
                match key.lower():
                    case " ":
                        self.game.pause(paused=not self.game.paused)
                        note(tr("terminal.paused" if self.game.paused else "terminal.unpaused"))
                    case "o":
                        self.corrections.overrule_last_foul()
                    case "u":
                        self.corrections.undo()
                    case "t":
                        self.game.say_standing()
                    case "y" | "n" as answer:
                        self.corrections.answer(allowed=answer == "y")
                    case "r":
                        self.game.resume()
        except (InputError, RefereeError, RefusalError) as refusal:
            note(str(refusal))

    def open(self, camera: str, *, is_chosen: bool = True) -> Frames:
        """Raises InputError if it cannot be used. A camera that was chosen is remembered."""
        self.camera = camera
        is_a_device = not is_address(camera) and not is_file(camera)
        if is_chosen and is_a_device:
            self.camera = lasting_name(camera)  # it may come back under another index
        with self.opening:
            frames = open_live(self.camera)
        if is_a_device:
            note(tr("camera.using", camera=shown_name(self.camera)))
        if is_chosen and not is_file(camera):
            remember(camera=self.camera)
        return frames

    def serve(self) -> None:
        """Watches each camera that the page asks for, until it says to stop."""
        while (wanted := self._next_wanted()) is not _Wanted.NOTHING:
            self._setup_before_demo, self.trouble = self.setup, ""
            # Until a camera is open there is a game with no picture, which holds the set-up.
            self.seat(LiveGame(Session(self.setup), self.announcer, self.game.keeper))
            self.is_demo = wanted is _Wanted.DEMO
            self.try_to_watch(partial(self.open, wanted) if isinstance(wanted, str) else self._demo)

    def try_to_watch(self, opened: Callable[[], Frames]) -> None:
        """A camera that cannot be opened is a matter for the page."""
        try:
            frames = opened()
        except InputError as error:
            self.trouble = tr("list.remark", label=shown_name(self.camera), text=error.cause)
            if not is_address(self.camera) and not attached():
                self.trouble = tr("camera.none")
            note(self.trouble)
            self.game.show_change()
        else:
            self.watch(frames)

    def watch(self, frames: Frames, *, resume: bool = False) -> None:
        """Referees until the frames end, or the players ask for something else."""
        opened = (
            demo_game(self.announcer, Path(self._scratch.name))
            if self.is_demo
            else live_game(self.setup, self.announcer, self._keeping)
        )
        with closing(frames), keep.presenting(on_fail="pass"), opened as game:
            self.is_watching, self._complaints = True, set()
            game.series.camera_is_a_file = is_file(self.camera)
            self.seat(game)
            try:
                self.press("r" * resume)
                self.referee(self._views(frames))
            finally:
                self.is_watching, self.lesson = False, None
                game.pause(paused=False)

    def referee(self, views: Iterable[View]) -> None:
        self.game.follow(filter(None, starmap(self._of_the_game, views)))

    def close(self) -> None:
        for demo in Path(self._scratch.name).iterdir():
            forget_replays(demo)
        self._scratch.cleanup()

    def _views(self, frames: Frames) -> Iterator[View]:
        game, models, eye, housekeeping = self.game, self.models, Eye(self.models), Housekeeping()
        seconds: deque[float] = deque(maxlen=FRAMES_TIMED)
        for frame in takewhile(lambda _: not self.is_asked_for_more, frames):
            if models is not self.models:
                models, eye = self.models, Eye(self.models)
            housekeeping.tend(frame.t)
            self._list_cameras_if_asked()
            with game.session.surviving_faults():
                self.press(self.pressed())
                if isinstance(frame, Outage):
                    game.lose_camera(frame.t)
                    continue
                started = time.monotonic()
                yield frame, eye.see(frame)
                seconds += [] if self.lesson else [time.monotonic() - started]
                self._complain(seconds)

    def _of_the_game(self, frame: Frame, scene: Scene) -> View | None:
        """A lesson's frames are none, and nor are the cards that it leaves lying."""
        with self.game.lock:
            if not (lesson := self.lesson):
                return frame, self._leftovers.removed_from(scene)
            self._leftovers.note(scene)
            self.game.look_away(frame, scene)
        if lesson.watch(frame):
            self._go_on_with(lesson)
        return None

    def _go_on_with(self, lesson: Lesson) -> None:
        if not lesson.prompt:
            try:
                lesson.save()
            except InputError as error:
                self.lesson, self.lesson_result = None, tr("lesson.slip", error=error)
                return
            self.reload_decks()
            self.lesson, self.lesson_result = None, Advice.DECK_LEARNED.words
        self.game.announce([lesson.prompt or Advice.DECK_LEARNED])

    def _complain(self, seconds: Sequence[float]) -> None:
        """Once for each cause and camera. `seconds` are what the last frames took."""
        took_long = sum(seconds) > FRAMES_TIMED / 2 and len(seconds) > 2
        is_known = took_long or len(seconds) == FRAMES_TIMED
        if is_known and median(seconds) > SLOWEST_FRAME and Advice.TOO_SLOW not in self._complaints:
            self._complaints.add(Advice.TOO_SLOW)
            self.game.announce([Advice.TOO_SLOW])
        if self.game.session.problem is Advice.STAND_BY and Advice.STAND_BY not in self._complaints:
            self._complaints.add(Advice.STAND_BY)
            note(stand_by_words(self.camera))

    def _need_own_camera(self, refusal: str) -> None:
        if self.is_demo or not self.is_watching:
            raise RefusalError(tr(refusal))

    def _demo(self) -> Frames:
        def is_held() -> bool:
            self.press(self.pressed())
            return self.game.paused and not self.is_asked_for_more

        return at_own_speed(Recording([DEMO]).frames(), is_held)

    def _list_cameras_if_asked(self) -> None:
        if self.is_asked_for_cameras:
            self.is_asked_for_cameras = False
            notice_new_cameras()

    def _next_wanted(self) -> str | _Wanted:
        while True:
            self._list_cameras_if_asked()
            with suppress(Empty):  # on Windows, Ctrl-C would not end a longer wait
                return self._wanted.get(timeout=IDLE_SECONDS)
