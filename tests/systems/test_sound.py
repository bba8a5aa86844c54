"""Each system's speech engine and sound device."""

import struct
import sys
from types import SimpleNamespace

import miniaudio
import numpy as np
import pytest

from cardref.voice import clips, synthesis
from tests.support.audio import TappedSpeaker

GERMAN = SimpleNamespace(id="de", name="Hedda", languages=["de-DE"])
AMERICAN = SimpleNamespace(id="us", name="Zira", languages=["en-US"])
JOKE = SimpleNamespace(id="albert", name="Albert", languages=["en_US"])
BRITISH = SimpleNamespace(id="gb", name="Hazel", languages=["en-GB"])
PLAIN = SimpleNamespace(id="daniel", name="Daniel", languages=["en_GB"])


class Sapi:
    """After pyttsx3's sapi5.py: it writes the file at once, and never says that it has finished."""

    def __init__(self, default):
        self.properties = {"voices": [GERMAN, AMERICAN, BRITISH], "voice": default}
        self.getProperty, self.setProperty = self.properties.get, self.properties.__setitem__
        self.connect = self.runAndWait = lambda *_: None

    def save_to_file(self, _, name):
        with open(name, "w") as file:  # noqa: PTH123
            file.write(self.properties["voice"])


@pytest.mark.parametrize(
    ("default", "chosen", "heard"), [("de", None, "us"), ("gb", None, "gb"), ("us", "Hedda", "de")]
)
def test_sapi_speaks_english_and_is_not_waited_for(monkeypatch, tmp_path, default, chosen, heard):
    monkeypatch.setattr(synthesis.pyttsx3, "Engine", lambda: Sapi(default))
    monkeypatch.setattr(synthesis, "time", SimpleNamespace(monotonic=float, sleep=pytest.fail))
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        synthesis.render("Ann", tmp_path / "ann.wav", chosen, "en")
    assert (tmp_path / "ann.wav").read_text() == heard


def test_a_mac_that_speaks_german_says_names_in_a_plain_english_voice():
    engine = Sapi("de")
    engine.properties["voices"] = [JOKE, GERMAN, PLAIN]
    assert synthesis._voice_for(engine, None, "en") == "daniel"
    assert synthesis._voice_for(engine, "Daniel", "de") is None  # its own German one
    with pytest.raises(LookupError):
        synthesis._voice_for(engine, None, "it")


def test_the_default_voice_speaks_though_another_has_two_languages(monkeypatch, tmp_path):
    engine = Sapi("us")
    engine.getProperty = lambda name: int("409;9", 16) if name == "voices" else "us"
    monkeypatch.setattr(synthesis.pyttsx3, "Engine", lambda: engine)
    monkeypatch.setattr(synthesis, "PATIENCE_SECONDS", 0)
    synthesis.render("Ann", tmp_path / "ann.wav", None, "en")
    assert (tmp_path / "ann.wav").read_text() == "us"


@pytest.mark.parametrize(
    ("form", "tag", "order"),
    [(b"AIFF", b"", ">"), (b"AIFC", b"twos", ">"), (b"AIFC", b"sowt", "<")],
)
def test_the_aiff_that_a_mac_writes_is_played(tmp_path, form, tag, order):
    samples = np.tile([9000, -9000], 500).astype(f"{order}i2")
    rate = bytes.fromhex("400DAC44000000000000")  # 22050, as an 80-bit float
    common = struct.pack(">HIH", 1, len(samples), 16) + rate + (tag and tag + b"\0\0")
    body = form + (tag and b"FVER" + struct.pack(">II", 4, 0xA2805140))
    body += b"COMM" + struct.pack(">I", len(common)) + common
    body += b"SSND" + struct.pack(">III", 8 + samples.nbytes, 0, 0) + samples.tobytes()
    clip = tmp_path / "name.wav"
    clip.write_bytes(b"FORM" + struct.pack(">I", len(body)) + body)
    assert list(clips.load(clip)[:1000]) == list(samples)


def test_the_voice_comes_back_when_headphones_are_plugged_in():
    speaker, call = TappedSpeaker(), np.full(1000, 2, np.int16)
    for reroute in (miniaudio.lib.ma_device_stop, miniaudio.lib.ma_device_start):  # as WASAPI does
        reroute(speaker._device._device)
    speaker.play(call)
    speaker.wait()
    speaker.close()
    assert speaker.has_played(call)
