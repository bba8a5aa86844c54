"""How the calls sound."""

import numpy as np
import pytest

from cardref.storage.settings import VoiceSettings
from cardref.voice.diction import BEAT, Diction
from cardref.voice.script import fixed_phrases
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


def test_a_number_past_99_is_put_together():
    assert Diction(VoiceSettings()).can_say(("12345,",))
    assert len(sound("112")) > len(sound("12")) + len(sound("hundred"))
