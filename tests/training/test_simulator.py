from collections import Counter

import numpy as np
import pytest

from cardref.referee.cards import Card
from cardref.referee.spit import fits
from cardref.referee.table import Seat
from training.simulator.spit import Habits, SpitGame


def played(seed, rounds):
    game = SpitGame(np.random.default_rng(seed), Habits(), (Seat.BOTTOM, Seat.TOP))
    game.play(rounds)
    return game


@pytest.mark.parametrize("seed", range(3))
def test_a_whole_game_is_won_and_loses_no_card(seed):
    game = played(seed, rounds=200)
    heaps = [heap for p in game.players for heap in (*p.row, p.stock, p.centre, p.lap)]
    assert Counter(prop for heap in heaps for prop in heap.props) == Counter(game.props)
    assert game.truth[-1]["type"] == "game_over"


@pytest.mark.parametrize("seed", range(3))
def test_the_planted_fouls_are_the_cards_that_do_not_fit(seed):
    truth = played(seed, rounds=4).truth
    plays = [event for event in truth if event["type"] == "play"]
    misfits = [e["t"] for e in plays if not fits(Card.parse(e["card"]), Card.parse(e["onto"]))]
    assert misfits
    assert misfits == [event["t"] for event in truth if event.get("rule") == "wrong_rank"]


def test_a_seed_gives_one_game():
    assert played(5, rounds=1).truth == played(5, rounds=1).truth != played(6, rounds=1).truth
