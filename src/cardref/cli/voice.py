"""`voice`: sets how the referee sounds, and lets it be heard."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from math import isnan
from typing import Any

import click

from cardref.catalogue import tr
from cardref.cli import options
from cardref.console import show
from cardref.errors import InputError, writing
from cardref.referee import Card, Rank, Seat
from cardref.referee.events import Foul, Rule, Spit
from cardref.referee.text import composed, unknown
from cardref.storage.settings import FASTEST, SLOWEST, load_settings, save_settings, settings_file
from cardref.voice.announcer import Announcer
from cardref.voice.clips import system_voices
from cardref.voice.script import Script

BUNDLED = "bundled"


@options.command("voice")
@click.option("--voice", metavar="NAME")
@options.flag("--list", "listing")
@click.option("--speed", type=click.FloatRange(SLOWEST, FASTEST))
@click.option("--volume", type=click.IntRange(0, 100))
@click.option("--countdown/--no-countdown", default=None)
@click.option("--say", multiple=True, metavar="NAME=SOUND")
@options.flag("--mute")
@options.json_option
def voice_command(
    *, listing: bool, say: list[str], mute: bool, as_json: bool, **given: Any
) -> None:
    if listing:
        names = BUNDLED, *system_voices()
        show(*(json.dumps({"name": name}) if as_json else name for name in names))
        return
    settings, sounds = load_settings(), dict(map(_pronunciation, say))
    changes = {name: value for name, value in given.items() if value is not None}
    if isnan(changes.get("speed", 1)):
        raise InputError("--speed", tr("option.no_number"))
    if "voice" in changes:
        changes["voice"] = _voice_named(changes["voice"])
    kept = {name: each for name, each in (settings.voice.pronunciations | sounds).items() if each}
    voice = replace(settings.voice, pronunciations=kept, **changes)
    if voice != settings.voice:
        with writing(settings_file()):
            save_settings(replace(settings, voice=voice))
    if as_json:
        show(json.dumps(asdict(voice)))
        return
    show(tr("terminal.voice", voice=voice.voice or BUNDLED, speed=voice.speed, volume=voice.volume))
    show(tr("terminal.countdown" if voice.countdown else "terminal.no_countdown"))
    show(*(tr("terminal.said_as", name=name, sound=sound) for name, sound in kept.items()))
    if not mute:
        _say_a_sample(list(sounds) or settings.players)


def _voice_named(words: str) -> str | None:
    if words.casefold() == BUNDLED:
        return None
    voices = system_voices()
    if not (matching := [name for name in voices if words.casefold() in name.casefold()]):
        raise InputError("--voice", unknown("voice", words, [BUNDLED, *voices[:8]]))
    return min(matching, key=len)


def _pronunciation(saying: str) -> tuple[str, str]:
    name, equals, sound = (part.strip() for part in saying.partition("="))
    if not (name and equals):
        raise InputError(f"--say {saying}", tr("option.say"))
    return composed(name), sound


def _say_a_sample(names: Sequence[str]) -> None:
    foul = Foul(0, Rule.WRONG_RANK, Seat.BOTTOM, Card(Rank.NINE), Card(Rank.JACK))
    with Announcer(names=names) as announcer:
        if announcer.voice:
            announcer.voice.rendering.join()
            for name in names or [""]:
                announcer.voice.say([foul], Script({Seat.BOTTOM: name}))
                announcer.finish_speaking()
            announcer.say_at_once(Spit(0))
