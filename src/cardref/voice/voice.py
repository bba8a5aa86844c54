"""Says calls without holding anything up."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from cardref.umpire.notices import Report
from cardref.voice.clips import bundled_clips, synthesised_clips
from cardref.voice.script import Script, address, fixed_phrases
from cardref.voice.speaker import Speaker


class Voice:
    """Starts with the bundled clips, which name seats, and changes as its own are rendered."""

    def __init__(
        self, names: Sequence[str], speaker: Speaker, cache: Path, warn: Callable[[str], None]
    ) -> None:
        self.speaker = speaker
        self._clips = bundled_clips(fixed_phrases())
        self.rendering = threading.Thread(
            target=self._render, args=(names, cache, warn), daemon=True
        )
        self.rendering.start()

    def say(self, reports: Sequence[Report], script: Script) -> None:
        """Calls of one moment are said in a row. They cut off any earlier call."""
        phrases = [phrase for report in reports for phrase in script.call(report)]
        if not all(phrase in self._clips for phrase in phrases):
            self.say(reports, replace(script, names={}))
        elif phrases:
            self.speaker.play(np.concatenate([self._clips[phrase] for phrase in phrases]))

    def _render(self, names: Sequence[str], cache: Path, warn: Callable[[str], None]) -> None:
        """The names come first: until then the voice cannot say them at all."""
        wanted = {address(name) for name in names}
        self._clips |= synthesised_clips(wanted, cache)
        if wanted <= self._clips.keys():
            self._clips |= synthesised_clips(fixed_phrases(), cache)
        else:
            warn(
                "No speech engine could say the names (on Linux, install espeak-ng), "
                "so the voice calls players by their seats."
            )
