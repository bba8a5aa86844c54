"""`voice`: sets how the referee sounds, and lets it be heard."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from math import isnan
from typing import Any

from cardref.messages.console import show
from cardref.messages.errors import InputError, blamed_on
from cardref.output.announcer import Announcer
from cardref.referee.cards import Card, Rank
from cardref.referee.events import Foul, Rule, Spit
from cardref.referee.names import composed
from cardref.referee.spelling import unknown
from cardref.referee.table import Seat
from cardref.storage.settings import load_settings, save_settings, settings_file
from cardref.voice.clips import system_voices
from cardref.voice.script import Script

BUNDLED = "bundled"


def list_voices(*, as_json: bool) -> None:
    show(*(json.dumps({"name": name}) if as_json else name for name in (BUNDLED, *system_voices())))


def voice(changes: dict[str, Any], sayings: Sequence[str], *, as_json: bool, mute: bool) -> None:
    """`changes` are to the fields of `Manner`, and None where there is none."""
    settings = load_settings()
    given = {name: value for name, value in changes.items() if value is not None}
    if isnan(given.get("speed", 1)):
        raise InputError("--speed", "is not a number")
    if "voice" in given:
        given["voice"] = _voice_named(given["voice"])
    spoken = dict(map(_pronunciation, sayings))
    kept = {n: sound for n, sound in {**settings.manner.pronunciations, **spoken}.items() if sound}
    manner = replace(settings.manner, pronunciations=kept, **given)
    if manner != settings.manner:
        with blamed_on(settings_file(), "written"):
            save_settings(replace(settings, manner=manner))
    if as_json:
        show(json.dumps(asdict(manner)))
        return
    show(
        f"Voice: {manner.voice or BUNDLED}, at speed {manner.speed:g} and volume {manner.volume}.",
        f'"Spit!" comes {"after a" if manner.countdown else "with no"} countdown.',
        *(f"{name} is said as {sound}." for name, sound in manner.pronunciations.items()),
    )
    if not mute:
        _say_a_sample(list(spoken) or settings.players)


def _voice_named(words: str) -> str | None:
    if words.casefold() == BUNDLED:
        return None
    voices = system_voices()
    matching = [name for name in voices if words.casefold() in name.casefold()]
    if not matching:
        raise InputError("--voice", unknown("voice", words, [BUNDLED, *voices[:8]]))
    return min(matching, key=len)


def _pronunciation(saying: str) -> tuple[str, str]:
    name, equals, sound = (part.strip() for part in saying.partition("="))
    if not (name and equals):
        raise InputError(f"--say {saying}", "give a name and its sound, as in Siobhan=shivawn")
    return composed(name), sound


def _say_a_sample(names: Sequence[str]) -> None:
    foul = Foul(0, Rule.WRONG_RANK, Seat.BOTTOM, Card(Rank.NINE), Card(Rank.JACK))
    with Announcer(names=names) as announcer:
        if not announcer.voice:
            return
        announcer.voice.rendering.join()
        for name in names or [""]:
            announcer.voice.say([foul], Script({Seat.BOTTOM: name}))
            announcer.finish_speaking()
        announcer.voice.say([Spit(0)], Script())
