from cardref.announcer import Announcer
from cardref.games import GAMES
from cardref.referee.cards import Card
from cardref.refereeing import replay
from cardref.voice import clips
from cardref.voice.script import CARDS, ONTO, Script
from cardref.voice.voice import Voice
from tests.support.audio import TappedSpeaker
from tests.support.fixtures import FOUL_VIDEO, truth_of


def test_a_foul_on_video_reaches_the_output_device(tmp_path):
    (foul,) = (event for event in truth_of("foul") if event.get("rule") == "wrong_rank")
    card, onto = Card.parse(foul["card"]).rank, Card.parse(foul["onto"]).rank
    words = [f"{foul['seat'].capitalize()} player:", CARDS[card], ONTO[onto]]
    speaker = TappedSpeaker()
    voice = Voice(Script(), speaker, tmp_path, print)
    voice.rendering.join()

    replay(str(FOUL_VIDEO), GAMES["spit"], Announcer(Script(), voice=voice))

    sounds = clips.synthesised_clips([*words, "Spit!"], tmp_path) or clips.bundled_clips(
        [*words, "Spit!"]
    )
    assert speaker.has_played(sounds["Spit!"])
    assert speaker.has_played(*(sounds[phrase] for phrase in words))
