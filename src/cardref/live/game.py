"""A game in front of a camera. The camera's thread and the page's both act on it."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from pathlib import Path

from cardref.calibration.advice import Advice
from cardref.games import display_of
from cardref.live.calls import Call, CallSheet, Captions
from cardref.live.replays import Replay, Replays
from cardref.messages.console import note
from cardref.output.announcer import Announcer
from cardref.output.secrecy import spots_of
from cardref.referee.events import Event, Foul, GameOver, NextTurn, Play, RoundOver, Spit
from cardref.session.host import Host
from cardref.session.session import Session
from cardref.storage.records import DATE, RecordKeeper, Unfinished, is_abandoned
from cardref.storage.replays import cards_in, climax, keep_replay
from cardref.storage.settings import remember
from cardref.umpire.match import Match
from cardref.umpire.notices import Question, Report
from cardref.vision.sighting import Frame, Scene

ADVICE_SHOWN_SECONDS = 8.0
SAVE_RETRY_SECONDS = 2.0
_RESULTS = RoundOver | GameOver
_NO_NOTICE = Foul | Spit | _RESULTS | NextTurn | Play | Question


@dataclass
class LiveGame:
    session: Session
    announcer: Announcer
    keeper: RecordKeeper
    details: dict[str, str] = field(default_factory=dict)
    """For the head of each record."""
    host: Host = field(default_factory=Host)
    unfinished: Unfinished | None = None
    """The game that the players may resume."""
    replays: Replays | None = None
    remember: Callable[..., None] = field(default_factory=lambda: partial(remember, note))
    """Stores the settings that it is given."""

    def __post_init__(self) -> None:
        self.lock = threading.RLock()
        self.now = 0.0
        self.view: tuple[Frame, Scene] | None = None
        self.match: Match | None = None
        self.finished: Match | None = None
        """The last game to have had a result, until the next is under way."""
        self.sheet, self.captions = CallSheet(), Captions()
        self.changes = 0
        """Counts what a page should show without delay."""
        self._changed = threading.Condition(self.lock)
        self._notice = ("", 0.0)
        self.camera_is_gone = self._disk_warning_due = False
        self._offered: Unfinished | None = None
        self._committed: Match | None = None
        self._save_again_at: float | None = None
        self._results_in_pause: list[Report] = []

    @property
    def notice(self) -> str:
        words, said_at = self._notice
        lasting = self.camera_is_gone or not self.session.has_table
        return words if lasting or self.now - said_at < ADVICE_SHOWN_SECONDS else ""

    @property
    def is_saved(self) -> bool:
        return self._save_again_at is None

    @property
    def paused(self) -> bool:
        return self.session.is_paused

    def pause(self, *, paused: bool) -> None:
        with self.lock:
            if paused:
                self.session.pause()
                self.announcer.hush()
                self._stop_filming()
            else:
                self.session.play_on()
                results, self._results_in_pause = self._results_in_pause, []
                ends = self.match.ends if self.match else []
                self.say([result for result in results if result in ends])
            self.catch_up()
            self.show_change()

    def see(self, frame: Frame, scene: Scene) -> None:
        with self.lock:
            self.now, self.view = frame.t, (frame, scene)
            reports: list[Report] = [Advice.BACK] if self.camera_is_gone else []
            self.camera_is_gone = False
            reports += self.session.update(scene)
            if (match := self.session.match) and match is not self.match:
                self._begin(match)
            if self.paused:
                self._pass_on_quietly(reports)
            else:
                self.say([*reports, *self._offer()])
            if self.replays and match and not self.paused:
                self.replays.film(frame, scene, spots_of(self.session))
            self.catch_up()
            if reports and match and not is_abandoned(match.record):
                self._commit_to(match)

    def look_away(self, frame: Frame, scene: Scene) -> None:
        """Shows a frame that is no part of the game."""
        with self.lock:
            self.now, self.view = frame.t, (frame, scene)
            self._stop_filming()

    def lose_camera(self, t: float) -> None:
        with self.lock:
            self.now = t
            if not self.camera_is_gone:
                self.camera_is_gone = True
                self._stop_filming()
                self.announce([Advice.CAMERA_GONE])
            self._save()

    def follow_setup(self) -> None:
        """The names, the rules or the game to look for have changed."""
        if self.session.match is not self.match:
            self._give_up()
        elif self.match:
            self.host.carry_score_from(self.match)
            self.announcer.introduce(self.match.record)
        self.catch_up()
        self.show_change()

    def hold_the_start(self, seconds: float) -> None:
        """A game that has only been dealt is not started for so long, unless the players begin."""
        with self.lock:
            if (umpire := self.session.umpire) and not umpire.match.record.actions:
                umpire.allow_time(seconds)

    def new_game(self, *, keeps_score: bool = True) -> None:
        """The old one stays saved, and can be resumed until another is under way."""
        with self.lock:
            self.session.play_on()
            self.announcer.hush()
            self._give_up()
            self._offered, self.finished = self.unfinished, None
            self.session.await_a_deal()
            self.host.begin_afresh()
            if not keeps_score:
                self.host.forget_scores()
            self.caption(f"Deal for a new {'game' if keeps_score else 'match'}. The last is saved.")

    def resume(self) -> bool:
        """Goes on with the unfinished game, or match. Returns whether there is one."""
        with self.lock:
            unfinished, self.unfinished = self.unfinished, None
            if not unfinished:
                return False
            self.announcer.hush()
            self.match, self.sheet = None, CallSheet()
            if unfinished.record.rules.changed() or self.session.setup.rules.changed():
                listed = ", ".join(map(str, unfinished.record.rules.changed()))
                note(
                    f"The house rules are now those of that game: {listed or 'the standard ones'}."
                )
            if (earlier := Match(unfinished.record)).game.outcome:
                self.session.begin_again(unfinished.record)
                self.host.carry_score_from(earlier)
                self.caption("Deal for the next game of your match.")
            else:
                self.keeper.continue_in(unfinished.path, self.session.resume(unfinished.record))
                self.caption("Leave the cards as they lay, and I will find your game.")
            note(f"Resuming {unfinished.path.name}. Leave the cards as they lay.")
            return True

    def is_writing(self, record: Path) -> bool:
        """Whether it is the file of the game on the table, or of the one that is waited for."""
        paths = map(self.keeper.path_of, filter(None, (self.match, *self.session.open_matches)))
        return any(path.resolve() == record.resolve() for path in paths if path)

    def forget(self, record: Path) -> None:
        """A saved game has been deleted or given a result, and so cannot be resumed."""
        if self.unfinished and self.unfinished.path.resolve() == record.resolve():
            self.unfinished = None

    def say_standing(self) -> None:
        with self.lock:
            game = self.match.game if self.match else None
            if game and (turn := display_of(game).turn):
                left = tuple((seat, game.cards_left(seat)) for seat in game.seats)
                self.caption(self.announcer.say_standing(NextTurn(self.now, turn, left)))

    def say(self, reports: list[Report]) -> None:
        """Announces reports, with the host's remarks."""
        self.announce(self.host.comment(reports, self.session.umpire, self.now))

    def announce(self, reports: list[Report]) -> None:
        if not reports:
            return
        script = self.announcer.script
        self.announcer.announce(reports, self.now)
        self.captions.add_calls(reports, script, self.now)
        calls = (call for each, call in script.calls(reports) if not isinstance(each, _NO_NOTICE))
        if words := " ".join(word for call in calls for word in call):
            self._notice = words, self.now
        self.show_change()

    def caption(self, words: str) -> None:
        """Shows words that the voice does not say."""
        with self.lock:
            self.captions.add(words, self.now)
            self.show_change()

    def catch_up(self) -> list[Call]:
        """Brings the disk and the list of calls into line with the record. Returns new calls."""
        self._save()
        if not (match := self.match):
            return []
        if match.game.outcome:
            self._commit_to(match)
        if match.game.outcome or match is self.finished:
            self.finished = match if match.game.outcome else None
        calls = self.sheet.follow(match, self.announcer.script, self.now)
        for call in calls:
            if self.replays and call.is_disputable:
                self.replays.set_aside(call.key, self._replay_of(call, match))
        return calls

    def show_change(self) -> None:
        with self._changed:
            self.changes += 1
            self._changed.notify_all()

    def await_change(self, since: int, seconds: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self.changes != since, seconds)

    def _replay_of(self, call: Call, match: Match) -> Replay:
        action, path = match.record.actions[call.action], self.keeper.path_of(match)
        if isinstance(call.event, Foul):
            keep = partial(keep_replay, path, match.stored_time(action.t)) if path else None
            return Replay(climax(action), cards_in(call.event), keep)
        cards = [event.card for event in match.events[call.action] if isinstance(event, Play)]
        return Replay(action.t, cards, None)

    def _stop_filming(self) -> None:
        if self.replays:
            self.replays.cut()

    def _offer(self) -> list[Report]:
        is_news, self._offered = self.unfinished is not self._offered, self.unfinished
        return [Advice.UNFINISHED] if self.unfinished and is_news else []

    def _pass_on_quietly(self, reports: list[Report]) -> None:
        """In a pause, moves are printed, a result waits to be said, and the rest is dropped."""
        self._results_in_pause += [each for each in reports if isinstance(each, _RESULTS)]
        moves: list[Report] = [
            each for each in reports if isinstance(each, Event) and not isinstance(each, _RESULTS)
        ]
        if self.match:
            moves = self.host.chronicle.completed(moves, self.match, self.now)
        if moves:
            replace(self.announcer, voice=None, aloud=False).announce(moves, self.now)
            self.show_change()

    def _commit_to(self, match: Match) -> None:
        """It is really being played, so it is the game to offer after a break, and no other is."""
        if match is not self._committed and (path := self.keeper.path_of(match)):
            self._committed, self.unfinished = match, None
            self.finished = match if match.game.outcome else None
            self.remember(last_game=str(path.resolve()))

    def _give_up(self) -> None:
        self._save()
        if (last := self.match) and not last.game.outcome:
            self.unfinished = Unfinished.of(last, self.keeper.path_of(last)) or self.unfinished
        self.match, self.sheet, self._results_in_pause = None, CallSheet(), []

    def _begin(self, match: Match) -> None:
        self._give_up()
        self.match = match
        if not match.was_resumed:  # whose video, if any, is of its first sitting
            match.add_details({"date": datetime.now().strftime(DATE), **self.details})
        self.announcer.introduce(match.record)
        self.show_change()

    def _save(self) -> None:
        if self._save_again_at is not None and self.now < self._save_again_at:
            return
        saved, was_failing = self.keeper.keep(self.match), self._save_again_at is not None
        self._save_again_at = None if saved else self.now + SAVE_RETRY_SECONDS
        self._disk_warning_due = not saved and (self._disk_warning_due or not was_failing)
        if self._disk_warning_due and not self.announcer.is_speaking:  # a call comes first
            self._disk_warning_due = False
            self.announce([Advice.DISK_FULL])
