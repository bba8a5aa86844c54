import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardref.referee.cards import Card, Rank
from cardref.referee.events import (
    Chore,
    Flip,
    Foul,
    Reminder,
    RoundOver,
    Rule,
    Spit,
    Unreadable,
    Verdict,
)
from cardref.referee.observations import Move, Survey
from cardref.referee.spit import CENTRES, SpitReferee, fits
from cardref.referee.table import Blank, Place, Role, Seat

ANN, BOB = Seat.BOTTOM, Seat.TOP
BLANKS = {"##": Blank.FACE_DOWN, "--": Blank.EMPTY}


def survey(ann="2S 2H 2D 2C 4S", centre="8S JH", bob="4H 4D 4C 5S 5H", since=10, **rest):
    places = [
        *(Place(Role.LAYOUT, n, ANN) for n in range(5)),
        *CENTRES,
        *(Place(Role.LAYOUT, n, BOB) for n in range(5)),
    ]
    tops = [BLANKS.get(name) or Card.parse(name) for name in f"{ann} {centre} {bob}".split()]
    return Survey(dict(zip(places, tops, strict=True)), since, **rest)


def play(referee, seat, card, onto, t=10.0, sure=True):
    move = Move(
        t, Card.parse(card), Place(Role.LAYOUT, 0, seat), CENTRES[0], Card.parse(onto), sure
    )
    return referee.judge(move, t)


def flip(referee, pile, t):
    return referee.judge(Move(t, Card.parse("8S"), None, CENTRES[pile], Card.parse("3C")), t)


def calls(referee, table, seconds=8):
    """Each call, with the seconds of stillness after which it came."""
    return [
        (tenths / 10, event)
        for tenths in range(seconds * 10)
        for event in referee.judge(table, table.still_since + tenths / 10 + 1e-6)
    ]


@pytest.fixture
def referee():
    referee = SpitReferee((ANN, BOB))
    referee.judge(survey(), 10)
    return referee


@given(st.sampled_from(Rank), st.sampled_from(Rank))
def test_a_card_fits_its_two_neighbours_in_a_ring(card, onto):
    ring = "A23456789TJQKA"
    pair = str(Card(card))[0] + str(Card(onto))[0]
    assert fits(Card(card), Card(onto)) == (pair in ring or pair[::-1] in ring)


@pytest.mark.parametrize(
    ("card", "onto", "sure", "verdict"),
    [
        ("KS", "AH", True, Verdict.LEGAL),
        ("7?", "8H", False, Verdict.LEGAL),
        ("9C", "JH", True, Verdict.ILLEGAL),
        ("9C", "9H", True, Verdict.ILLEGAL),
        ("9C", "JH", False, Verdict.UNSURE),
        ("?C", "JH", True, Verdict.UNSURE),
        ("9C", "?H", True, Verdict.UNSURE),
    ],
)
def test_only_a_sure_illegal_card_is_a_foul(referee, card, onto, sure, verdict):
    made, *fouls = play(referee, ANN, card, onto, sure=sure)
    assert made.verdict is verdict
    foul = Foul(10, Rule.WRONG_RANK, ANN, Card.parse(card), Card.parse(onto))
    assert fouls == ([foul] if verdict is Verdict.ILLEGAL else [])


@pytest.mark.parametrize(
    ("seat", "card", "t", "verdict"),
    [
        (BOB, "4D", 10.9, Verdict.UNSURE),
        (BOB, "4D", 12.0, Verdict.ILLEGAL),
        (BOB, "QD", 10.9, Verdict.ILLEGAL),
        (ANN, "4D", 10.9, Verdict.ILLEGAL),
    ],
)
def test_the_loser_of_a_race_for_one_pile_is_excused(referee, seat, card, t, verdict):
    play(referee, ANN, "6S", "5H")
    assert play(referee, seat, card, "6S", t)[0].verdict is verdict


