import shutil
import sys

import numpy as np
import pytest

from cardref.catalogue import use_language
from cardref.events import Advice, Opening, PutRight
from cardref.referee.cards import Card
from cardref.referee.events import Flip, Foul, NextTurn, Rule, Spit
from cardref.referee.table import Seat
from cardref.storage import translations
from cardref.storage.settings import VoiceSettings
from cardref.voice import clips
from cardref.voice.announcer import Announcer
from cardref.voice.diction import Diction
from cardref.voice.script import Script
from cardref.voice.speaker import NoSpeakerError
from cardref.voice.voice import Voice
from tests.support.audio import TappedSpeaker

FOUL = Foul(0, Rule.WRONG_RANK, Seat.BOTTOM, Card.parse("9C"), Card.parse("JH"))
NAMED = Script({Seat.BOTTOM: "Ann", Seat.TOP: "Bob"})
needs_engine = pytest.mark.skipif(
    sys.platform == "linux" and not shutil.which("espeak-ng"), reason="espeak-ng is not installed"
)


@pytest.fixture
def speaker():
    speaker = TappedSpeaker()
    yield speaker
    speaker.close()


@pytest.fixture
def no_engine(monkeypatch):
    for engine in ("SYNTHESIS", "NAME_VOICE"):
        monkeypatch.setattr(clips, engine, [sys.executable, "-c", "raise OSError('no engine')"])


def ready_voice(speaker):
    voice = Voice(NAMED.names.values(), speaker, VoiceSettings())
    voice.rendering.join()
    return voice


def test_a_new_sound_cuts_off_the_old_one(speaker):
    stale, new = np.full(500_000, 1, np.int16), np.full(1000, 2, np.int16)
    speaker.play(stale)
    speaker.play(new)
    speaker.wait()
    assert speaker.has_played(new)
    assert not speaker.has_played(stale[:100_000])


def test_names_are_rendered_ahead_and_spoken(speaker, capsys):
    voice = ready_voice(speaker)
    voice.say([FOUL], NAMED)
    speaker.wait()
    assert speaker.has_played(voice.diction.sound(NAMED.calls([FOUL])[0]))
    assert capsys.readouterr().err == ""


def test_a_name_is_said_as_the_players_spell_its_sound(tmp_path):
    plain, told = (
        Diction(VoiceSettings()),
        Diction(VoiceSettings(pronunciations={"AL": "Alexandria"})),
    )
    assert plain.learn_names(["Al", "Alexandria"], tmp_path)
    assert told.learn_names(["Al"], tmp_path)
    assert np.array_equal(told.sound(("Al",)), plain.sound(("Alexandria",)))
    assert not np.array_equal(told.sound(("Al",)), plain.sound(("Al",)))


@needs_engine
def test_a_voice_of_this_computer_can_be_chosen(tmp_path):
    first, *_, last = clips.system_voices()
    files = [
        clips.synthesised_files(["twelve 12"], tmp_path, voice, "en") for voice in (first, last)
    ]
    lengths = [len(clips.load(*each.values())) for each in files]
    assert lengths[0] != pytest.approx(lengths[1], rel=0.02)


@pytest.mark.parametrize(
    ("first", "second", "waits"),
    [
        (Opening(0, "spit", ()), Spit(0), True),
        (Advice.NOT_SPITE, PutRight(0, Seat.TOP), True),
        (Advice.NOT_SPITE, Spit(0), False),
        (Opening(0, "spit", ()), FOUL, False),
    ],
)
def test_only_an_urgent_call_cuts_off_another(speaker, first, second, waits):
    voice, script = Voice((), speaker, VoiceSettings()), Script()
    speaker.close()  # so that nothing is played meanwhile
    voice.say([first], script)
    voice.say([second], script)
    alone = len(voice.diction.sound(script.calls([second])[0])) / clips.SAMPLE_RATE
    assert (speaker.seconds_left > alone) == waits


