"""Turns a call into sound."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from cardref.catalogue import tr
from cardref.referee.text import name_key
from cardref.storage.settings import VoiceSettings
from cardref.voice import sound
from cardref.voice.clips import bare, bundled_file, load, synthesised_files
from cardref.voice.script import Phrases, fixed_phrases, spoken
from cardref.voice.sound import Samples, silence

PAUSES = {",": 0.15, ":": 0.15, ".": 0.22, "!": 0.22, "?": 0.22}
"""Seconds, by the mark that ends a phrase."""
BETWEEN_WORDS, AFTER_SIGNAL, BEAT = 0.04, 0.06, 0.6


class Diction:
    """It begins with the bundled clips, and changes to each of its own as that is rendered."""

    def __init__(self, settings: VoiceSettings) -> None:
        self.settings = settings
        self._files = {bare(phrase): bundled_file(phrase) for phrase in fixed_phrases()}

    def learn(self, wanted: Sequence[str], cache: Path) -> bool:
        """Has the speech engine say these, which takes seconds. Returns whether it could."""
        spellings = {name_key(name): said for name, said in self.settings.pronunciations.items()}
        spelt = {phrase: spellings.get(name_key(phrase), phrase) for phrase in wanted}
        files = synthesised_files(spelt.values(), cache, self.settings.voice)
        self._files |= {bare(each): files[said] for each, said in spelt.items() if said in files}
        return files.keys() >= set(spelt.values())

    def can_say(self, call: Phrases) -> bool:
        return all(bare(word) in self._files for phrase in call for word in _words(phrase))

    def sound(self, call: Phrases) -> Samples:
        is_foul = call[:1] == spoken("voice.foul", accusation=())
        parts = [sound.foul_signal(), silence(AFTER_SIGNAL)] if is_foul else []
        if call == spoken("voice.spit") and self.settings.countdown:
            parts += map(self._on_the_beat, "321")
        for phrase in call:
            pause = PAUSES.get(phrase[-1:], BETWEEN_WORDS) / self.settings.speed
            parts += [*map(self._clip, _words(phrase)), silence(pause)]
        return np.asarray(np.concatenate(parts) * (self.settings.volume / 100), np.int16)

    def _on_the_beat(self, phrase: str) -> Samples:
        return np.concatenate([self._clip(phrase), silence(BEAT)])[: len(silence(BEAT))]

    def _clip(self, phrase: str) -> Samples:
        samples = load(self._files[bare(phrase)])
        if samples is None:  # the cache has been emptied since
            return silence(0)
        level = sound.SHOUT_LEVEL if phrase == tr("voice.spit") else sound.SPEECH_LEVEL
        return sound.levelled(sound.paced(samples, self.settings.speed), level)


def _words(phrase: str) -> Phrases:
    """A number past 99 has no clip of its own."""
    digits = bare(phrase)
    if not (digits.isascii() and digits.isdecimal() and len(digits) > 2):
        return (phrase,)
    hundreds, rest = divmod(int(digits), 100)
    key = "voice.hundreds_and" if rest else "voice.hundreds"
    return spoken(key, hundreds=_words(str(hundreds)), rest=rest)