def test_spit_is_called_once_when_both_are_stuck(referee):
    assert calls(referee, survey()) == [(0.8, Spit(10))]


def test_the_opening_spit(referee):
    assert calls(referee, survey(centre="-- --")) == [(1.2, Spit(10))]


def test_spit_waits_for_an_illegal_card_to_be_put_back(referee):
    play(referee, ANN, "8S", "3H")
    assert calls(referee, survey()) == [(4.0, Spit(10))]


def test_spit_waits_for_the_second_flip_but_not_for_ever(referee):
    calls(referee, survey())
    assert flip(referee, 0, 20) == [Flip(20, Card.parse("8S"))]
    assert calls(referee, survey(since=20)) == [(1.7, Spit(20))]


def test_a_flip_that_may_have_gone_unseen_excuses_the_next_card(referee):
    calls(referee, survey())
    assert play(referee, ANN, "2S", "8S", t=20)[0].verdict is Verdict.UNSURE


@pytest.mark.parametrize(
    ("ann", "call"),
    [
        ("2S ## 2D 2C 4S", Reminder(10, ANN, Chore.TURN_CARD)),
        ("2S -- 2D 2C 4S", Reminder(10, ANN, Chore.FILL_SPACE)),
        ("2S ?H 2D 2C 4S", Unreadable(10, Place(Role.LAYOUT, 1, ANN))),
    ],
)
def test_what_holds_back_spit_is_named(referee, ann, call):
    assert calls(referee, survey(ann)) == [(3.0, call)]


def test_a_space_need_not_be_filled_from_a_pile_of_one(referee):
    for _ in range(11):
        play(referee, ANN, "6S", "5H")
    assert calls(referee, survey("2S -- 2D 2C 4S")) == [(0.8, Spit(10))]


def test_players_who_spit_unbidden_correct_the_count(referee):
    calls(referee, survey("2S -- 2D 2C 4S"))
    flip(referee, 0, 20)
    flip(referee, 1, 20)
    assert calls(referee, survey("2S -- 2D 2C 4S", since=20)) == [(0.8, Spit(20))]


def test_a_missed_play_is_called_once_after_five_seconds(referee):
    foul = Foul(10, Rule.MISSED_PLAY, BOB, Card.parse("QH"), Card.parse("JH"))
    assert calls(referee, survey(bob="4H 4D QH 5S 5H")) == [(5.0, foul)]


def test_a_hidden_card_is_no_missed_play_and_allows_no_spit(referee):
    hidden = frozenset({Place(Role.LAYOUT, 2, BOB)})
    assert calls(referee, survey(bob="4H 4D QH 5S 5H", hidden=hidden, clear_since=None)) == []


def test_a_doubtful_card_is_asked_about_and_is_no_missed_play(referee):
    place = Place(Role.LAYOUT, 2, BOB)
    table = survey(bob="4H 4D QH 5S 5H", doubtful=frozenset({place}))
    assert calls(referee, table) == [(5.0, Unreadable(10, place))]


def test_nobody_must_play_on_an_illegal_card(referee):
    play(referee, ANN, "3S", "8H")
    assert calls(referee, survey(centre="3S JH")) == []


def test_the_round_ends_with_a_layout_and_a_card_on_its_way_is_no_foul(referee):
    play(referee, ANN, "6S", "5H")
    assert calls(referee, survey("-- -- -- -- --"), seconds=1) == [(0, RoundOver(10, ANN))]
    assert [event.verdict for event in play(referee, BOB, "QD", "6S", t=10.3)] == [Verdict.UNSURE]
    assert play(referee, BOB, "QD", "6S", t=12) == []
    assert not referee.finished(11)
    assert referee.finished(13)


def test_a_row_that_was_swept_up_wins_nothing(referee):
    play(referee, ANN, "6S", "5H")
    assert calls(referee, survey("-- -- -- -- --", since=30)) == []
