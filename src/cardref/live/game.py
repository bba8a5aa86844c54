"""A game in front of a camera. The camera's thread and the page's both act on it."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from math import inf
from pathlib import Path

from cardref.calibration.advice import Advice
from cardref.games import display_of
from cardref.live.calls import Call, CallSheet, Captions
from cardref.live.replays import Replay, Replays
from cardref.live.series import Series
from cardref.messages.console import note
from cardref.messages.errors import InputError, RefusalError
from cardref.output.announcer import Announcer
from cardref.output.secrecy import has_secrets, spots_of
from cardref.referee.events import Event, Foul, GameOver, NextTurn, Play, RoundOver, Spit
from cardref.referee.record import Record
from cardref.session.host import Host
from cardref.session.session import Session
from cardref.storage.keeping import RecordKeeper
from cardref.storage.locks import InUseError
from cardref.storage.records import DATE
from cardref.storage.replays import cards_in, climax, keep_replay, kept_replay
from cardref.storage.settings import remember
from cardref.umpire.changes import changes_in
from cardref.umpire.match import Match
from cardref.umpire.notices import Question, Report
from cardref.vision.sighting import Frame, Scene

ADVICE_SHOWN_SECONDS = 8.0
SAVE_RETRY_SECONDS = 2.0
OFFER_SECONDS = 3.0
"""In which an unfinished game may be found on the table, before it is offered."""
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
    replays: Replays | None = None
    remember: Callable[..., None] = field(default_factory=lambda: partial(remember, note))
    """Stores the settings that it is given."""

    def __post_init__(self) -> None:
        self.lock = threading.RLock()
        self.now = 0.0
        self.view: tuple[Frame, Scene] | None = None
        self.match: Match | None = None
        self.series = Series(self.host, self.remember)
        self.sheet, self.captions = CallSheet(), Captions()
        self.changes = 0
        """Counts what a page should show without delay."""
        self._changed = threading.Condition(self.lock)
        self._notice = ("", 0.0)
        self.camera_is_gone = self._disk_warning_due = False
        self._offer_at = OFFER_SECONDS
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
    def finished(self) -> Match | None:
        """The last game to have had a result, until the next is under way."""
        return self.match if self.match and self.match.game.outcome else self.series.just_won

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
            self.session.left_off = self.series.left_off(self.session.setup)
            reports += self.session.update(scene)
            if self.session.has_found_left_off:
                self._carry_on()
            if (match := self.session.match) and match is not self.match:
                self._begin(match)
            if self.paused:
                self._pass_on_quietly(reports)
            else:
                self.say([*reports, *self._offer()])
            if self.replays and match and not self.paused:
                blurs = has_secrets(self.session.known_game)
                self.replays.film(frame, scene, spots_of(self.session), blurs=blurs)
            self.catch_up()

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
        if self.match not in (self.session.match, self.session.awaited):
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
        """The old one stays saved, and can be resumed."""
        with self.lock:
            self.set_aside()
            self.series.begin_afresh(keeps_score=keeps_score)
            self.caption(f"Deal for a new {'game' if keeps_score else 'match'}. The last is saved.")

    def set_aside(self) -> None:
        """Stops following the game. It goes on by itself if its table is found again."""
        with self.lock:
            self.session.play_on()
            self.announcer.hush()
            self.session.await_a_deal()
            self._give_up()
            self._offer_at = inf
            self.catch_up()

    def resume(self, path: Path | None = None) -> bool:
        """Goes on with a saved game or its match, by default the one that is on offer.

        Returns whether there is one. Raises RefusalError if it cannot be taken up.
        """
        with self.lock:
            if not (path := path or self.series.on_offer):
                return False
            if self.match and self.match.saved_as == path and not self.match.game.outcome:
                return True
            if any(each and each.saved_as == path for each in (self.match, self.session.awaited)):
                self.set_aside()
            try:
                resumed = self.keeper.take_up(path, partial(self._resumed, path))
            except InUseError:
                raise RefusalError("Another cardref is following that game.") from None
            except InputError as error:
                raise RefusalError(f"That game's record {error.cause}.") from None
            if resumed:
                note(f"Resuming {path.name}. Leave the cards as they lay.")
                self.caption("Leave the cards as they lay, and I will find your game.")
            else:
                self.caption("That game is finished. Deal for the next.")
            self.catch_up()
            return True

    def replay_of(self, call: Call) -> Callable[[], bytes] | None:
        """What gives a call's MP4: from memory, or else from the disk. That may take a while."""
        if replay := self.replays and self.replays.get(call.key):
            return replay.mp4
        match = self.match
        if not (match and match.saved_as and call.is_disputable):
            return None
        mp4 = kept_replay(match.saved_as, match.stored_time(match.record.actions[call.action].t))
        return (lambda: mp4) if mp4 else None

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
        for each in (self.session.awaited, self.match):
            if each and self.is_saved:  # or the files are behind the games
                self.series.rescore(each)
                self._save()
        self.series.follow(self.match)
        if not (match := self.match):
            return []
        calls = self.sheet.follow(match, self.announcer.script, self.now)
        for call in calls:
            if self.replays and call.is_disputable:
                self.replays.set_aside(call.key, self._new_replay(call, match))
        return calls

    def show_change(self) -> None:
        with self._changed:
            self.changes += 1
            self._changed.notify_all()

    def await_change(self, since: int, seconds: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self.changes != since, seconds)

    def _new_replay(self, call: Call, match: Match) -> Replay:
        action, path = match.record.actions[call.action], match.saved_as
        keep = partial(keep_replay, path, match.stored_time(action.t)) if path else None
        if isinstance(call.event, Foul):
            return Replay(climax(action), cards_in(call.event), keep)
        cards = [event.card for event in match.events[call.action] if isinstance(event, Play)]
        return Replay(action.t, cards, keep)

    def _stop_filming(self) -> None:
        if self.replays:
            self.replays.cut()

    def _offer(self) -> list[Report]:
        if self.now < self._offer_at:
            return []
        self._offer_at = inf
        return [Advice.UNFINISHED] if self.series.on_offer and not self.series.goes_on else []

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

    def _carry_on(self) -> None:
        """The last game has been found on the table."""
        try:
            self.resume(self.series.last_path)
        except RefusalError as refusal:
            note(str(refusal))
            self.series.stop_looking()

    def _resumed(self, path: Path, record: Record) -> Match | None:
        """Takes on a saved game's players and rules. Returns the game, unless it is finished."""
        if record.exact:
            raise RefusalError("That game was typed, so there is no table to go on with.")
        is_finished = Match(record).game.outcome is not None
        self.session.play_on()
        self.announcer.hush()
        if self.match and self.session.has_found_left_off and not changes_in(self.match.record):
            self.keeper.discard(self.match)  # it was that table, mistaken for another game
            self.match = None
        self._give_up()
        if record.rules != self.session.setup.rules:
            listed = ", ".join(map(str, record.rules.changed()))
            note(f"The house rules are now those of that game: {listed or 'the standard ones'}.")
        if is_finished:
            self.session.begin_again(record)
            self.series.go_on_after(path)
            return None
        match = self.session.resume(record)
        self.series.go_on_with(match, path)
        return match

    def _give_up(self) -> None:
        self._save()
        self.series.leave(self.match)
        self.match, self.sheet, self._results_in_pause = None, CallSheet(), []

    def _begin(self, match: Match) -> None:
        self._give_up()
        self.match = match
        self.host.take_up(match)
        # The video of a game that is resumed, if it has one, is of its first sitting.
        details = {"date": datetime.now().strftime(DATE), **self.details}
        match.add_details({} if match.was_resumed else details)
        self.announcer.introduce(match.record)
        self.show_change()

    def _save(self) -> None:
        if self._save_again_at is not None and self.now < self._save_again_at:
            return
        was_failing, saved = not self.is_saved, self.keeper.keep(self.match, self.session.awaited)
        self._save_again_at = None if saved else self.now + SAVE_RETRY_SECONDS
        self._disk_warning_due = not saved and (self._disk_warning_due or not was_failing)
        if self._disk_warning_due and not self.announcer.is_speaking:  # a call comes first
            self._disk_warning_due = False
            self.announce([Advice.DISK_FULL])
