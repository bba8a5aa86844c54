"""How the calls sound."""

from itertools import product
from string import Formatter

import numpy as np
import pytest

from cardref.catalogue import section, template, use_language
from cardref.events import Challenge
from cardref.referee import Card, Rank
from cardref.referee.events import Rule
from cardref.storage.settings import VoiceSettings
from cardref.storage.translations import load_language
from cardref.voice.clips import BUNDLED, bundled_file
from cardref.voice.diction import BEAT, Diction
from cardref.voice.phrases import fixed_phrases, in_clips, spoken
from cardref.voice.script import Script
from cardref.voice.sound import SAMPLE_RATE, foul_signal, paced, trimmed

CALL = ("Foul,", "Left player:", "nine", "on a jack.", "Take it back.")


def sound(*call, **manner):
    return Diction(VoiceSettings(**manner)).sound(call)


def loudness(samples):
    return np.sqrt(np.mean(np.square(trimmed(samples), dtype=float)))


def test_a_foul_begins_with_its_own_signal_and_has_said_its_first_word_within_600_ms():
    assert (sound(*CALL)[: len(foul_signal())] == foul_signal()).all()
    assert len(trimmed(sound("Foul,"))) / SAMPLE_RATE <= 0.6


def test_spit_is_the_loudest_call():
    diction = Diction(VoiceSettings())
    others = (each for each in fixed_phrases()[::7] if each != "Spit!")
    loudest = max(loudness(diction.sound((each,))) for each in others)
    assert loudness(sound("Spit!")) > 1.5 * loudest


def test_a_countdown_is_three_beats_before_the_call():
    plain, counted = sound("Spit!"), sound("Spit!", countdown=True)
    assert len(counted) - len(plain) == 3 * round(BEAT * SAMPLE_RATE)
    assert (counted[-len(plain) :] == plain).all()


def test_the_volume_scales_the_whole_call():
    assert loudness(sound(*CALL, volume=40)) == pytest.approx(
        0.4 * loudness(sound(*CALL)), rel=0.02
    )


@pytest.mark.parametrize("speed", [0.6, 0.9, 1.25, 1.6])
def test_the_speed_changes_the_length_and_neither_pitch_nor_loudness(speed):
    tone = (8000 * np.sin(2 * np.pi * 220 * np.arange(SAMPLE_RATE) / SAMPLE_RATE)).astype(np.int16)
    changed = paced(tone, speed)
    pitch = np.abs(np.fft.rfft(changed)).argmax() * SAMPLE_RATE / len(changed)
    assert (len(changed), pitch) == (round(len(tone) / speed), pytest.approx(220, abs=3))
    assert loudness(changed) == pytest.approx(loudness(tone), rel=0.05)


@pytest.mark.parametrize(
    ("code", "number", "clips"),
    [
        ("en", "112", ("one hundred", "and", "12")),
        ("en", "12300,", ("12", "thousand", "300")),
        ("es", "112", ("ciento", "12")),
        ("es", "512", ("500", "12")),
        ("de", "1001", ("eintausend", "1")),
    ],
)
def test_a_number_past_99_is_put_together(code, number, clips):
    use_language(load_language(code))
    assert in_clips(number) == clips
    assert Diction(VoiceSettings()).can_say((number,))


@pytest.mark.parametrize("code", ["en", "es", "de", "fr"])
def test_each_phrase_has_a_clip_and_each_clip_a_phrase(code):
    use_language(load_language(code))
    assert {bundled_file(each, code) for each in fixed_phrases()} == {*(BUNDLED / code).iterdir()}


@pytest.mark.parametrize("code", ["en", "es", "de", "fr"])
def test_every_sentence_is_cut_into_phrases_that_have_clips(code):
    use_language(load_language(code))
    diction, fields = Diction(VoiceSettings()), spoken("voice.rank.ace")
    for key, count in product(section("voice"), (1, 2)):
        names = {name for _, name, _, _ in Formatter().parse(template(key, count)) if name}
        assert diction.can_say(spoken(key, **dict.fromkeys(names, fields) | {"count": count})), key
    assert diction.can_say(
        Script().calls([Challenge(0, Rule.WRONG_RANK, Card(Rank.TEN), Card(Rank.ACE))])[0]
    )
    assert diction.can_say(Script().calls([Challenge(0, Rule.WRONG_RANK, Card(Rank.TEN), None)])[0])
