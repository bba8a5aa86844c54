"""A lesson is put right or refused, whatever slips were made in laying it out."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardref.live.lesson import suit_in_order
from cardref.vision.lesson_order import CheckedLesson, MuddleError
from cardref.vision.photo import UserModels
from tests.support.laying import BLOTS, NAMES, PLAIN, laid_out, read, suit


def crops(deck):
    faces = np.concatenate([suit_in_order(laid_out(suit(letter), deck)) for letter in "SHDC"])
    return dict(zip(NAMES, faces, strict=True))


@pytest.fixture(scope="module")
def plain():
    return crops(PLAIN)


@pytest.fixture(scope="module")
def blots():
    return crops(BLOTS)


def checked(faces, names):
    lesson = CheckedLesson(np.array([faces[name] for name in names]))
    return [str(card) for cards in lesson.names for card in cards]


@pytest.mark.parametrize("ranks", ["23456789TJQKA", "KQJT98765432A", "A23459786TJKQ"])
def test_a_suit_in_any_order_is_put_right(plain, ranks):
    names = [*suit("D"), *suit("C", ranks), *suit("S"), *suit("H")]
    assert checked(plain, names) == names


def test_courts_that_cannot_be_read_follow_the_order_of_the_pips(plain, blots):
    faces = plain | {name: blots[name] for name in NAMES if name[0] in "JQK"}
    names = [name for letter in "SHDC" for name in suit(letter, "23456789TJQKA")]
    assert checked(faces, names) == names


@pytest.mark.parametrize(
    ("missing", "instead", "cause"),
    [
        ("6H", "5H", "has 5H where 6H belongs"),
        ("5H", "5C", "has 5C where 5H belongs"),
        ("QH", "KH", "has the same card for QH and for KH"),
    ],
)
def test_a_card_from_elsewhere_is_refused(plain, missing, instead, cause):
    with pytest.raises(MuddleError, match=cause) as refusal:
        checked(plain, [instead if name == missing else name for name in NAMES])
    assert refusal.value.suit == 1


@settings(max_examples=12)
@given(st.lists(st.tuples(st.integers(0, 51), st.integers(0, 51)), min_size=1, max_size=3))
def test_no_slip_teaches_a_wrong_rank(plain, moves):
    names = list(NAMES)
    for source, target in moves:
        names.insert(target, names.pop(source))
    with suppress(MuddleError):
        assert [name[0] for name in checked(plain, names)] == [name[0] for name in names]


def test_a_taught_deck_names_no_card_among_those_of_another_deck(plain, blots):
    one_rank_off = np.roll([blots[name] for name in NAMES], 1, axis=0)
    one_rank_off[0] = plain["7H"]  # by chance, its ace is just like the other deck's seven
    user_models, hand = UserModels((one_rank_off,)), ["7H", "2C", "KS", "9D", "4S"]
    assert set(read(laid_out(hand), user_models)) == set(hand)
    assert set(read(laid_out(["2C", "9D"], BLOTS), user_models)) == {"3C", "TD"}
