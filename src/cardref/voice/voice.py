"""Says calls without holding anything up."""

import threading
from collections.abc import Callable
from pathlib import Path

import numpy as np

from cardref.calibration.advice import Advice
from cardref.referee.events import Event
from cardref.voice.clips import bundled_clips, synthesised_clips
from cardref.voice.script import Script
from cardref.voice.speaker import Speaker


class Voice:
    """Starts with the bundled clips, which name seats, and changes once its own are rendered."""

    def __init__(
        self, script: Script, speaker: Speaker, cache: Path, warn: Callable[[str], None]
    ) -> None:
        self.speaker = speaker
        nameless = Script(coach=script.coach)
        self._ready = nameless, bundled_clips(nameless.phrases())
        self.rendering = threading.Thread(
            target=self._render, args=(script, cache, warn), daemon=True
        )
        self.rendering.start()

    def say(self, reports: list[Event | Advice]) -> None:
        """Calls of one moment are said in a row. They cut off any earlier call."""
        script, clips = self._ready
        if sounds := [clips[phrase] for report in reports for phrase in script.call(report)]:
            self.speaker.play(np.concatenate(sounds))

    def _render(self, script: Script, cache: Path, warn: Callable[[str], None]) -> None:
        phrases = script.phrases()
        clips = synthesised_clips(phrases, cache)
        if clips.keys() == set(phrases):
            self._ready = script, clips
        elif script.names:
            warn(
                "No speech engine could say the names (on Linux, install espeak-ng), "
                "so the voice calls players by their seats."
            )
