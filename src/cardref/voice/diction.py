"""Turns a call into sound."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from cardref.catalogue import language, tr
from cardref.console import warn
from cardref.errors import InputError
from cardref.referee.text import name_key
from cardref.storage.recorded_names import recorded_name
from cardref.storage.settings import VoiceSettings
from cardref.voice import sound
from cardref.voice.clips import bundled_files, load, name_files, synthesised_files
from cardref.voice.phrases import Phrases, bare, fixed_phrases, in_clips, spoken
from cardref.voice.sound import Samples, silence

PAUSES = {",": 0.15, ":": 0.15, ".": 0.22, "!": 0.22, "?": 0.22}
"""Seconds, by the mark that ends a phrase."""
BETWEEN_WORDS, AFTER_SIGNAL, BEAT = 0.04, 0.06, 0.6
AROUND_A_NAME = 0.1, 0.2
"""Seconds before it and after. Without them, a short name runs into the call."""


class Diction:
    """It has the language that is in use when it is made.

    It begins with the bundled clips, and changes to each of its own as that is rendered.
    """

    def __init__(self, settings: VoiceSettings) -> None:
        self.settings, self._language, self._phrases = settings, language().code, fixed_phrases()
        self._files = bundled_files(self._phrases, self._language)
        self._names: dict[str, Samples] = {}

    def learn_names(self, names: Sequence[str], cache: Path) -> bool:
        """Takes their recordings, and has the others said, which takes seconds.

        Returns whether it can say them all.
        """
        unrecorded = [name for name in names if not self._take_recording(name)]
        spellings = {name_key(name): said for name, said in self.settings.pronunciations.items()}
        spelt = {name: spellings.get(name_key(name), name) for name in unrecorded}
        files = name_files(spelt.values(), cache, self.settings.voice, self._language)
        for name in unrecorded:
            # A recording may have been made meanwhile.
            if spelt[name] in files and (samples := load(files[spelt[name]])) is not None:
                self._names.setdefault(bare(name), samples)
        return all(bare(name) in self._names for name in names)

    def learn_phrases(self, cache: Path) -> bool:
        """Has this computer say all of them in a voice that was chosen, or else those with no clip.

        Returns whether it has a clip for each.
        """
        voice = self.settings.voice
        wanted = [each for each in self._phrases if voice or bare(each) not in self._files]
        files = synthesised_files(wanted, cache, voice, self._language)
        self._files |= {bare(phrase): path for phrase, path in files.items()}
        return len(self._files) == len(self._phrases)

    def can_say(self, call: Phrases) -> bool:
        words = (bare(word) for phrase in call for word in self._parts(phrase))
        return all(word in self._names or word in self._files for word in words)

    def sound(self, call: Phrases) -> Samples:
        is_foul = call[:1] == spoken("voice.foul", accusation=())[:1]
        parts = [sound.foul_signal(), silence(AFTER_SIGNAL)] if is_foul else []
        if call == spoken("voice.spit") and self.settings.countdown:
            parts += map(self._on_the_beat, "321")
        for phrase in call:
            pause = PAUSES.get(phrase[-1:], BETWEEN_WORDS) / self.settings.speed
            parts += [*map(self._clip, self._parts(phrase)), silence(pause)]
        return np.asarray(np.concatenate(parts) * (self.settings.volume / 100), np.int16)

    def _take_recording(self, name: str) -> bool:
        try:
            if (samples := recorded_name(name)) is not None:
                self._names[bare(name)] = samples
                return True
        except InputError as error:
            warn(tr("settings.unused", error=error))
        return False

    def _parts(self, phrase: str) -> Phrases:
        return (phrase,) if bare(phrase) in self._names else in_clips(phrase)

    def _on_the_beat(self, phrase: str) -> Samples:
        return np.concatenate([self._clip(phrase), silence(BEAT)])[: len(silence(BEAT))]

    def _clip(self, phrase: str) -> Samples:
        samples = self._names.get(bare(phrase))
        if samples is None and (path := self._files.get(bare(phrase))):
            samples = load(path)
        if samples is None:  # the cache has been emptied since
            return silence(0)
        level = sound.SHOUT_LEVEL if phrase == tr("voice.spit") else sound.SPEECH_LEVEL
        said = sound.levelled(sound.paced(samples, self.settings.speed), level)
        before, after = AROUND_A_NAME if bare(phrase) in self._names else (0, 0)
        return np.concatenate([silence(before), said, silence(after)])
