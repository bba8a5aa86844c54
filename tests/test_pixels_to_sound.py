from cardref.announcer import Announcer
from cardref.jobs.replaying import Wanted, replay
from cardref.referee.cards import Card
from cardref.session import Setup
from cardref.vision.photo import Aids
from cardref.voice import clips
from cardref.voice.script import CARDS, ONTO
from cardref.voice.voice import Voice
from tests.support.audio import TappedSpeaker
from tests.support.fixtures import FOUL_VIDEO, truth_of


def test_a_foul_on_video_reaches_the_output_device(tmp_path):
    *_, play, foul = truth_of("foul")
    card, onto = Card.parse(play["card"]).rank, Card.parse(play["onto"]).rank
    words = [f"{foul['seat'].capitalize()} player:", CARDS[card], ONTO[onto]]
    speaker = TappedSpeaker()
    voice = Voice((), speaker, tmp_path, print)
    voice.rendering.join()

    replay(str(FOUL_VIDEO), Setup(), Aids(), Announcer(voice=voice), Wanted())

    sounds = clips.synthesised_clips([*words, "Spit!"], tmp_path) or clips.bundled_clips(
        [*words, "Spit!"]
    )
    assert speaker.has_played(sounds["Spit!"])
    assert speaker.has_played(*(sounds[phrase] for phrase in words))
