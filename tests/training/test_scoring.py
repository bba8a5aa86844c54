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


@pytest.mark.parametrize(
    ("told", "word"),
    [
        ([], "untold"),
        ([{"seat": "bottom", "too_close": False}], "right"),
        ([{"seat": "top", "too_close": False}], "wrong"),
        ([{"seat": "top", "too_close": True}], "too close"),
    ],
)
@pytest.mark.parametrize(("margin", "is_plain"), [(0.1, False), (0.3, True)])
def test_a_race_is_scored_by_its_margin_and_what_was_said(margin, is_plain, told, word):
    late = {**PLAY, "t": 5 + margin, "seat": "bottom", "card": "9S", "onto": "9H", "optional": True}
    score = Score()
    score.add([PLAY, late], [{"t": 5.2, "type": "race", **race} for race in told])
    assert score.races == {(is_plain, word): 1}


@pytest.mark.parametrize(("card", "challenged", "false"), [("9C", 1, 0), ("8H", 0, 1)])
def test_a_challenge_stops_a_foul_or_is_a_false_one(card, challenged, false):
    score = Score()
    challenge = {"t": 5.0, "decided": 5.6, "type": "challenge", "card": card}
    score.add([{**PLAY, "type": "foul", "rule": "wrong_rank"}], [challenge])
    assert (score.challenged, score.false_count("fouls")) == (challenged, false)


@pytest.mark.parametrize(("top", "is_right"), [(21, True), (22, False)])
def test_a_count_may_be_one_card_out(top, is_right):
    score = Score()
    told = {"t": 4.0, "type": "standing", "of": "cards", "counts": {"top": top}}
    score.add([{"t": 5.0, "type": "counts", "cards": {"top": 20}}], [told])
    assert score.counts == {is_right: 1}
