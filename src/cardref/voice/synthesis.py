"""Renders phrases to sound files with pyttsx3, or lists its voices.

Its standard input is `{"voice": name, "phrases": {path: phrase}}`, or `{}` for the list.
It runs as a process of its own, because pyttsx3 blocks, and on macOS hangs outside the main thread.
"""

import json
import re
import sys
import time
from pathlib import Path
from typing import Any

import pyttsx3

from cardref.system import give_way, this_system

WORDS_PER_MINUTE = 175
PATIENCE_SECONDS = 3
PLAIN_VOICES = frozenset({"Samantha", "Daniel"})
"""A Mac lists its joke voices first."""


def render(phrase: str, path: Path, voice: str | None) -> None:
    # One engine for each phrase: a queue keeps only its last file, and on Windows runs only once.
    engine = pyttsx3.Engine()
    if chosen := _voice_for(engine, voice):
        engine.setProperty("voice", chosen)
    engine.setProperty("rate", WORDS_PER_MINUTE)
    finished = []
    engine.connect("finished-utterance", lambda **_: finished.append(True))
    partial = path.with_suffix(".partial.wav")
    engine.save_to_file(phrase, str(partial))
    engine.runAndWait()
    deadline = time.monotonic() + PATIENCE_SECONDS
    while this_system().speech_is_written_late and not finished and time.monotonic() < deadline:
        time.sleep(0.01)
    partial.replace(path)


def _voice_for(engine: pyttsx3.Engine, name: str | None) -> str | None:
    """The id of the voice of that name; or else of a plain English one, if the default is not."""
    voices = _voices_of(engine)
    if named := next((each.id for each in voices if each.name == name), None):
        return str(named)
    english = [each for each in voices if any(map(_is_english, each.languages))]
    default = engine.getProperty("voice")
    if not default or not english or any(each.id == default for each in english):
        return None
    return str(next((each for each in english if each.name in PLAIN_VOICES), english[0]).id)


def _voices_of(engine: pyttsx3.Engine) -> list[Any]:
    """None, if one has several languages, which pyttsx3 cannot read. The default still speaks."""
    try:
        return list(engine.getProperty("voices"))
    except ValueError:
        return []


def _is_english(language: object) -> bool:
    return re.match(r"en\b", str(language).replace("_", "-")) is not None


if __name__ == "__main__":
    give_way()
    if request := json.load(sys.stdin):
        for name, text in request["phrases"].items():
            render(text, Path(name), request["voice"])
    else:
        voices = _voices_of(pyttsx3.Engine())
        sys.stdout.buffer.write("".join(f"{each.name}\n" for each in voices).encode())
