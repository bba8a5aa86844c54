"""Renders a clip of each name in names.toml: `python -m training.names`, after `training.voice`.

Pico says the Spanish, German and French ones. For English, a speech recogniser hears several takes
within calls, since that is where a short name is lost: "Ken" becomes "can". It is fetched once.
"""

import tomllib
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from transformers import WhisperForConditionalGeneration, WhisperProcessor

from cardref.catalogue import ENGLISH
from cardref.storage.settings import VoiceSettings
from cardref.voice.clips import bundled_name
from cardref.voice.diction import Diction
from cardref.voice.name_voice import CLEAR, NameVoice
from cardref.voice.sound import Samples, trimmed
from training.hearing import HEARING_RATE, as_heard
from training.voice import PICO_VOICES, render, said_by_pico

NAMES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
RECOGNISER = "openai/whisper-tiny"
"""It is not the one that `benchmarks.calls_heard` measures with."""
VARIED = replace(CLEAR, noise_scale=0.667, noise_w_scale=0.8)
MOST_TAKES, LIKELY = 16, 0.5
ACCUSATIONS = ("you have a card to play.",), ("four", "on a queen.")


class NameStudio:
    def __init__(self) -> None:
        self._voice, self._diction = NameVoice(), Diction(VoiceSettings())
        self._processor = WhisperProcessor.from_pretrained(
            RECOGNISER, language=ENGLISH.code, task="transcribe"
        )
        self._recogniser = WhisperForConditionalGeneration.from_pretrained(RECOGNISER)

    def clearest_take(self, name: str) -> Samples:
        takes = []
        for manner in [CLEAR, *[VARIED] * (MOST_TAKES - 1)]:
            take = trimmed(self._voice.say(name, ENGLISH.code, manner=manner))
            takes.append((self._likelihood(take, name), take))
            if takes[-1][0] > LIKELY:
                break
        return max(takes, key=lambda pair: pair[0])[1]

    @torch.no_grad()
    def _likelihood(self, take: Samples, name: str) -> float:
        """That the recogniser writes the name, in the call where it is least likely to."""
        self._diction.take_name(name, take)
        calls = [self._diction.sound(("Foul,", f"{name}:", *rest)) for rest in ACCUSATIONS]
        heard = self._processor(
            list(map(as_heard, calls)), sampling_rate=HEARING_RATE, return_tensors="pt"
        )
        encode = self._processor.tokenizer.encode
        before, wanted = encode(" Foul,")[:-1], encode(f" {name}", add_special_tokens=False)
        written = torch.tensor([before + wanted[:-1]] * len(calls))
        logits = self._recogniser(heard.input_features, decoder_input_ids=written).logits
        chances = logits[:, -len(wanted) :].softmax(-1)[:, np.arange(len(wanted)), wanted]
        return float(chances.prod(-1).min())


def main() -> None:
    voices: dict[str, Callable[[str], Samples]] = {
        **{code: partial(_called_by_pico, code) for code in PICO_VOICES},
        ENGLISH.code: NameStudio().clearest_take,
    }
    for code, say in voices.items():
        render({bundled_name(name, code): name for name in NAMES[code].split()}, say)


def _called_by_pico(code: str, name: str) -> Samples:
    return said_by_pico(code, f"{name}!")


if __name__ == "__main__":
    main()
