"""Passes reports on to the terminal and the voice."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from types import TracebackType
from typing import Self

from cardref.calibration.advice import Advice
from cardref.console import NobodyReadsError, note, show
from cardref.formats import event_json, event_text
from cardref.referee.events import Foul, NextTurn, Rule
from cardref.referee.record import Record
from cardref.storage.home import cache_folder
from cardref.umpire.notices import Report
from cardref.voice.script import Script
from cardref.voice.speaker import NoSpeakerError, Speaker
from cardref.voice.voice import Voice

TOO_LATE = 2.5
"""Seconds after which an illegal card has been played on, and calling it would only confuse."""


@dataclass
class Announcer:
    script: Script = field(default_factory=Script)
    names: Sequence[str] = ()
    as_json: bool = False
    aloud: bool = True
    voice: Voice | None = None
    writes_files: bool = False
    """The job goes on, whether or not anybody reads its lines."""

    def __enter__(self) -> Self:
        if self.aloud and not self.voice:
            try:
                self.voice = Voice(self.names, Speaker(), cache_folder(), note)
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

    def introduce(self, record: Record) -> None:
        """Takes a new game's seats and rules."""
        if self.names and not any(record.players.values()):
            names, players = len(self.names), len(record.players)
            note(f"There are {names} names for {players} players, who go by their seats.")
        self.script = replace(
            self.script, names=record.players, both_slap=record.rules.slap == "both"
        )

    def announce(self, reports: Sequence[Report], now: float) -> None:
        if self.voice:
            self.voice.say([report for report in reports if _matters(report, now)], self.script)
        with suppress(*[NobodyReadsError] * self.writes_files):
            self._print(reports, now)

    def _print(self, reports: Sequence[Report], now: float) -> None:
        for report in reports:
            if isinstance(report, Advice):
                note(report.value)
            elif self.as_json:
                show(json.dumps(event_json(report, now)))
                if self.aloud and not self.voice and (call := self.script.call(report)):
                    note(" ".join(call))
            elif line := event_text(report, now, self.script):
                show(line)

    def say_standing(self, turn: NextTurn) -> None:
        if self.voice:
            self.voice.say([turn], replace(self.script, say_turns=True))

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
