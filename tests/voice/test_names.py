"""Names: said by their own voice, or as a player has recorded them."""

import json
import tomllib
from pathlib import Path

import numpy as np
import pytest

from cardref.console import warnings
from cardref.errors import InputError, RefusalError
from cardref.storage import recorded_names
from cardref.storage.settings import VoiceSettings
from cardref.voice.clips import bundled_name, name_files
from cardref.voice.diction import Diction
from cardref.voice.name_voice import CONFIG, PRONUNCIATIONS, NameVoice, phonemes_of_name
from cardref.voice.recording import name_in
from cardref.voice.sound import FULL_SCALE, SAMPLE_RATE, SPEECH_LEVEL, trimmed

LISTED = Path(__file__).parents[2] / "training/names.toml"


def microphone(gain=1.0, noise=0.0, words=("queen",), seconds=3):
    """A click, and a little later some words, in a room."""
    rng = np.random.default_rng(0)
    heard, said = rng.normal(0, noise, seconds * SAMPLE_RATE), Diction(VoiceSettings()).sound(words)
    heard[2000:2200] += rng.normal(0, 9000 * gain, 200)
    heard[SAMPLE_RATE * 3 // 4 :][: len(said)] += gain * said
    return heard.astype(np.int16), len(trimmed(said)) / SAMPLE_RATE


@pytest.mark.parametrize(("gain", "noise"), [(1, 0), (0.03, 0), (1, 250), (0.1, 20)])
def test_a_recording_is_trimmed_to_the_name_and_levelled(gain, noise):
    heard, seconds = microphone(gain, noise)
    name = name_in(heard)
    assert len(name) / SAMPLE_RATE == pytest.approx(seconds, abs=0.2)
    loudness = np.sqrt(np.mean(np.square(name / FULL_SCALE)))
    assert loudness == pytest.approx(SPEECH_LEVEL, rel=0.1)


@pytest.mark.parametrize(
    ("heard", "cause"),
    [
        (lambda: np.zeros(0, np.int16), "no name"),
        (lambda: microphone(0, 0)[0], "no name"),
        (lambda: microphone(0, 300)[0], "no name"),
        (lambda: microphone(words=("queen",) * 6, seconds=4)[0], "longer than 2 seconds"),
    ],
)
def test_a_recording_with_no_name_or_a_whole_sentence_is_refused(heard, cause):
    with pytest.raises(RefusalError, match=cause):
        name_in(heard())


def test_a_recording_takes_the_place_of_the_voice_until_it_is_deleted(tmp_path):
    def length_of_the_name():
        diction = Diction(VoiceSettings())
        assert diction.learn_names(["Zoë"], tmp_path)
        return len(trimmed(diction.sound(("Zoë:",))))

    spoken, tone = length_of_the_name(), np.full(2 * SAMPLE_RATE, 4000, np.int16)
    recorded_names.save_recording("ZOE\u0308", tone)
    assert length_of_the_name() == len(tone)
    recorded_names.delete_recording("zoë")
    assert (length_of_the_name(), recorded_names.recorded_names()) == (spoken, [])


def test_a_damaged_or_newer_recording_is_named_and_the_voice_steps_in(home, tmp_path, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(recorded_names, "VERSION", 2)
        recorded_names.save_recording("../Al", np.ones(9, np.int16))
    with pytest.raises(InputError, match="format version 2"):
        recorded_names.recorded_name("../Al")
    (stored,) = (home / "names").iterdir()
    stored.write_bytes(b"PK\3\4")
    assert Diction(VoiceSettings()).learn_names(["../Al"], tmp_path)
    assert "is damaged" in warnings[0]


def test_the_names_voice_says_the_name_without_the_sentence_that_it_is_cut_from():
    voice = NameVoice()
    seconds = {
        name: len(trimmed(voice.say(name, code))) / SAMPLE_RATE
        for name, code in [("Al", "en"), ("Jörg", "de"), ("Anaïs", "fr"), ("María José", "es")]
    }
    assert all(0.25 < each < 1.3 for each in seconds.values())
    assert seconds["María José"] > 1.5 * seconds["Al"]


@pytest.mark.parametrize(
    ("name", "sounds"),
    [("Liam", "lˈiːəm"), ("SIÂN", "ʃˈɑːn"), ("Aunt Leah", "ˈant lˈiːə"), ("Ava-May", "ˈeɪvə mˈeɪ")],
)
def test_a_name_that_the_rules_of_spelling_misread_is_said_as_it_sounds(name, sounds):
    assert phonemes_of_name(name, "en") == sounds


def test_the_names_voice_knows_every_sound_in_the_list_of_names():
    known = json.loads(CONFIG.read_bytes())["phoneme_id_map"]
    assert set("".join(PRONUNCIATIONS.values())) <= known.keys() - {"g", ":", "'"}


@pytest.mark.parametrize("code", ["es", "de", "fr"])
def test_each_listed_name_has_a_clip_and_each_clip_a_name(code):
    listed = tomllib.loads(LISTED.read_text("utf-8"))[code].split()
    clips = [bundled_name(name, code) for name in listed]
    assert sorted(clips) == sorted(clips[0].parent.iterdir())


def test_a_common_name_has_its_clip_however_it_is_typed_and_no_other_name_has(tmp_path):
    typed = ["José", "JOSE\u0301", "jose", "José 2", "Jos E"]
    files = name_files(typed, tmp_path, None, "es")
    assert [files[name] == bundled_name("José", "es") for name in typed] == [1, 1, 1, 0, 0]
