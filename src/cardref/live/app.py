"""The running program: it referees one camera after another, as the players choose."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from enum import Enum, auto
from itertools import starmap, takewhile
from math import inf
from pathlib import Path
from queue import SimpleQueue
from statistics import median
from tempfile import TemporaryDirectory

from wakepy import keep

from cardref.catalogue import language, tr
from cardref.console import note, warn
from cardref.errors import InputError, RefusalError
from cardref.events import Advice
from cardref.live.cameras import Cameras, stand_by_words
from cardref.live.corrections import Corrections
from cardref.live.game import LiveGame, View
from cardref.live.lesson import Leftovers, Lesson
from cardref.live.opening import Keeping, demo_game, live_game
from cardref.referee import HouseRules, RefereeError
from cardref.referee.rules import GameName
from cardref.referee.text import name_key
from cardref.session.session import Session
from cardref.session.setup import Setup
from cardref.sources.live import Frames, Outage, at_own_speed, is_file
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

IDLE_SECONDS, RETRY_SECONDS = 0.1, 2.0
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
        self.cameras = Cameras()
        self.is_demo = self.is_watching = False
        self.is_new_here = False
        """The page should open at the set-up."""
        self.language_is_given = False
        """By an option, so that no browser changes it."""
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
        if self.is_demo:
            self._setup_before_demo = replace(self.setup, names=names)
        else:
            self.corrections.rename_players(names)
        self.is_new_here = False
        self.announcer.learn(names)
        remember(players=names)

    def change_rules(self, changed: Callable[[HouseRules], HouseRules]) -> None:
        """A game that was resumed has rules of its own, which are not remembered."""
        if self.is_demo:
            self._setup_before_demo = replace(self.setup, rules=changed(self.setup.rules))
        else:
            self.corrections.change_rules(changed)
        remember(rules=changed(load_settings().rules))

    def mark_learner(self, name: str, *, is_learning: bool) -> None:
        """Those whom an option has named are not remembered with it."""

        def marked(learners: Iterable[str]) -> tuple[str, ...]:
            return (*(e for e in learners if name_key(e) != name_key(name)), *[name] * is_learning)

        with self.game.lock:
            setup = replace(self.setup, learners=marked(self.setup.learners))
            if self.is_demo:
                self._setup_before_demo = setup
            else:
                self.game.session.setup = setup
        remember(learners=marked(load_settings().learners))

    def change_language(self, change: Callable[[], None]) -> None:
        """No call is worded while `change` runs."""
        with self.game.lock:
            before = language()
            change()
            if language().code != before.code:
                self.announcer.learn_again()
                self.game.follow_language()

    def look_for(self, game: GameName | None) -> None:
        if self.is_demo:
            self._setup_before_demo = replace(self.setup, game=game)
        else:
            with self.game.lock:
                self.game.session.look_for(game)
                self.game.follow_setup()
        remember(game=game)

    @property
    def uses_own_camera(self) -> bool:
        """Whether it has the players' camera, or is opening it."""
        return not self.is_demo and not self.cameras.trouble

    @property
    def awaits_a_browser(self) -> bool:
        return self.cameras.is_a_browser and not (self.is_demo or self.cameras.browser.is_sending)

    def switch_to(self, camera: str) -> None:
        """It is the players' camera from now on. A browser that was is told to stop."""
        last, self.cameras.name = self.cameras.name, camera
        if camera != last:
            self.cameras.browser.dismiss()
        if camera != last or not self.uses_own_camera:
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

    def begin_tutorial(self, game: GameName) -> None:
        self._need_own_camera("lesson.needs_camera")
        self.lesson = None
        self.game.begin_tutorial(game)

    def resume(self, path: Path) -> None:
        self._need_own_camera("live.needs_camera")
        self.game.resume(path)

    def reload_decks(self) -> None:
        self.models = replace(self.models, decks=usable_decks(warn))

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
                    case "n" if deal := self.game.session.tutor.guided_deal:
                        deal.skip()
                    case "y" | "n" as answer:
                        self.corrections.answer(allowed=answer == "y")
                    case "r":
                        self.game.resume()
        except (InputError, RefereeError, RefusalError) as refusal:
            note(str(refusal))

    def serve(self, *, finds_camera: bool = False) -> None:
        """Watches each camera that the page asks for, until it says to stop."""
        if finds_camera:
            self._watch_when_open(None)
        while (wanted := self._next_wanted()) is not _Wanted.NOTHING:
            self._setup_before_demo, self.cameras.trouble = self.setup, ""
            # Until a camera is open there is a game with no picture, which holds the set-up.
            self.seat(LiveGame(Session(self.setup), self.announcer, self.game.keeper))
            self.is_demo = wanted is _Wanted.DEMO
            if isinstance(wanted, str):
                self._watch_when_open(wanted or None)
            else:
                self.watch(self._demo())

    def watch(self, frames: Frames, *, resume: bool = False, teach: GameName | None = None) -> None:
        """Referees until the frames end, or the players ask for something else."""
        opened = (
            demo_game(self.announcer, Path(self._scratch.name))
            if self.is_demo
            else live_game(self.setup, self.announcer, self._keeping)
        )
        with closing(frames), keep.presenting(on_fail="pass"), opened as game:
            self.is_watching, self._complaints = True, set()
            game.series.camera_is_a_file = is_file(self.cameras.name)
            self.seat(game)
            try:
                self.press("r" * resume)
                if teach:
                    game.begin_tutorial(teach)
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
            game.go_on_unless_watched()
            housekeeping.tend(frame.t)
            self.cameras.list_if_wanted()
            with game.session.surviving_faults():
                self.press(self.pressed())
                if isinstance(frame, Outage):
                    if game.view or not self.cameras.is_a_browser:  # or it is yet to be started
                        game.lose_camera(frame.t)
                    continue
                started = time.monotonic()
                yield frame, eye.see(frame, expects_backs=bool(game.session.tutor.guided_deal))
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
            note(stand_by_words(self.cameras.name))

    def _need_own_camera(self, refusal: str) -> None:
        if self.is_demo or not self.is_watching or self.awaits_a_browser:
            raise RefusalError(tr(refusal))

    def _demo(self) -> Frames:
        def is_held() -> bool:
            self.press(self.pressed())
            self.game.go_on_unless_watched()
            return self.game.paused and not self.is_asked_for_more

        return at_own_speed(Recording([DEMO]).frames(), is_held)

    def _watch_when_open(self, wanted: str | None) -> None:
        """It keeps trying, until the players ask for something else."""
        while not (frames := self.cameras.try_to_open(wanted)):
            self.game.show_change()
            if self._idle(RETRY_SECONDS):
                return
        self.watch(frames)

    def _next_wanted(self) -> str | _Wanted:
        self._idle(inf)
        return self._wanted.get()

    def _idle(self, seconds: float) -> bool:
        """Waits so long, or until the players ask for something. Returns whether they have."""
        until = time.monotonic() + seconds
        while not self.is_asked_for_more and time.monotonic() < until:
            self.cameras.list_if_wanted()
            time.sleep(IDLE_SECONDS)
        return self.is_asked_for_more
