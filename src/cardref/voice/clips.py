"""The sound of each phrase: from this computer's speech engine, or else bundled."""

import hashlib
import json
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import miniaudio
import numpy as np

from cardref.voice.speaker import SAMPLE_RATE, Samples

BUNDLED = Path(__file__).with_name("bundled")
CACHE_VERSION = 1
SYNTHESIS = [sys.executable, "-m", "cardref.voice.synthesis"]
SYNTHESIS_SECONDS = 120
SILENCE = 300
PAUSE = np.zeros(SAMPLE_RATE // 20, np.int16)


def clip_name(phrase: str) -> str:
    """A player's name is text, and never becomes part of a path."""
    return hashlib.sha256(phrase.encode(errors="replace")).hexdigest()[:16]


def bundled_clips(phrases: Iterable[str]) -> dict[str, Samples]:
    return _load({phrase: BUNDLED / f"{clip_name(phrase)}.mp3" for phrase in phrases})


def synthesised_clips(phrases: Iterable[str], cache: Path) -> dict[str, Samples]:
    """Renders what the cache lacks, which takes seconds. Leaves out what cannot be rendered."""
    folder = cache / f"voice-{CACHE_VERSION}"
    paths = {phrase: folder / f"{clip_name(phrase)}.wav" for phrase in phrases}
    clips = _load(paths)
    wanted = {str(path): phrase for phrase, path in paths.items() if phrase not in clips}
    if not wanted:
        return clips
    with suppress(OSError, subprocess.TimeoutExpired):
        folder.mkdir(parents=True, exist_ok=True)
        request = json.dumps(wanted).encode()
        subprocess.run(
            SYNTHESIS, input=request, capture_output=True, timeout=SYNTHESIS_SECONDS, check=False
        )
    return _load(paths)


def _load(paths: dict[str, Path]) -> dict[str, Samples]:
    clips = {}
    for phrase, path in paths.items():
        with suppress(OSError, miniaudio.DecodeError):
            sound = miniaudio.decode(path.read_bytes(), nchannels=1, sample_rate=SAMPLE_RATE)
            samples = np.array(sound.samples, np.int16)
            audible = np.flatnonzero(np.abs(samples) > SILENCE)
            if len(audible):  # leading silence would delay the call
                clips[phrase] = np.concatenate([samples[audible[0] : audible[-1] + 1], PAUSE])
    return clips
