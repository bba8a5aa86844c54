"""Renders phrases to sound files with pyttsx3, or lists its voices.

Its standard input is `{"language": code, "voice": name, "phrases": {path: phrase}}`, or `{}` for
the list. It renders nothing in a language that no voice speaks.
It runs as a process of its own, because pyttsx3 blocks, and on macOS hangs outside the main thread.
"""

import json
import os
import re
import sys
import time
from pathlib import Path
from typing import Any

import pyttsx3

from cardref.catalogue import ENGLISH
from cardref.system import give_way, this_system

WORDS_PER_MINUTE = 175
PATIENCE_SECONDS = 3
PLAIN_VOICES = frozenset({"Samantha", "Daniel", "Mónica", "Paulina", "Anna", "Thomas", "Amélie"})
"""A Mac lists its joke voices first."""


def render(phrase: str, path: Path, voice: str | None, language: str) -> None:
    # One engine for each phrase: a queue keeps only its last file, and on Windows runs only once.
    engine = pyttsx3.Engine()
    if chosen := _voice_for(engine, voice, language):
        engine.setProperty("voice", chosen)
    engine.setProperty("rate", WORDS_PER_MINUTE)
    finished = []
    engine.connect("finished-utterance", lambda **_: finished.append(True))
    partial = path.with_suffix(f".{os.getpid()}.partial.wav")
    engine.save_to_file(phrase, str(partial))
    engine.runAndWait()
    deadline = time.monotonic() + PATIENCE_SECONDS
    while this_system().speech_is_written_late and not finished and time.monotonic() < deadline:
        time.sleep(0.01)
    partial.replace(path)


def _voice_for(engine: pyttsx3.Engine, name: str | None, language: str) -> str | None:
    """The id of the voice of that name, or else of a plain one. None is for the default.

    Any voice may be asked to read English, but another language needs one of its own.
    """
    voices, is_english = _voices_of(engine), language == ENGLISH.code
    native = [each for each in voices if language in map(_code_of, each.languages)]
    if named := next((e for e in (voices if is_english else native) if e.name == name), None):
        return str(named.id)
    if not (native or is_english):
        raise LookupError(language)
    default = engine.getProperty("voice")
    if (is_english and not (default and native)) or any(each.id == default for each in native):
        return None
    plainest = min(native, key=lambda e: (e.name not in PLAIN_VOICES, language not in e.languages))
    return str(plainest.id)


def _voices_of(engine: pyttsx3.Engine) -> list[Any]:
    """None, if one has several languages, which pyttsx3 cannot read. The default still speaks."""
    try:
        return list(engine.getProperty("voices"))
    except ValueError:
        return []


def _code_of(language: object) -> str:
    return re.split("[-_]", str(language))[0]


if __name__ == "__main__":
    give_way()
    if request := json.load(sys.stdin):
        for name, text in request["phrases"].items():
            render(text, Path(name), request["voice"], request["language"])
    else:
        voices = _voices_of(pyttsx3.Engine())
        sys.stdout.buffer.write("".join(f"{each.name}\n" for each in voices).encode())
