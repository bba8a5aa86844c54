"""Passes reports on to the terminal and the voice."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from types import TracebackType
from typing import Self

from cardref.calibration.advice import Advice
from cardref.messages.console import NobodyReadsError, OutputError, note, show
from cardref.output.formats import Json, event_json, event_text
from cardref.referee.events import Forfeit, Foul, GameOver, NextTurn, Penalty, RoundOver, Rule, Spit
from cardref.referee.record import Record
from cardref.referee.table import Seat
from cardref.storage.home import cache_folder
from cardref.storage.settings import load_settings
from cardref.umpire.notices import (
    TOO_LATE,
    Challenge,
    MatchOver,
    NewRound,
    Opening,
    Question,
    Report,
)
from cardref.voice.manner import Manner
from cardref.voice.script import Call, Script
from cardref.voice.speaker import NoSpeakerError, Speaker
from cardref.voice.voice import Voice

_BOLD: dict[str, object] = {"bold": True}
_BAD, _WON = _BOLD | {"fg": "red"}, _BOLD | {"fg": "green"}
STYLES: dict[type, dict[str, object]] = {
    **dict.fromkeys((Foul, Challenge, Penalty, Forfeit), _BAD),
    **dict.fromkeys((RoundOver, GameOver, MatchOver), _WON),
    **dict.fromkeys((Opening, NewRound, Question), _BOLD),
    Spit: _BOLD | {"reverse": True},
}


@dataclass
class Announcer:
    script: Script = field(default_factory=Script)
    names: Sequence[str] = ()
    as_json: bool = False
    aloud: bool = True
    voice: Voice | None = None
    writes_files: bool = False
    """The job goes on, whether or not anybody reads its lines."""
    has_other_work: bool = False
    """The job goes on though its lines cannot be written, unless their reader has left."""
    listeners: list[Callable[[Json], None]] = field(default_factory=list)
    """Each is given every event."""
    _fouls_cost: bool = False
    _payoff_said: dict[Seat, int] = field(default_factory=dict)

    def __enter__(self) -> Self:
        if self.aloud and not self.voice:
            try:
                manner = load_settings().manner
                self.voice = Voice(self.names, Speaker(), cache_folder(), note, manner)
            except NoSpeakerError as error:
                note(f"No speaker was found ({error}), so the calls are printed only.")
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        trace: TracebackType | None,
    ) -> None:
        if kind is None:
            self.finish_speaking()
        if self.voice:
            self.voice.speaker.close()

    def learn(self, names: Sequence[str]) -> None:
        """Takes the names of the players to come."""
        if self.voice and not set(names) <= {"", *self.names}:
            self.voice.learn(names)
        self.names = names

    def change_manner(self, manner: Manner) -> None:
        if self.voice:
            self.voice.diction.manner = manner

    def introduce(self, record: Record) -> None:
        """Takes a new game's seats and rules."""
        names = [name for name in record.players.values() if name]
        if self.voice and not set(names) <= set(self.names):  # those of a game that is resumed
            self.voice.learn(names)
        if any(self.names) and not names:
            given, players = len(self.names), len(record.players)
            note(f"There are {given} names for {players} players, who go by their seats.")
        self.script, self._payoff_said = replace(self.script, names=record.players), {}
        rules = record.rules
        self._fouls_cost = bool(rules.must_put_back or rules.penalty_cards or rules.foul_limit)

    def announce(self, reports: Sequence[Report], now: float) -> None:
        for listener, report in product(self.listeners, reports):
            if not isinstance(report, Advice):
                listener(event_json(report, now))
        news = list(map(self._news_in, reports))
        if self.voice:
            spoken = [report for report in news if self._fouls_cost or _matters(report, now)]
            self.voice.say(spoken, self.script)
        try:
            for report, (_, call) in zip(reports, self.script.calls(news), strict=True):
                self._print(report, call, now)
        except NobodyReadsError:
            if not self.writes_files:
                raise
        except OutputError as error:
            if not (self.writes_files or self.has_other_work):
                raise
            note(f"{error}. The refereeing goes on.")

    def _news_in(self, report: Report) -> Report:
        """A turn's report, without the counts that have not changed since they were said."""
        if not isinstance(report, NextTurn):
            return report
        said, self._payoff_said = self._payoff_said, dict(report.payoff)
        return replace(report, payoff=tuple((s, n) for s, n in report.payoff if said.get(s) != n))

    def _print(self, report: Report, call: Call, now: float) -> None:
        if isinstance(report, Advice):
            for phrase in call:
                note(phrase)
        elif self.as_json:
            show(json.dumps(event_json(report, now)))
            if self.aloud and not self.voice and call:
                note(" ".join(call))
        elif line := event_text(report, now, self.script, call):
            is_first_round = isinstance(report, NewRound) and report.number == 1
            if isinstance(report, Opening | NewRound) and not is_first_round:
                show("")
            show(line, **STYLES.get(type(report), {}))

    def say_standing(self, turn: NextTurn) -> str:
        """Returns the words."""
        words = " ".join(self.script.turn(turn))
        note(words)
        if self.voice:
            self.voice.say([turn], replace(self.script, say_turns=True))
        return words

    def check_sound(self) -> None:
        if self.voice:
            self.voice.say([Advice.READY, Spit(0)], self.script)

    def hush(self) -> None:
        if self.voice:
            self.voice.speaker.hush()

    @property
    def is_speaking(self) -> bool:
        return self.voice is not None and self.voice.speaker.is_playing

    def finish_speaking(self) -> None:
        if self.voice:
            self.voice.speaker.wait()


def _matters(report: Report, now: float) -> bool:
    """A missed play or a misdeal is dated from when the table stilled, and still stands."""
    if isinstance(report, Foul) and (report.card or report.rule is Rule.EARLY_SLAP):
        return now - report.t <= TOO_LATE
    return True
