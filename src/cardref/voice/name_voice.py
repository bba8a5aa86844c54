"""Says names in the voice of the English clips, by a model that training/name_voice.py makes.

Its standard input is `{"language": code, "phrases": {path: name}}`. It runs as a process of its
own, so that a game is neither held up by it nor left with its memory.
"""

import gzip
import json
import os
import re
import sys
from importlib.resources import files
from itertools import chain
from pathlib import Path
from unicodedata import normalize

import numpy as np
import onnxruntime
from piper import PiperConfig, PiperVoice, SynthesisConfig
from piper.phonemize_espeak import EspeakPhonemizer

from cardref.catalogue import ENGLISH
from cardref.system import give_way
from cardref.voice.sound import FULL_SCALE, Samples, wav_of

MODEL = Path(str(files("cardref.models") / "names.onnx.gz"))
CONFIG = MODEL.with_name("names.json")
LEAD_IN = "The next to arrive at the party,"
"""The model garbles a lone word. One that ends a sentence is clear, and is cut out of that."""
CLEAR = SynthesisConfig(length_scale=1, noise_scale=0, noise_w_scale=0)
"""Without chance, so that a name sounds the same on every computer."""
UNSAID = re.compile("(?<=n)d(?=[mpbf])")
"""As in "Grandma", which is heard as two words if its d is sounded."""
IDS_A_PHONEME = 2
"""Each is followed by a blank, and so is the mark that begins them."""
QUIET, QUIET_SAMPLES = 0.001, 441
"""A share of the greatest power, over so many samples."""
NEAREST_ENGLISH = {
    "ɛ̃": "an", "œ̃": "an", ".̃": "ɒn", "[ʁɾr]": "ɹ", "[yʏ]ː?": "uː", "[øœ]ː?": "ɜː", "ç": "ʃ",
    "x": "h", "β": "b", "ɣ": "ɡ", "[ʝʎ]": "j", "ɲ": "nj", "ɥ": "w", "ɐ": "ə", "eː|e$": "eɪ",
    "e(?!ɪ)": "ɛ", "oː|o$": "əʊ", "o": "ɒ", "([iu])(?!ː|$)": r"\1ː", "-": "",
}  # fmt: skip
"""The model knows only English sounds, so a name in another language is said with these."""


class NameVoice:
    def __init__(self) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        session = onnxruntime.InferenceSession(gzip.decompress(MODEL.read_bytes()), options)
        self._voice = PiperVoice(session, PiperConfig.from_dict(json.loads(CONFIG.read_bytes())))

    def say(
        self, name: str, language: str, lead_in: str = LEAD_IN, manner: SynthesisConfig = CLEAR
    ) -> Samples:
        """Silent, if it has nothing that can be said."""
        if not (phonemes := self._phonemes(name, language)):
            return np.zeros(0, np.int16)
        before = [*self._phonemes(lead_in, ENGLISH.code), " "]
        ids = self._voice.phonemes_to_ids([*before, *phonemes, "!"])
        wave, lengths = self._voice.phoneme_ids_to_audio(ids, manner, include_alignments=True)
        starts, first = np.cumsum(lengths) - lengths, IDS_A_PHONEME * (len(before) + 1)
        comma = starts[first - 2 * IDS_A_PHONEME - 1]
        loudness = np.convolve(wave**2, np.ones(QUIET_SAMPLES), "same")
        pause = loudness[comma : starts[first] + 1]
        # The last quiet moment, since a breath before the name would sound like an "h".
        said = wave[comma + np.flatnonzero(pause <= pause.min() + QUIET * loudness.max())[-1] :]
        return np.asarray(said / np.abs(said).max() * FULL_SCALE, np.int16)

    def _phonemes(self, text: str, language: str) -> list[str]:
        if language == ENGLISH.code:
            return list(UNSAID.sub("", "".join(chain(*self._voice.phonemize(text)))))
        sounds = "".join(chain(*EspeakPhonemizer().phonemize(language, text)))
        for foreign, english in NEAREST_ENGLISH.items():
            sounds = re.sub(normalize("NFD", foreign), english, sounds)
        return list(sounds)


if __name__ == "__main__":
    give_way()
    voice, request = NameVoice(), json.load(sys.stdin)
    for path, text in request["phrases"].items():
        partial = Path(path).with_suffix(f".{os.getpid()}.partial")
        partial.write_bytes(wav_of(voice.say(text, request["language"])))
        partial.replace(path)
