"""A game in front of a camera. The camera's thread and the page's both act on it."""

import threading
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from itertools import chain, compress
from math import inf
from pathlib import Path

from cardref.calibration.aim import Aim
from cardref.catalogue import listed, tr
from cardref.console import note, note_once
from cardref.errors import InputError, RefusalError
from cardref.events import Advice, AnyEvent, Hint, Question
from cardref.games import display_of
from cardref.live.calls import Call, CallList, Captions
from cardref.live.onlookers import Onlookers
from cardref.live.replays import Replay, Replays
from cardref.live.series import Series
from cardref.referee import Record
from cardref.referee.corrections import changes_in
from cardref.referee.events import Breach, GameOver, NextTurn, Play, RoundOver, Spit
from cardref.referee.rules import GameName
from cardref.referee.scoresheet import Scoresheet
from cardref.reports.house_rules import unused_rules
from cardref.reports.secrecy import has_secrets, spots_of
from cardref.reports.standings import standings_after
from cardref.session.session import Session
from cardref.session.setup import names_by_seat
from cardref.storage.keeping import RecordKeeper
from cardref.storage.locks import InUseError
from cardref.storage.records import DATE
from cardref.storage.replays import cards_in, climax, keep_replay, kept_replay
from cardref.storage.settings import remember
from cardref.storage.videos import Recorder
from cardref.vision.sighting import Frame, Scene
from cardref.voice.announcer import Announcer

ADVICE_SHOWN_SECONDS = 8.0
SAVE_RETRY_SECONDS = 2.0
OFFER_SECONDS = 3.0
"""In which an unfinished game may be found on the table, before it is offered."""
_NO_NOTICE = Breach | Hint | Spit | RoundOver | GameOver | NextTurn | Play | Question
View = tuple[Frame, Scene]


