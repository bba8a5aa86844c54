import pytest

from benchmarks.scoring import Score

PLAY = {"t": 5.0, "type": "play", "seat": "top", "card": "9H"}
SPIT = {"t": 5.0, "type": "spit"}


def scored(truth, *events):
    score = Score()
    score.add(truth, [{"decided": event["t"] + 0.3, **event} for event in events])
    return sum(score.true.values()), len(score.missed), len(score.false)


@pytest.mark.parametrize("event", [PLAY, SPIT])
def test_an_optional_event_may_be_told_once_or_not_at_all(event):
    truth = [{**event, "optional": True}]
    assert scored(truth) == scored(truth, event) == (0, 0, 0)
    assert scored(truth, event, event) == (0, 0, 1)


def test_an_optional_event_does_not_take_the_answer_to_a_required_one():
    again = {**PLAY, "t": 6.2}
    assert scored([{**PLAY, "optional": True}, again], again) == (1, 0, 0)


def test_a_spit_called_long_after_the_players_flipped_is_false():
    assert scored([{**SPIT, "optional": True}], {**SPIT, "t": 8.0}) == (0, 0, 1)


def test_a_card_that_was_put_right_may_be_dated_from_then():
    late = {**PLAY, "t": 7.5}
    assert scored([{**PLAY, "until": 7.4}], late) == (1, 0, 0)
    assert scored([PLAY], late) == (1, 1, 1)
