"""Speed, played by hand in front of a real Session."""

from dataclasses import replace
from itertools import cycle, islice

import pytest

from cardref.referee import Seat
from tests.support.scenes import BACK
from tests.support.table import rules_called, speed

RANKS = "6789TJQKA2345"


def play(table, cards):
    """The bottom player runs up from the five."""
    names = (rank + suit for suit in "CD" for rank in RANKS)
    for name in islice(names, cards):
        table.lay(name, "c0", by="b", then=0.6)


def test_a_wrong_card_is_a_foul_and_putting_it_back_is_none():
    table = speed()
    play(table, 4)
    table.lay("KH", "c1", by="t", then=2)
    with table.hand_over("c1", by="t"):
        table.take("c1")
    table.wait(3)
    assert rules_called(table) == ["wrong_rank"]
    assert (table.said("spit"), table.session.sheet.game.cards_left(Seat.TOP)) == ([], 20)


def test_a_flip_whose_second_card_happens_to_fit_is_no_play():
    table = speed()
    play(table, 4)
    table.wait(2)
    for by, side, centre, name in (("t", "s", "c0", "KH"), ("b", "c2", "c1", "8D")):
        with table.hand_over("s", "c2", side, by=by):
            pass
        table.lay(name, centre, by=by, then=0)
    table.wait(5)
    assert (len(table.said("play")), rules_called(table)) == (4, [])


def test_the_count_follows_a_draw_pile_that_goes_and_comes_back():
    table = speed()
    play(table, 13)
    game = table.session.sheet.game
    with table.hand_over("b4", by="b"):
        table.take("b4")
    table.wait(9)
    assert game.cards_left(Seat.BOTTOM) == 5
    table.put("b4", BACK)
    table.wait(3)
    assert game.cards_left(Seat.BOTTOM) == 7


def test_the_twentieth_card_wins():
    table = speed()
    play(table, 20)
    with table.hand_over("b4", by="b"):
        table.take("b4")
    table.wait(9)
    assert [event["seat"] for event in table.events if event["type"] == "game_over"] == ["bottom"]


def close_finish(first_hand, plays, last_card):
    """After so many plays in turn, the bottom player lays a card, and the top one just after."""
    table = speed()
    first, *others = [rank + suit for suit in "CDH" for rank in RANKS][:plays]
    table.lay(first, "c0", by=first_hand)
    for name, seat in zip(others, cycle("tb")):
        table.lay(name, "c0", by=seat, then=0.6)
    for seat, draw_pile in (("b", "b4"), ("t", "t0")):
        with table.hand_over(draw_pile, by=seat):
            table.take(draw_pile)
    table.lay("TS", "c1", by="b", then=0)
    table.lay(last_card, "c0", by="t", then=9)
    return table


@pytest.mark.parametrize(("first_hand", "winners"), [("b", ["bottom"]), (None, [])])
def test_a_close_finish_is_called_only_if_every_player_was_seen(first_hand, winners):
    table = close_finish(first_hand, 38, "5S")
    game = table.session.sheet.game
    assert [game.cards_left(seat) for seat in game.seats] == [0, 0]
    assert [event["seat"] for event in table.events if event["type"] == "game_over"] == winners


def test_a_count_that_may_be_out_gives_no_win_to_the_player_who_did_not_play_last():
    game = close_finish(None, 37, "4S").session.sheet.game
    assert [game.cards_left(seat) for seat in game.seats] == [0, 1]
    assert not game.outcome


def test_a_wrong_card_straight_after_a_pair_of_flips_is_not_a_third_flip():
    table = speed()
    table.lay("6D", "c0", by="b", then=3)
    with table.hand_over("s", "c2"):
        with table.hand_over("s", by="t"):
            pass
        table.lay("KH", "c0", by="t", then=0)
        table.lay("3S", "c1", by="b", then=0)
    table.lay("6H", "c0", by="t", then=2.5)
    assert rules_called(table) == ["wrong_rank"]


@pytest.mark.parametrize("odds", [0.5, 0.9999])
def test_a_flip_that_is_misread_as_it_lands_is_not_a_flip_and_a_play(odds):
    table = speed()
    table.lay("6D", "c0", by="b", then=3)
    table.events.clear()
    with table.hand_over("s", "c2"):
        pass
    table.put("c0", "JH", odds=odds)
    table.wait(0.14)
    table.take("c0")
    table.put("c0", "QS")
    table.wait(0.14)
    table.lay("3D", "c1", then=6)
    assert table.said() == ["flip bottom QS", "flip top 3D"]


def test_a_wrong_card_that_goes_back_long_afterwards_is_counted_again():
    table = speed()
    play(table, 4)
    table.lay("KH", "c1", by="t", then=25)
    with table.hand_over("c1", by="t"):
        table.take("c1")
    table.wait(5)
    assert table.session.sheet.game.cards_left(Seat.TOP) == 20


def unsure_finish(left, learners):
    """The bottom player gets down to so many cards, after one whose player was not seen."""
    table = speed()
    table.session.setup = replace(table.session.setup, learners=learners)
    table.lay("TH", "c1", then=6)
    play(table, table.session.sheet.game.cards_left(Seat.BOTTOM) - left)
    with table.hand_over("b4", by="b"):
        table.take("b4")
    return table


@pytest.mark.parametrize("left", [1, 0])
def test_a_lull_makes_up_for_an_unsure_count_only_where_nobody_is_learning(left):
    adults, with_a_child = unsure_finish(left, ()), unsure_finish(left, ("top",))
    for table in (adults, with_a_child):
        table.wait(40)
    assert [event["seat"] for event in adults.events_of("game_over")] == ["bottom"]
    assert with_a_child.events_of("game_over") == []
    assert "speed.who_won" in {each["topic"] for each in with_a_child.events_of("hint")}
    with_a_child.wait(40)
    assert len(with_a_child.events_of("game_over")) == (left == 0)
