"""Says names in the voice of the English clips, by a model that training/name_voice.py makes.

Its standard input is `{"language": code, "phrases": {path: name}}`. It runs as a process of its
own, so that a game is neither held up by it nor left with its memory.
"""

import gzip
import json
import os
import re
import sys
import tomllib
from functools import cache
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
from cardref.voice.phrases import unaccented
from cardref.voice.sound import FULL_SCALE, Samples, wav_of

MODEL = Path(str(files("cardref.models") / "names.onnx.gz"))
CONFIG = MODEL.with_name("names.json")
CLEAR = SynthesisConfig(length_scale=1, noise_scale=0, noise_w_scale=0)
"""Without chance, so that a name sounds the same on every computer."""
_HOW_TO_SAY = tomllib.loads((files("cardref") / "data/pronunciations.toml").read_text("utf-8"))
LEAD_IN, PRONUNCIATIONS = _HOW_TO_SAY["lead_in"], _HOW_TO_SAY["names"]
IDS_A_PHONEME = 2
"""Each is followed by a blank, and so is the mark that begins them."""
PAUSE_SAMPLES = 1100
"""Longer than the silence within a consonant."""
GLIDE = "ʲ"
"""eSpeak puts it between two vowels, and the model says it as a "z" or a "d"."""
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
        if not (phonemes := phonemes_of_name(name, language)):
            return np.zeros(0, np.int16)
        before = _read(lead_in, ENGLISH.code).rstrip()  # a second space is filled with a breath
        ids = self._voice.phonemes_to_ids(list(f"{before} {phonemes}!"))
        wave, lengths = self._voice.phoneme_ids_to_audio(ids, manner, include_alignments=True)
        starts = (np.cumsum(lengths) - lengths)[IDS_A_PHONEME::IDS_A_PHONEME]
        mark, first = starts[len(before) - 1], starts[len(before) + 1]
        loudness = np.convolve(wave**2, np.ones(PAUSE_SAMPLES), "same")
        said = wave[mark + loudness[mark : first + 1].argmin() :]
        return np.asarray(said / np.abs(said).max() * FULL_SCALE, np.int16)


def phonemes_of_name(name: str, language: str) -> str:
    """In English sounds, whatever the language."""
    if language == ENGLISH.code:
        words = name.replace("-", " ").split()
        said = (PRONUNCIATIONS.get(unaccented(word)) or _read(word, language) for word in words)
        return " ".join(said).strip()
    sounds = _read(name, language)
    for foreign, english in NEAREST_ENGLISH.items():
        sounds = re.sub(normalize("NFD", foreign), english, sounds)
    return sounds


def _read(text: str, language: str) -> str:
    return "".join(chain(*_espeak().phonemize(language, text))).replace(GLIDE, "")


@cache
def _espeak() -> EspeakPhonemizer:
    """Started a second time, it gives the wrong phonemes for a language that it has read."""
    return EspeakPhonemizer()


if __name__ == "__main__":
    give_way()
    voice, request = NameVoice(), json.load(sys.stdin)
    for path, text in request["phrases"].items():
        partial = Path(path).with_suffix(f".{os.getpid()}.partial")
        partial.write_bytes(wav_of(voice.say(text, request["language"])))
        partial.replace(path)
