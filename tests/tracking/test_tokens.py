"""What two looks at one card say together."""

import numpy as np
import pytest

from cardref.tracking.tokens import Token
from cardref.vision.sighting import RANKS, SUITS


def reading(rank_probability, suit_probability):
    ranks, suits = np.zeros(len(RANKS)), np.zeros(len(SUITS))
    ranks[:2], suits[:2] = (
        (rank_probability, 1 - rank_probability),
        (suit_probability, 1 - suit_probability),
    )
    return np.outer(ranks, suits).ravel()


@pytest.mark.parametrize("order", [1, -1])
def test_looks_that_agree_keep_the_surer_rank_and_the_surer_suit(order):
    first, second = [reading(0.9999, 0.9), reading(0.99, 0.999)][::order]
    assert Token(first).seen_again(None, second).read == pytest.approx(reading(0.9999, 0.999))


def test_the_same_look_again_makes_a_card_no_surer():
    read = reading(0.9, 0.9)
    assert Token(read).seen_again(None, read).read == pytest.approx(read)
