"""Renders the bundled voice: `python -m training.voice`.

It uses Piper's `en_GB-cori-high`, and needs ffmpeg. No two renderings are the same, and short
phrases are easily garbled, so a speech recogniser picks the clearest of a few takes. It fetches
both models once. A phrase that has its clip already is left as it is.
"""

import re
import subprocess
from dataclasses import replace
from itertools import cycle, islice

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig
from transformers import AutoModelForCTC, AutoProcessor

from cardref.voice.clips import BUNDLED, bare, bundled_file
from cardref.voice.script import fixed_phrases, spoken
from cardref.voice.sound import SAMPLE_RATE, Samples, trimmed
from training.hearing import HEARING_RATE, as_heard

REPOSITORY, MODEL = "rhasspy/piper-voices", "en/en_GB/cori/high/en_GB-cori-high.onnx"
RECOGNISER = "facebook/wav2vec2-base-960h"
"""It is not the one that `benchmarks.calls_heard` measures with."""
STEADY = SynthesisConfig(length_scale=0.92, noise_scale=0.4, noise_w_scale=0.4)
"""A little quicker than the voice reads."""
SHARP = replace(STEADY, length_scale=0.7)
"""For the first word of a foul, which must be out before the next card is."""
MOST_TAKES, CLEAR = 10, 0.5


class Studio:
    def __init__(self) -> None:
        files = (hf_hub_download(REPOSITORY, name) for name in (MODEL, f"{MODEL}.json"))
        self._voice = PiperVoice.load(next(files), next(files))
        self._processor = AutoProcessor.from_pretrained(RECOGNISER)
        self._recogniser = AutoModelForCTC.from_pretrained(RECOGNISER)

    def clearest_take(self, phrase: str) -> Samples:
        if bare(phrase).isdecimal():  # the recogniser knows no digits
            return self._take(phrase)
        takes = []
        # Some words are garbled whenever a full stop follows them, and others when none does.
        for stop in islice(cycle((".", "")), MOST_TAKES):
            take = self._take(phrase, stop)
            if (unlikeness := self._unlikeness(take, phrase)) < CLEAR:
                return take
            takes.append((unlikeness, take))
        return min(takes, key=lambda pair: pair[0])[1]

    def _take(self, phrase: str, stop: str = ".") -> Samples:
        text = phrase if phrase.endswith(("!", "?")) else bare(phrase) + stop
        sentences = self._voice.synthesize(
            text, SHARP if phrase == spoken("voice.foul", accusation=())[0] else STEADY
        )
        return trimmed(np.concatenate([sentence.audio_int16_array for sentence in sentences]))

    @torch.no_grad()
    def _unlikeness(self, take: Samples, phrase: str) -> float:
        """The recogniser's negative log-likelihood of the phrase's words."""
        # It ends every word with a bar, the last too.
        words = "".join(f"{word}|" for word in re.findall(r"[A-Z']+", phrase.upper()))
        sound = self._processor(as_heard(take), sampling_rate=HEARING_RATE, return_tensors="pt")
        letters = self._processor.tokenizer(words, return_tensors="pt").input_ids
        return float(self._recogniser(sound.input_values, labels=letters).loss)


def main() -> None:
    studio = Studio()
    wanted = {bundled_file(phrase): phrase for phrase in fixed_phrases()}
    for old in set(BUNDLED.iterdir()) - wanted.keys():
        old.unlink()
    raw = f"-f s16le -ar {SAMPLE_RATE} -i - -b:a 32k -bitexact -fflags +bitexact".split()
    for path, phrase in wanted.items():
        if not path.exists():
            sound = studio.clearest_take(phrase).tobytes()
            subprocess.run(["ffmpeg", "-v", "error", *raw, path], input=sound, check=True)


if __name__ == "__main__":
    main()
