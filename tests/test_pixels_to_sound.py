from cardref import cli
from cardref.referee.cards import Card
from cardref.storage.settings import VoiceSettings
from cardref.voice import announcer
from cardref.voice.diction import Diction
from tests.support.audio import TappedSpeaker
from tests.support.fixtures import FOUL_VIDEO, truth_of


def test_a_foul_on_video_reaches_the_output_device(monkeypatch):
    *_, play, foul = truth_of("foul")
    card, onto = (Card.parse(play[each]).rank.name.lower() for each in ("card", "onto"))
    words = "Foul,", f"{foul['seat'].capitalize()} player:", card, f"on a {onto}.", "Take it back."
    speaker, diction = TappedSpeaker(), Diction(VoiceSettings())
    monkeypatch.setattr(announcer, "Speaker", lambda: speaker)

    cli.cardref(["replay", str(FOUL_VIDEO)], standalone_mode=False)

    assert speaker.has_played(diction.sound(("Spit!",)))
    assert speaker.has_played(diction.sound(words))