def test_players_who_flip_during_the_countdown_do_not_hear_spit(speaker):
    voice = Voice((), speaker, VoiceSettings(countdown=True))
    speaker.close()
    voice.say([Spit(0)], Script())
    voice.say([Flip(0, Seat.TOP, Card())], Script())
    assert speaker.seconds_left == 0


def test_a_count_is_said_only_when_it_has_changed(capsys):
    announcer = Announcer(Script(NAMED.names, say_turns=True), aloud=False)
    for anns in (20, 20, 19):
        announcer.announce([NextTurn(0, Seat.TOP, ((Seat.BOTTOM, anns), (Seat.TOP, 20)))], 0)
    assert [line.split("> ")[1] for line in capsys.readouterr().out.splitlines()[1:]] == [
        "Bob: your turn.",
        "Pay-off cards left: Ann 19. Bob: your turn.",
    ]


@needs_engine
def test_a_name_stays_text_and_a_damaged_clip_is_rendered_again(tmp_path):
    name = "../Zoë $(touch x) <b>"
    first = clips.load(clips.synthesised_files([name], tmp_path, None, "en")[name])
    (stored,) = tmp_path.rglob("*.*")
    stored.write_bytes(b"RIFF")
    again = clips.load(clips.synthesised_files([name], tmp_path, None, "en")[name])
    assert len(again) == pytest.approx(len(first), rel=0.3)  # the engine's pace varies


@pytest.mark.usefixtures("no_engine")
def test_with_no_engine_the_bundled_clips_name_the_seat(speaker, capsys):
    ready_voice(speaker).say([FOUL], NAMED)
    speaker.wait()
    assert speaker.has_played(Diction(VoiceSettings()).sound(Script().calls([FOUL])[0]))
    assert capsys.readouterr().err.count("by their seats") == 1


@pytest.mark.usefixtures("no_engine")
def test_a_foul_that_is_too_late_to_matter_is_printed_but_not_said(speaker, capsys):
    Announcer(NAMED, voice=ready_voice(speaker)).announce([FOUL], 3)
    speaker.wait()
    assert "Ann: nine on a jack" in capsys.readouterr().out
    assert not any(b"".join(speaker.buffers))


@pytest.mark.parametrize("as_json", [False, True])
def test_with_no_speaker_calls_are_printed_and_the_cause_is_said_once(monkeypatch, capsys, as_json):
    def fail():
        raise NoSpeakerError("no device")

    monkeypatch.setattr("cardref.voice.announcer.Speaker", fail)
    with Announcer(NAMED, as_json=as_json) as announcer:
        announcer.announce([Spit(0)], 1)
        announcer.announce([Spit(8)], 9)
    printed = capsys.readouterr()
    assert printed.err.count("No speaker was found (no device)") == 1
    assert (printed.err if as_json else printed.out).count("Spit!") == 2


@pytest.mark.usefixtures("no_engine")
def test_a_long_sentence_holds_up_no_frame(speaker):
    ready_voice(speaker).say([Advice.NOT_SPITE] * 20, NAMED)
    assert speaker.is_playing


def in_a_language_of_ones_own(code):
    translations.bring_up_to_date(translations.own_folder() / f"{code}.po")
    use_language(translations.load_language(code))


@needs_engine
def test_this_computer_speaks_a_language_that_has_no_clips_only_if_it_has_its_voice(tmp_path):
    assert clips.synthesised_files(["ciao"], tmp_path, None, "it")
    assert not clips.synthesised_files(["hello"], tmp_path, None, "dsb")


@pytest.mark.usefixtures("no_engine")
def test_with_no_voice_for_a_language_that_is_said_once_and_every_call_is_shown(speaker, capsys):
    in_a_language_of_ones_own("it")
    announcer = Announcer(NAMED, voice=ready_voice(speaker))
    announcer.learn(["Cy", "Di"])
    announcer.voice.rendering.join()
    announcer.announce([FOUL, Spit(0)], 0)
    printed = capsys.readouterr()
    assert printed.err.count("no voice for Italiano") == 1
    assert printed.out.count(">") == 2
    assert not speaker.is_playing
