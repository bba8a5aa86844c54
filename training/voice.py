"""Renders the bundled voices: `python -m training.voice`. It needs ffmpeg and `pico2wave`.

English is Piper's `en_GB-cori-high`. No two of its renderings are the same, and short phrases are
easily garbled, so a speech recogniser picks the clearest of a few takes. It fetches both models
once. The other languages are SVOX Pico's, and so are their names in names.toml. A phrase that has
its clip already is left as it is.
"""

import re
import subprocess
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig
from transformers import AutoModelForCTC, AutoProcessor

from cardref.catalogue import ENGLISH, use_language
from cardref.storage.translations import load_language
from cardref.voice.clips import bundled_file, bundled_name, load
from cardref.voice.name_voice import NameVoice
from cardref.voice.phrases import bare, fixed_phrases, spoken
from cardref.voice.sound import SAMPLE_RATE, Samples, trimmed
from training.hearing import HEARING_RATE, as_heard
from training.name_voice import REPOSITORY, SOURCE

RECOGNISER = "facebook/wav2vec2-base-960h"
"""It is not the one that `benchmarks.calls_heard` measures with."""
STEADY = SynthesisConfig(length_scale=0.92, noise_scale=0.4, noise_w_scale=0.4)
"""A little quicker than the voice reads."""
SHARP = replace(STEADY, length_scale=0.85, noise_w_scale=0)
"""For the first word of a foul, which must be out before the next card is."""
LEAD_IN = "And the referee said,"
MOST_TAKES, CLEAR = 9, 0.5
PICO_VOICES = {"de": "de-DE", "es": "es-ES", "fr": "fr-FR"}
NAMES = tomllib.loads(Path(__file__).with_name("names.toml").read_text("utf-8"))
RESPELT = {
    "de": {
        "Foul": "Faul", "Fouls": "Fauls", "Match": "Mätsch", "Spit": "Sbitt", "Speed": "Sbied",
        "Spite and Malice": "Sbeit änd Mälliss", "Y": "Üpsilonn",
    },
    "es": {"Spit": "Espit", "Speed": "Espid"},
    "fr": {
        "Spit": "Spitte", "Speed": "Spide", "Spite and Malice": "Spaïte ande Malisse",
        "Y": "i grec",
    },
}  # fmt: skip
"""English words that Pico would read by its own language's rules."""


class Studio:
    def __init__(self) -> None:
        files = (hf_hub_download(REPOSITORY, name) for name in (SOURCE, f"{SOURCE}.json"))
        self._voice = PiperVoice.load(next(files), next(files))
        self._of_names = NameVoice()
        self._processor = AutoProcessor.from_pretrained(RECOGNISER)
        self._recogniser = AutoModelForCTC.from_pretrained(RECOGNISER)

    def clearest_take(self, phrase: str) -> Samples:
        if bare(phrase).isdecimal():  # the recogniser knows no digits
            return self._take(phrase)
        takes = []
        for make in islice(cycle(self._ways_to_say(phrase)), MOST_TAKES):
            take = make()
            takes.append((self._unlikeness(take, phrase), take))
            if takes[-1][0] < CLEAR and " " in phrase:  # a lone word gets every try
                break
        return min(takes, key=lambda pair: pair[0])[1]

    def _ways_to_say(self, phrase: str) -> list[Callable[[], Samples]]:
        """Some words are garbled if a full stop follows, some if none does, and some if alone."""
        if bare(phrase) == bare(spoken("voice.foul", accusation=())[0]):
            return [partial(self._cut_out, phrase, SHARP)]
        ways = [partial(self._take, phrase, stop) for stop in (".", "")]
        return [*ways, *[partial(self._cut_out, phrase, STEADY)] * (" " not in phrase)]

    def _cut_out(self, word: str, manner: SynthesisConfig) -> Samples:
        return trimmed(self._of_names.say(bare(word), ENGLISH.code, LEAD_IN, manner))

    def _take(self, phrase: str, stop: str = ".") -> Samples:
        text = phrase if phrase.endswith(("!", "?")) else bare(phrase) + stop
        sentences = self._voice.synthesize(text, STEADY)
        return trimmed(np.concatenate([sentence.audio_int16_array for sentence in sentences]))

    @torch.no_grad()
    def _unlikeness(self, take: Samples, phrase: str) -> float:
        """The recogniser's negative log-likelihood of the phrase's words."""
        # It ends every word with a bar, the last too.
        words = "".join(f"{word}|" for word in re.findall(r"[A-Z']+", phrase.upper()))
        sound = self._processor(as_heard(take), sampling_rate=HEARING_RATE, return_tensors="pt")
        letters = self._processor.tokenizer(words, return_tensors="pt").input_ids
        return float(self._recogniser(sound.input_values, labels=letters).loss)


def said_by_pico(code: str, phrase: str) -> Samples:
    respelt = RESPELT[code]
    english = "|".join(sorted(respelt, key=len, reverse=True))
    text = re.sub(rf"\b({english})\b", lambda word: respelt[word[0]], " ".join(phrase.split()))
    with TemporaryDirectory() as folder:
        path = Path(folder) / "phrase.wav"
        subprocess.run(["pico2wave", "-l", PICO_VOICES[code], "-w", path, text], check=True)
        samples = load(path)
    assert samples is not None, phrase
    return samples


def render(wanted: Mapping[Path, str], say: Callable[[str], Samples]) -> None:
    """Leaves these clips in their folder, and no others."""
    (folder,) = {path.parent for path in wanted}
    folder.mkdir(parents=True, exist_ok=True)
    for old in set(folder.iterdir()) - wanted.keys():
        old.unlink()
    raw = f"-f s16le -ar {SAMPLE_RATE} -i - -b:a 32k -bitexact -fflags +bitexact".split()
    for path, phrase in wanted.items():
        if not path.exists():
            sound = say(phrase).tobytes()
            subprocess.run(["ffmpeg", "-v", "error", *raw, path], input=sound, check=True)


def main() -> None:
    for code in (*PICO_VOICES, ENGLISH.code):
        use_language(load_language(code))
        say = partial(said_by_pico, code) if code in PICO_VOICES else Studio().clearest_take
        render({bundled_file(phrase, code): phrase for phrase in fixed_phrases()}, say)
        if names := NAMES.get(code):
            render({bundled_name(name, code): f"{name}!" for name in names.split()}, say)


if __name__ == "__main__":
    main()
