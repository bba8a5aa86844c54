"""What holds for every game that is played out, under every house rule."""

import pickle
from collections import Counter
from itertools import product
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardref.referee import (
    ActionError,
    Choice,
    HouseRules,
    IllegalMoveError,
    Place,
    Record,
    Role,
    RulesError,
    SpeedBoard,
    SpitBoard,
    SpiteAndMaliceBoard,
    parse_record,
)
from cardref.referee.actions import Move
from cardref.referee.events import Doubt, Foul, Mismatch, Race
from cardref.referee.rules import GAME_NAMES
from tests.support.players import SEATS
from tests.support.rules import house_rules

BOARDS = [SpitBoard, SpiteAndMaliceBoard, SpeedBoard]
LONGEST = 400
PLACES = [Place(*each) for each in product(Role, range(30), [None, *SEATS])]


@st.composite
def boards(draw):
    """A board some way into a game of random moves."""
    kind, rules, seed = (
        draw(st.sampled_from(BOARDS)),
        draw(house_rules()),
        draw(st.integers(0, 999)),
    )
    players = 2 if kind is not SpiteAndMaliceBoard else 4 if rules.partners else 2 + seed % 3
    board, chance = kind(SEATS[:players], rules, seed=seed), Random(seed)
    for _ in range(draw(st.sampled_from([3, 30, LONGEST]))):
        if not board.outcome:
            board.push(chance.choice(board.legal_moves()))
    return board


def piles(board):
    return {place: pile for place in PLACES if (pile := board.pile(place))}


def refereed(board):
    game = board.referee(board.seats, board.rules)
    return game, [event for action in board.actions for event in game.apply(action)]


def test_every_game_has_a_board():
    assert {board.referee.name for board in BOARDS} == set(GAME_NAMES)


@given(boards())
def test_the_referee_finds_no_fault_and_the_same_result(board):
    game, events = refereed(board)
    assert not [event for event in events if isinstance(event, Foul | Doubt | Mismatch | Race)]
    assert game.outcome == board.outcome
    assert bool(board.legal_moves()) != bool(board.outcome)
    record = Record(game.name, dict.fromkeys(board.seats, ""), board.rules, board.actions)
    assert list(parse_record(str(record)).judged()) == list(record.judged())


@given(boards())
@settings(max_examples=25)
def test_a_play_is_listed_just_if_the_referee_allows_it(board):
    game, legal = refereed(board)[0], board.legal_moves()
    centres = [place for place in piles(board) if place.role is Role.CENTRE]
    for (source, pile), centre in product(piles(board).items(), centres):
        is_open = source.role in {Role.ROW, Role.SIDE, Role.PAYOFF, Role.HAND}
        if is_open and board.turn in {None, source.seat} and not board.outcome:
            card = pile[-1]
            events = game.apply(Move(1e6, source.seat, card, source, centre))
            game.undo()
            is_wrong = any(getattr(event, "rule", None) == "wrong_rank" for event in events)
            if "wrong_rank" not in board.rules.ignore:
                assert (Choice(source.seat, card, source, centre) in legal) != is_wrong


@given(boards())
def test_no_card_appears_or_vanishes_and_undo_leads_back_to_the_deal(board):
    twin, end = board.copy(), piles(board)
    moves = [twin.pop() for _ in board.moves]
    assert piles(board) == end
    assert Counter(sum(piles(twin).values(), ())) == Counter(sum(end.values(), ()))
    with pytest.raises(ActionError, match="nothing to undo"):
        twin.pop()
    for move in reversed(moves):
        twin.push(move)
    assert (piles(twin), twin.actions, twin.outcome) == (end, board.actions, board.outcome)


@pytest.mark.parametrize("kind", BOARDS)
def test_a_seed_gives_one_game_which_plays_out_to_an_end(kind):
    first, again, other = (kind(seed=seed) for seed in (1, 1, 2))
    assert piles(first) == piles(again) != piles(other)
    assert first.play_out(Random(0).choice) == refereed(first)[0].outcome


@pytest.mark.parametrize("kind", BOARDS)
def test_an_illegal_move_is_refused_and_changes_nothing(kind):
    board = kind(seed=0)
    stock = Place(Role.STOCK)
    with pytest.raises(IllegalMoveError, match="not legal now"):
        board.push(Choice(board.seats[0], board.top(stock), stock, stock))
    assert not board.moves


def test_the_first_move_of_each_list_ends_a_game_that_allows_stacking():
    board = SpitBoard(rules=HouseRules(stack_equal=True), seed=1)
    for _ in range(3000):
        if not board.outcome:
            board.push(board.legal_moves()[0])
    assert board.outcome


def test_a_long_game_can_be_pickled():
    board = SpitBoard(rules=HouseRules(stack_equal=True), seed=11)
    for _ in range(600):
        board.push(board.legal_moves()[-1])
    assert pickle.loads(pickle.dumps(board)).actions == board.actions


def test_a_handicap_by_name_is_refused():
    with pytest.raises(RulesError, match="by seat"):
        SpeedBoard(rules=HouseRules().with_settings({"handicap": "Ann:5"}))
