"""Says calls without holding anything up, and decides which may cut off another."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import compress

import numpy as np

from cardref.catalogue import language, tr
from cardref.console import warn
from cardref.events import AnyEvent, Challenge, Hint, Opening, Reminder
from cardref.referee.events import Breach, Flip, GameOver, Play, PutBack, Race, RoundOver, Spit
from cardref.storage.folders import cache_folder
from cardref.storage.settings import VoiceSettings
from cardref.storage.translations import name_of_language
from cardref.system import this_system
from cardref.voice.diction import Diction
from cardref.voice.phrases import spoken
from cardref.voice.script import Script
from cardref.voice.speaker import Output

URGENT = Breach | Challenge | Race | Spit | RoundOver | GameOver | Reminder
LONGEST_WAIT = 6.0
"""Seconds of speech for which any other call waits its turn."""
SHOUT_SECONDS = 0.7


class Voice:
    def __init__(self, names: Sequence[str], speaker: Output, settings: VoiceSettings) -> None:
        self.speaker, self.diction = speaker, Diction(settings)
        self._last: AnyEvent | None = None
        self.learn(names)

    def learn(self, names: Sequence[str]) -> None:
        """Renders the names in the background, and any phrases that have no clip."""
        work = partial(_render, self.diction, [name for name in names if name])
        self.rendering = threading.Thread(target=work, daemon=True)
        self.rendering.start()

    def learn_again(self, names: Sequence[str]) -> None:
        """In the language that is now in use, and with the recordings that there now are."""
        self.speaker.hush()
        self.diction = Diction(self.diction.settings)
        self.learn(names)

    def say_name(self, name: str) -> None:
        self.diction.learn_names([name], cache_folder())
        if self.diction.can_say(call := spoken("voice.your_turn", name=name)):
            self.speaker.play(self.diction.sound(call))

    def say(self, moment: Sequence[AnyEvent], script: Script) -> None:
        """Calls of one moment are said in a row."""
        if any(map(self._is_overtaken_by, moment)):
            self.speaker.hush()
        calls = script.calls(moment)
        if not all(map(self.diction.can_say, calls)):
            calls = replace(script, names={}).calls(moment)
            calls = [call if self.diction.can_say(call) else () for call in calls]
        if said := list(compress(moment, calls)):
            sound = np.concatenate([self.diction.sound(call) for call in calls if call])
            # The first "Spit!" follows the introduction.
            is_start = isinstance(self._last, Opening) and isinstance(said[0], Spit)
            is_urgent = any(isinstance(event, URGENT) for event in moment) and not is_start
            may_wait = self.speaker.seconds_left < LONGEST_WAIT or (
                isinstance(self._last, Hint) and not isinstance(said[0], Hint)
            )
            waits = is_start or (may_wait and not is_urgent)
            self.speaker.play(sound, in_turn=waits)
            self._last = said[-1]

    def _is_overtaken_by(self, event: AnyEvent) -> bool:
        """Whether the players have already done what the voice has yet to tell them to."""
        if isinstance(self._last, Spit) and isinstance(event, Flip | Play):
            return self.speaker.seconds_left > SHOUT_SECONDS
        if isinstance(self._last, Hint) and self._last.rank:  # it may fit no longer
            return isinstance(event, Play)
        return isinstance(self._last, Breach | Challenge | Race) and isinstance(event, PutBack)


def _render(diction: Diction, names: Sequence[str]) -> None:
    """The names come first: until then the voice cannot say them at all."""
    remedy, spoken_in = this_system().remedy("speech"), name_of_language(language().code)
    has_names = diction.learn_names(names, cache_folder())
    if not diction.learn_phrases(cache_folder()):
        warn(tr("terminal.no_voice", language=spoken_in, remedy=remedy))
    elif not has_names:
        warn(tr("terminal.no_speech"))