@dataclass
class LiveGame:
    session: Session
    announcer: Announcer
    keeper: RecordKeeper
    replays: Replays | None = None
    remember: Callable[..., None] = field(default_factory=lambda: remember)
    """Stores the settings that it is given."""
    recorder: Recorder | None = None
    has_standings: bool = True

    def __post_init__(self) -> None:
        self.lock, self.commentator = self.session.lock, self.session.commentator
        self.session.tutor.is_speaking = lambda: self.announcer.is_speaking
        self.now = 0.0
        self.view: View | None = None
        self.sheet: Scoresheet | None = None
        self.aim = Aim()
        self.series = Series(self.commentator, self.remember)
        self.call_list, self.captions = CallList(), Captions()
        self.changes = 0
        """Counts what a page should show without delay."""
        self._changed = threading.Condition(self.lock)
        self._notice = ("", 0.0)
        self.standings_said = ""
        """After the last result."""
        self.camera_is_gone = self._disk_warning_due = False
        self._offer_at = OFFER_SECONDS
        self._save_again_at: float | None = None
        self._onlookers, self._waits_for_onlookers = Onlookers(), False
        self._may_be_held, self._held_until = True, -inf

    @property
    def notice(self) -> str:
        words, said_at = self._notice
        lasting = self.camera_is_gone or not self.session.has_table
        return words if lasting or self.now - said_at < ADVICE_SHOWN_SECONDS else ""

    @property
    def is_saved(self) -> bool:
        return self._save_again_at is None

    @property
    def finished(self) -> Scoresheet | None:
        """The last game to have had a result, until the next is under way."""
        return self.sheet if self.sheet and self.sheet.game.outcome else self.series.just_won

    @property
    def unused_rules(self) -> list[str]:
        if not (record := self.sheet and self.sheet.record):
            return []
        return unused_rules(self.session.setup.rules, list(record.players.values()), [record.game])

    @property
    def who_plays(self) -> str:
        """The question, if the names are too few or too many for the game that was dealt."""
        names, sheet = self.session.setup.names, self.sheet
        if not sheet or sheet.game.outcome or not any(names) or any(sheet.record.players.values()):
            return ""
        return tr("live.who_plays", names=listed(filter(None, names)), count=len(sheet.game.seats))

    @property
    def paused(self) -> bool:
        return self.session.is_paused

    def pause(self, *, paused: bool) -> None:
        with self.lock:
            self._waits_for_onlookers = False
            if paused:
                self.session.pause()
                self.announcer.hush()
                self._stop_filming()
            else:
                self.say(self.session.play_on())
            self.catch_up()
            self.show_change()

    def wait_for(self, page: str) -> None:
        """A page shows a replay, and says so again and again. The players may still resume."""
        with self.lock:
            if self._onlookers.stays(page) and not self.paused:
                self.pause(paused=True)
                self._waits_for_onlookers = True

    def go_on_unless_watched(self, leaving: str = "") -> None:
        """Ends a pause for replays, if the last page has left. The players' own pause stays."""
        with self.lock:
            self._onlookers.leaves(leaving)
            if self._waits_for_onlookers and not self._onlookers:
                self.pause(paused=False)

    def follow(self, views: Iterable[View]) -> None:
        """Referees each, with the lock held from when it comes until it has been dealt with."""

        def scenes() -> Generator[Scene, None, None]:
            for view in views:
                with self.lock:
                    self.now, self.view = view[0].t, view
                    self.aim.note(view[1])
                    self.session.left_off = self.series.left_off(self.session.setup)
                    yield view[1]

        with closing(scenes()) as coming:
            for _, events in self.session.follow(coming):
                with self.session.surviving_faults():
                    self._pass_on(events)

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
        if self.sheet not in (self.session.sheet, self.session.awaited):
            self._give_up()
        elif self.sheet:
            self.commentator.carry_score_from(self.sheet)
            self.announcer.introduce(self.sheet.record)
        self.catch_up()
        self.show_change()

    @property
    def is_held(self) -> bool:
        return self.now < self._held_until

    def hold_the_start(self, seconds: float) -> None:
        """A game that has only been dealt is not started for so long, unless the players begin."""
        with self.lock:
            umpire = self.session.umpire
            if self._may_be_held and umpire and not umpire.sheet.record.actions:
                umpire.allow_time(seconds)
                self._held_until = self.now + seconds

    def attend(self, *, to_play: bool) -> None:
        """Of several pages, the last to have turned to Play or to Set up decides."""
        with self.lock:
            self._may_be_held, self._held_until = not to_play, -inf
            self.show_change()

    def new_game(self, *, keeps_score: bool = True) -> None:
        """The old one stays saved, and can be resumed."""
        with self.lock:
            self.set_aside()
            self.series.begin_afresh(keeps_score=keeps_score)
            self.caption(tr("live.new_game" if keeps_score else "live.new_match"))

    def begin_tutorial(self, game: GameName) -> None:
        with self.lock:
            self.set_aside()
            self.series.begin_afresh(keeps_score=True)
            self.session.tutor.begin(game, self.session.setup.rules)
            self.show_change()

    def follow_language(self) -> None:
        """Words the calls again, and drops a notice that could only be read in the last one."""
        with self.lock:
            self._notice = "", 0.0
            self.catch_up()
            self.show_change()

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
            if self.sheet and self.sheet.saved_as == path and not self.sheet.game.outcome:
                return True
            if any(each and each.saved_as == path for each in (self.sheet, self.session.awaited)):
                self.set_aside()
            try:
                resumed = self.keeper.take_up(path, partial(self._resumed, path))
            except InUseError:
                raise RefusalError(tr("live.in_use")) from None
            except InputError as error:
                by_name = InputError(path.name, error.cause)
                raise RefusalError(tr("live.bad_record", error=by_name)) from None
            if resumed:
                note(tr("live.resuming", file=path.name))
            self.caption(tr("live.leave_the_cards" if resumed else "live.finished"))
            self.catch_up()
            return True

    def replay_of(self, call: Call) -> Callable[[], bytes] | None:
        """What gives a call's MP4: from memory, or else from the disk. That may take a while."""
        if replay := self.replays and self.replays.get(call.key):
            return replay.mp4
        sheet = self.sheet
        if not (sheet and sheet.saved_as and call.is_disputable):
            return None
        mp4 = kept_replay(sheet.saved_as, sheet.stored_time(sheet.record.actions[call.action].t))
        return (lambda: mp4) if mp4 else None

    def say_standing(self) -> None:
        with self.lock:
            game = self.sheet.game if self.sheet else None
            if game and (turn := display_of(game).turn):
                left = tuple((seat, game.cards_left(seat)) for seat in game.seats)
                note(words := self.announcer.say_at_once(NextTurn(self.now, turn, left)))
                self.caption(words)

    def say(self, events: list[AnyEvent]) -> None:
        """Announces what the players have brought about, with the usual remarks."""
        self.announce(self.session.commented(events))

    def announce(self, events: list[AnyEvent]) -> None:
        if not events:
            return
        with self.lock:
            events = [*events, *self._standings(events)]
            if deal := self.session.tutor.guided_deal:  # there is no record yet to have the names
                names = names_by_seat(self.session.setup.names, deal.dealing.seats)
                self.announcer.script = replace(self.announcer.script, names=names)
            calls = self.announcer.script.calls(events)
            self.announcer.announce(events, self.now)
            self.captions.add(" ".join(chain(*calls)), self.now, compress(events, calls))
            notices = compress(calls, (not isinstance(each, _NO_NOTICE) for each in events))
            if words := " ".join(chain(*notices)):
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
        for each in (self.session.awaited, self.sheet):
            if each and self.is_saved:  # or the files are behind the games
                self.series.rescore(each)
                self._save()
        self.series.follow(self.sheet)
        if not (sheet := self.sheet):
            return []
        calls = self.call_list.follow(sheet, self.announcer.script, self.now)
        for call in calls:
            if self.replays and call.is_disputable:
                self.replays.set_aside(call.key, self._new_replay(call, sheet))
        return calls

    def show_change(self) -> None:
        with self._changed:
            self.changes += 1
            self._changed.notify_all()

    def await_change(self, since: int, seconds: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self.changes != since, seconds)

    def _standings(self, events: list[AnyEvent]) -> list[AnyEvent]:
        sheet = self.sheet
        if not (self.has_standings and sheet and sheet.game.outcome in events):
            return []
        said = list(standings_after(sheet, self.now))
        self.standings_said = self.announcer.script.words(said)
        return said

    def _new_replay(self, call: Call, sheet: Scoresheet) -> Replay:
        action, path = sheet.record.actions[call.action], sheet.saved_as
        keep = partial(keep_replay, path, sheet.stored_time(action.t)) if path else None
        if isinstance(call.event, Breach):
            return Replay(climax(action), cards_in(call.event), keep)
        cards = [event.card for event in sheet.events[call.action] if isinstance(event, Play)]
        return Replay(action.t, cards, keep)

    def _stop_filming(self) -> None:
        if self.replays:
            self.replays.cut()

    def _offer(self) -> list[AnyEvent]:
        if self.now < self._offer_at:
            return []
        self._offer_at = inf
        return [Advice.UNFINISHED] if self.series.on_offer and not self.series.goes_on else []

    def _pass_on(self, events: list[AnyEvent]) -> None:
        if self.session.has_found_left_off:
            try:
                self.resume(self.series.last_path)
            except RefusalError as refusal:
                note(str(refusal))
                self.series.stop_looking()
        if (sheet := self.session.sheet) and sheet is not self.sheet:
            self._begin(sheet)
        is_back, self.camera_is_gone = self.camera_is_gone, False
        if self.paused and events:
            replace(self.announcer, voice=None, aloud=False).announce(events, self.now)
            self.show_change()
        elif not self.paused:
            self.announce([*[Advice.BACK] * is_back, *events, *self._offer()])
            self._film()
        self.catch_up()

    def _film(self) -> None:
        assert self.view
        if self.recorder:
            self.recorder.add(self.view[0])
        if self.replays and self.session.sheet:
            blurs = has_secrets(self.session.known_game)
            self.replays.film(*self.view, spots_of(self.session), blurs=blurs)

    def _resumed(self, path: Path, record: Record) -> Scoresheet | None:
        """Takes on a saved game's players and rules. Returns the game, unless it is finished."""
        if record.exact:
            raise RefusalError(tr("live.typed"))
        is_finished = Scoresheet(record).game.outcome is not None
        self.session.play_on()
        self.announcer.hush()
        if self.sheet and self.session.has_found_left_off and not changes_in(self.sheet.record):
            self.keeper.discard(self.sheet)  # it was that table, mistaken for another game
            self.sheet = None
        self._give_up()
        if record.rules != self.session.setup.rules:
            changed = listed(record.rules.changed())
            note(tr("live.its_rules" if changed else "live.standard_rules", rules=changed))
        if is_finished:
            self.session.begin_again(record)
            self.series.go_on_after(path)
            return None
        sheet = self.session.resume(record)
        self.series.go_on_with(sheet, path)
        return sheet

    def _give_up(self) -> None:
        self._save()
        self.series.leave(self.sheet)
        self.sheet, self.call_list = None, CallList()

    def _begin(self, sheet: Scoresheet) -> None:
        self._give_up()
        self.sheet = sheet
        self.commentator.take_up(sheet)
        # The video of a game that is resumed, if it has one, is of its first sitting.
        details = {"date": datetime.now().strftime(DATE)}
        details |= {"video": self.recorder.path.name} if self.recorder else {}
        sheet.add_details({} if sheet.was_resumed else details)
        self.announcer.introduce(sheet.record)
        for words in self.unused_rules:
            note_once(words)
        self.show_change()

    def _save(self) -> None:
        if self._save_again_at is not None and self.now < self._save_again_at:
            return
        was_failing, saved = not self.is_saved, self.keeper.keep(self.sheet, self.session.awaited)
        self._save_again_at = None if saved else self.now + SAVE_RETRY_SECONDS
        self._disk_warning_due = not saved and (self._disk_warning_due or not was_failing)
        if self._disk_warning_due and not self.announcer.is_speaking:  # a call comes first
            self._disk_warning_due = False
            self.announce([Advice.DISK_FULL])
