"""Passes decisions on to the screen and the voice."""

import json
import sys
from dataclasses import dataclass
from types import TracebackType
from typing import Self

from platformdirs import user_cache_path
from tqdm import tqdm

from cardref.calibration.advice import Advice
from cardref.formats import event_json, event_text
from cardref.pipeline import Decisions
from cardref.referee.events import Event, Foul, Rule
from cardref.voice.script import Script
from cardref.voice.speaker import NoSpeakerError, Speaker
from cardref.voice.voice import Voice

TOO_LATE = 2.5
"""Seconds after which an illegal card has been played on, and calling it would only confuse."""


@dataclass
class Announcer:
    script: Script
    as_json: bool = False
    aloud: bool = True
    voice: Voice | None = None

    def __enter__(self) -> Self:
        if self.aloud and not self.voice:
            try:
                self.voice = Voice(self.script, Speaker(), user_cache_path("cardref"), note)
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

    def announce(self, decisions: Decisions) -> None:
        if self.voice:
            self.voice.say(
                [report for report in decisions.reports if _matters(report, decisions.t)]
            )
        for report in decisions.reports:
            if isinstance(report, Advice):
                note(report.value)
            elif self.as_json:
                show(json.dumps(event_json(report, decisions.t)))
                if self.aloud and not self.voice and (call := self.script.call(report)):
                    note(" ".join(call))
            elif line := event_text(report, decisions.t, self.script):
                show(line)

    def finish_speaking(self) -> None:
        if self.voice:
            self.voice.speaker.wait()


def show(line: str) -> None:
    tqdm.write(line, sys.stdout)  # steps around a progress bar
    sys.stdout.flush()


def note(line: str) -> None:
    tqdm.write(line, sys.stderr)


def _matters(report: Event | Advice, now: float) -> bool:
    if isinstance(report, Foul) and report.rule is Rule.WRONG_RANK:
        return now - report.t <= TOO_LATE
    return True
