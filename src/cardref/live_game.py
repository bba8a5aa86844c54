"""A game in front of a camera. The camera's thread and the page's both act on it."""

import threading
from collections import deque
from dataclasses import dataclass, field

from cardref.announcer import Announcer
from cardref.calibration.advice import Advice
from cardref.games import display_of
from cardref.match import Match
from cardref.referee.cards import Card
from cardref.referee.events import Foul, GameOver, NextTurn, RoundOver, Spit
from cardref.session import Session
from cardref.storage.records import RecordKeeper
from cardref.umpire.notices import Report
from cardref.vision.sighting import Frame, Scene

ADVICE_SHOWN_SECONDS = 8.0
SAVE_RETRY_SECONDS = 2.0
CALLS_SHOWN = 5


@dataclass(frozen=True)
class Call:
    action: int
    """Its index in the record."""
    words: str
    is_foul: bool
    said_at: float


@dataclass
class LiveGame:
    session: Session
    announcer: Announcer
    keeper: RecordKeeper
    details: dict[str, str] = field(default_factory=dict)
    """For the head of each record."""
    paused: bool = False

    def __post_init__(self) -> None:
        self.lock = threading.RLock()
        self.now = 0.0
        self.view: tuple[Frame, Scene] | None = None
        self.calls: deque[Call] = deque(maxlen=CALLS_SHOWN)
        self._match: Match | None = None
        self._listed = 0
        self._notice = ("", 0.0)
        self._camera_gone = self._disk_warning_due = False
        self._save_again_at: float | None = None

    @property
    def notice(self) -> str:
        words, said_at = self._notice
        lasting = self._camera_gone or not self.session.has_table
        return words if lasting or self.now - said_at < ADVICE_SHOWN_SECONDS else ""

    def see(self, frame: Frame, scene: Scene) -> None:
        with self.lock:
            self.now, self.view = frame.t, (frame, scene)
            reports: list[Report] = [Advice.BACK] if self._camera_gone else []
            self._camera_gone = False
            if not self.paused:
                reports += self.session.update(scene)
            if (match := self.session.match) and match is not self._match:
                self._begin(match)
            self._announce(reports)
            self._list_calls()
            self._save()

    def lose_camera(self, t: float) -> None:
        with self.lock:
            self.now = t
            if not self._camera_gone:
                self._camera_gone = True
                self._announce([Advice.CAMERA_GONE])
            self._save()

    def overrule(self, action: int) -> bool:
        """Strikes out a listed call, or restores it. Returns whether there is such a call."""
        with self.lock:
            if not self._match or all(call.action != action for call in self.calls):
                return False
            self.session.overrule(action)
            self.announcer.hush()
            self._save()
            return True

    def overrule_last_foul(self) -> None:
        with self.lock:
            if foul := next((call for call in self.calls if call.is_foul), None):
                self.overrule(foul.action)

    def correct(self, place: str, card: Card) -> bool:
        """Renames the top card of a place. Returns whether there is such a card."""
        with self.lock:
            tops = self._match.game.table.tops() if self._match else {}
            if not (found := next((at for at in tops if str(at) == place), None)):
                return False
            self.session.correct(found, card)
            self._withdraw_calls()
            self._save()
            return True

    def say_standing(self) -> None:
        with self.lock:
            game = self._match.game if self._match else None
            if game and (turn := display_of(game).turn):
                left = tuple((seat, game.cards_left(seat)) for seat in game.seats)
                self.announcer.say_standing(NextTurn(self.now, turn, left))

    def _begin(self, match: Match) -> None:
        self._match, self._listed = match, 0
        self.calls.clear()
        match.record.details.update(self.details)
        self.announcer.introduce(match.record)

    def _announce(self, reports: list[Report]) -> None:
        if reports:
            self.announcer.announce(reports, self.now)
        for report in reports:
            words = " ".join(self.announcer.script.call(report))
            if words and not isinstance(report, Foul | Spit | RoundOver | GameOver | NextTurn):
                self._notice = words, self.now

    def _list_calls(self) -> None:
        for index, events in enumerate(
            self._match.events[self._listed :] if self._match else (), self._listed
        ):
            self._listed = index + 1
            if calls := [
                event for event in events if isinstance(event, Foul | Spit | RoundOver | GameOver)
            ]:
                words = " ".join(self.announcer.script.call(calls[-1]))
                self.calls.appendleft(Call(index, words, isinstance(calls[-1], Foul), self.now))

    def _withdraw_calls(self) -> None:
        """Those that a corrected card has made groundless."""
        events = self._match.events if self._match else []
        for call in [call for call in self.calls if call.is_foul]:
            if not any(isinstance(event, Foul) for event in events[call.action]):
                self.calls.remove(call)

    def _save(self) -> None:
        if self._save_again_at is not None and self.now < self._save_again_at:
            return
        saved, was_failing = self.keeper.keep(self._match), self._save_again_at is not None
        self._save_again_at = None if saved else self.now + SAVE_RETRY_SECONDS
        self._disk_warning_due = not saved and (self._disk_warning_due or not was_failing)
        if self._disk_warning_due and not self.announcer.is_speaking:  # a call comes first
            self._disk_warning_due = False
            self._announce([Advice.DISK_FULL])
