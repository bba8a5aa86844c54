"""All that can be made can be written, and is read back the same."""

from contextlib import suppress
from dataclasses import fields
from math import inf, nan
from random import Random
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardref.referee import (
    ActionError,
    Card,
    HouseRules,
    Place,
    Rank,
    Record,
    Role,
    Seat,
    SpitBoard,
    Suit,
    parse_record,
)
from cardref.referee.actions import Action, Alternative, Count, Move, Pause, See, Wait
from cardref.referee.events import GameOver
from tests.support.records import SPIT

PLAYERS = {Seat.BOTTOM: "", Seat.TOP: ""}
CENTRE, FIVE = Place(Role.CENTRE, 1), Card.parse("5H")
seats = st.sampled_from(Seat)
cards = st.builds(Card, st.none() | st.sampled_from(Rank), st.none() | st.sampled_from(Suit))
places = st.builds(
    Place, st.sampled_from(Role), st.sampled_from([0, 0, 1, 2, -1, 100]), st.none() | seats
)
numbers = st.floats(0, 1) | st.floats(-9, 9) | st.floats()
VALUES = {
    float: numbers,
    float | None: st.none() | numbers,
    "Action": st.builds(Wait, st.just(1), seats),
    bool: st.booleans(),
    int: st.integers(-2, 1200),
    Seat: seats,
    Seat | None: st.none() | seats,
    Card: cards,
    Card | None: st.none() | cards,
    Place: places,
    Place | None: st.none() | places,
    Alternative | None: st.none() | st.sampled_from(Alternative),
    tuple[Card | None, ...]: st.lists(st.none() | cards, max_size=3).map(tuple),
}


@pytest.mark.parametrize("kind", get_args(Action), ids=lambda kind: kind.__name__)
@settings(max_examples=150)
@given(data=st.data())
def test_an_action_is_refused_or_is_read_back_the_same(kind, data):
    values = {each.name: data.draw(VALUES[each.type]) for each in fields(kind) if each.compare}
    with suppress(ActionError):
        record = Record("spit", PLAYERS, actions=[kind(**values)], exact=False)
        assert parse_record(str(record)) == record


@pytest.mark.parametrize(
    "make",
    [
        lambda: Move(1, Seat.TOP, FIVE, None, CENTRE, within=-2.16),
        lambda: Move(1, Seat.TOP, FIVE, None, CENTRE, odds=nan),
        lambda: Move(1, Seat.TOP, FIVE, Place(Role.HAND), CENTRE),
        lambda: See(1, FIVE, Place(Role.STOCK, 2)),
        lambda: Count(1, -1, Place(Role.STOCK)),
        lambda: Wait(inf, Seat.TOP),
        lambda: Pause(1, -3),
    ],
)
def test_an_action_that_no_record_could_hold_cannot_be_made(make):
    with pytest.raises(ActionError):
        make()


def test_a_record_that_was_saved_with_a_negative_error_or_time_opens_whole():
    saved = "  -0.07  top plays TC to centre1 (unsure odds=0.99 within=-2.16)\n  14.00  spit\n"
    *_, move, call = parse_record(SPIT.format("seen by: camera") + saved).actions
    assert (move.t, move.within, call.t) == (-0.07, 2.16, 14)


def test_the_deal_of_a_player_with_no_cards_is_read_as_it_is_and_as_it_was_written():
    board = SpitBoard(rules=HouseRules(wrap=False), seed=3)
    chance = Random(3)
    while not board.outcome and len(board.moves) < 500:
        board.push(chance.choice(board.legal_moves()))
    record = Record("spit", PLAYERS, board.rules, board.actions)
    assert "bottom deals nothing\n" in str(record)
    assert list(record.judged())[-1][-1] == board.outcome == GameOver(822, Seat.BOTTOM)
    for text in (str(record), str(record).replace("deals nothing", "deals ")):
        assert list(parse_record(text).judged()) == list(record.judged())


@pytest.mark.parametrize("name", ["Ann #1", 'Al "Ace" Roe', "A\\B", "Zoë: the elder"])
def test_a_handicap_comes_back_whatever_its_players_name(name):
    rules = HouseRules(handicap=((name, 3),))
    record = Record("spit", {Seat.BOTTOM: name, Seat.TOP: "Bob"}, rules)
    assert parse_record(str(record)) == record
