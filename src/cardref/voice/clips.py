"""The sound of each phrase: bundled, from the names' voice, or from the computer's own."""

import hashlib
import io
import json
import subprocess
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

import av
import numpy as np

from cardref.catalogue import ENGLISH
from cardref.system import helper_command, this_system
from cardref.voice.phrases import bare, unaccented
from cardref.voice.sound import SAMPLE_RATE, Samples, trimmed

BUNDLED = Path(__file__).with_name("bundled")
CACHE_VERSION = 4
SYNTHESIS = helper_command("cardref.voice.synthesis")
NAME_VOICE = helper_command("cardref.voice.name_voice")
SYNTHESIS_SECONDS = 600


def clip_name(phrase: str) -> str:
    """A player's name is text, and never becomes part of a path."""
    return hashlib.sha256(bare(phrase).encode(errors="replace")).hexdigest()[:16]


def bundled_file(phrase: str, language: str) -> Path:
    return BUNDLED / language / f"{clip_name(phrase)}.mp3"


def bundled_files(phrases: Iterable[str], language: str) -> dict[str, Path]:
    """By the bare phrase, for those that have one."""
    found = set((BUNDLED / language).glob("*.mp3"))
    return {bare(e): path for e in phrases if (path := bundled_file(e, language)) in found}


def bundled_name(name: str, language: str) -> Path:
    return BUNDLED / "names" / language / f"{clip_name(unaccented(name))}.mp3"


def name_files(
    names: Collection[str], cache: Path, voice: str | None, language: str
) -> dict[str, Path]:
    """Like `synthesised_files`, from the best voice that can say each.

    Outside English, the names' own voice has an accent, so the common names have clips.
    """

    def by_a_clip(wanted: Iterable[str]) -> dict[str, Path]:
        return {name: path for name in wanted if (path := bundled_name(name, language)).exists()}

    def by_its_own(wanted: Iterable[str]) -> dict[str, Path]:
        return _rendered(
            NAME_VOICE, wanted, cache / f"names-{CACHE_VERSION}", {"language": language}
        )

    by_the_system = partial(synthesised_files, cache=cache, voice=voice, language=language)
    if not (BUNDLED / language).is_dir():
        return by_the_system(names)
    voices: list[Callable[[Iterable[str]], dict[str, Path]]]
    if voice:
        voices = [by_the_system, by_a_clip, by_its_own]
    elif language != ENGLISH.code and this_system().has_natural_voices:
        voices = [by_a_clip, by_the_system, by_its_own]
    else:
        voices = [by_a_clip, by_its_own, by_the_system]
    found: dict[str, Path] = {}
    for say in voices:
        found |= say([name for name in names if name not in found])
    return found


def synthesised_files(
    phrases: Iterable[str], cache: Path, voice: str | None, language: str
) -> dict[str, Path]:
    """Renders what the cache lacks, which takes seconds. Leaves out what cannot be rendered."""
    request = {"language": language, "voice": voice}
    return _rendered(SYNTHESIS, phrases, cache / f"voice-{CACHE_VERSION}", request)


def system_voices() -> list[str]:
    """The names of this computer's voices. There are none without a speech engine."""
    return _ask(SYNTHESIS, {}).splitlines()


def load(path: Path) -> Samples | None:
    """None if it is missing, damaged or silent. A Mac writes AIFF-C, whatever the suffix."""
    resampler = av.AudioResampler("s16", "mono", SAMPLE_RATE)
    try:
        with av.open(io.BytesIO(path.read_bytes()), "r", metadata_errors="ignore") as file:
            heard = [*file.decode(audio=0), None]
            parts = [part.to_ndarray()[0] for each in heard for part in resampler.resample(each)]
        samples = trimmed(np.concatenate(parts, dtype=np.int16))
    except (OSError, av.FFmpegError, IndexError, ValueError):
        return None
    return samples if len(samples) else None


def _rendered(
    engine: list[str], phrases: Iterable[str], cache: Path, request: Mapping[str, object]
) -> dict[str, Path]:
    folder = cache / clip_name(json.dumps(request))
    paths = {phrase: folder / f"{clip_name(phrase)}.wav" for phrase in phrases}
    if wanted := {str(path): phrase for phrase, path in paths.items() if load(path) is None}:
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            _ask(engine, {**request, "phrases": wanted})
    return {phrase: path for phrase, path in paths.items() if load(path) is not None}


def _ask(engine: list[str], request: Mapping[str, object]) -> str:
    asked = json.dumps(request).encode()
    try:
        done = subprocess.run(
            engine, input=asked, capture_output=True, timeout=SYNTHESIS_SECONDS, check=False
        )
    except subprocess.TimeoutExpired:
        return ""
    return done.stdout.decode(errors="replace")
