from cardref.jobs.replaying import Wanted, replay
from cardref.output.announcer import Announcer
from cardref.referee.cards import Card
from cardref.session.session import Setup
from cardref.vision.photo import Aids
from cardref.voice.phrases import FOUL, TAKE_IT_BACK, on, rank_name
from cardref.voice.voice import Voice
from tests.support.audio import TappedSpeaker
from tests.support.fixtures import FOUL_VIDEO, truth_of


def test_a_foul_on_video_reaches_the_output_device(tmp_path):
    *_, play, foul = truth_of("foul")
    card, onto = Card.parse(play["card"]).rank, Card.parse(play["onto"]).rank
    words = FOUL, f"{foul['seat'].capitalize()} player:", rank_name(card), on(onto), TAKE_IT_BACK
    speaker = TappedSpeaker()
    voice = Voice((), speaker, tmp_path, print)

    replay([str(FOUL_VIDEO)], Setup(), Aids(), Announcer(voice=voice), Wanted())

    assert speaker.has_played(voice.diction.sound(("Spit!",)))
    assert speaker.has_played(voice.diction.sound(words))
