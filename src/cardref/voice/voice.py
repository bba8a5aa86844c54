"""Says calls without holding anything up, and decides which may cut off another."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from cardref.referee.events import Flip, Foul, GameOver, Play, PutBack, Race, RoundOver, Spit
from cardref.system.traits import this_system
from cardref.umpire.notices import Challenge, Opening, Reminder, Report
from cardref.voice.diction import Diction
from cardref.voice.manner import Manner
from cardref.voice.phrases import fixed_phrases
from cardref.voice.script import Script
from cardref.voice.speaker import Speaker

URGENT = Foul | Challenge | Race | Spit | RoundOver | GameOver | Reminder
LONGEST_WAIT = 6.0
"""Seconds of speech for which any other call waits its turn."""
SHOUT_SECONDS = 0.7


class Voice:
    def __init__(
        self,
        names: Sequence[str],
        speaker: Speaker,
        cache: Path,
        warn: Callable[[str], None],
        manner: Manner | None = None,
    ) -> None:
        self.speaker, self.diction = speaker, Diction(manner or Manner())
        self._last: Report | None = None
        self._cache, self._warn = cache, warn
        self.learn(names)

    def learn(self, names: Sequence[str]) -> None:
        """Renders the names in the background."""
        given = [name for name in names if name]
        self.rendering = threading.Thread(target=self._render, args=(given,), daemon=True)
        self.rendering.start()

    def say(self, reports: Sequence[Report], script: Script) -> None:
        """Calls of one moment are said in a row."""
        if any(map(self._is_overtaken_by, reports)):
            self.speaker.hush()
        calls = [(report, call) for report, call in script.calls(reports) if call]
        if not all(self.diction.can_say(call) for _, call in calls):
            self.say(reports, replace(script, names={}))
        elif calls:
            sound = np.concatenate([self.diction.sound(call) for _, call in calls])
            # The first "Spit!" follows the introduction.
            is_start = isinstance(self._last, Opening) and isinstance(calls[0][0], Spit)
            is_urgent = any(isinstance(report, URGENT) for report in reports) and not is_start
            waits = is_start or (not is_urgent and self.speaker.seconds_left < LONGEST_WAIT)
            self.speaker.play(sound, in_turn=waits)
            self._last = calls[-1][0]

    def _is_overtaken_by(self, report: Report) -> bool:
        """Whether the players have already done what the voice has yet to tell them to."""
        if isinstance(self._last, Spit) and isinstance(report, Flip | Play):
            return self.speaker.seconds_left > SHOUT_SECONDS
        return isinstance(self._last, Foul | Challenge | Race) and isinstance(report, PutBack)

    def _render(self, names: Sequence[str]) -> None:
        """The names come first: until then the voice cannot say them at all."""
        if not self.diction.learn(names, self._cache):
            self._warn(
                "No speech engine could say the names, so the voice calls players by their seats. "
                + this_system().speech_remedy
            )
        elif self.diction.manner.voice:
            self.diction.learn(fixed_phrases(), self._cache)
