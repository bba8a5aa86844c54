"""A picture that does not go on from one frame to the next: nobody is blamed across it."""

import numpy as np
import pytest

from cardref.events import Advice
from tests.support.table import SPOTS, begun, rules_called

ROW = "6S 8H KD KC 2S"


def play_unseen(table):
    """Moves that leave a king on what seemed a five, and an eight on what seemed a nine."""
    for source, target, turned in (("b2", "c0", "3D"), ("b1", "c1", "JC")):
        table.put(target, table.take(source))
        table.put(source, turned)


def test_a_cut_is_named_and_what_changed_across_it_is_no_foul():
    table = begun(ROW)
    play_unseen(table)
    table.wait(3)
    assert (table.advice, rules_called(table)) == ([Advice.LOST_TRACK], [])


def test_a_gap_is_named_and_nobody_is_told_that_they_were_late():
    table = begun(ROW)
    table.t += 6
    table.move("b0", "c0", then=0.1)
    table.move("t0", "c0", then=2)
    assert (table.advice, rules_called(table)) == ([Advice.GAP], [])
    assert [event["too_close"] for event in table.events if event["type"] == "race"] == [True]


def test_a_foul_is_called_again_once_the_table_has_been_seen():
    table = begun(ROW)
    table.t += 6
    table.wait(2)
    table.move("t1", "c0", then=1)
    assert rules_called(table) == ["wrong_rank"]


def test_a_time_lapse_is_named_and_nothing_in_it_is_judged():
    table = begun(ROW)
    for number, card in enumerate(["3C", "JH", "7D", "AS", "QH", "4S", "9D", "3H", "JD", "7S"]):
        table.put(f"c{number % 2}", card)
        table.wait(0.13)
    table.wait(1)
    assert (Advice.TIME_LAPSE in table.advice, rules_called(table)) == (True, [])


@pytest.mark.parametrize(("seconds", "fouls"), [(0.8, ["missed_play"]), (3.2, [])])
def test_a_wait_is_no_foul_after_a_card_has_been_carried_in_slow_motion(seconds, fouls):
    table = begun(ROW, "7D QC QD 2H 2C", centre=("5H", "5S"))
    card = table.take("b0")
    for x, y in np.linspace(SPOTS["b0"], SPOTS["c0"], round(15 * seconds)):
        table.piles["c3"] = [{"name": card, "x": x, "y": y, "under_hand": True}]
        table.wait(1 / 15)
    table.piles["c3"].clear()
    table.put("c0", card)
    table.put("b0", "JH")
    table.wait(8)
    assert (rules_called(table), Advice.SLOW_MOTION in table.advice) == (fouls, not fouls)


@pytest.mark.parametrize(("target", "fouls"), [("b0", []), ("c1", ["wrong_rank"])])
def test_of_a_card_that_was_moved_in_a_pause_only_the_way_back_is_excused(target, fouls):
    table = begun("KS 8H KD QC 2S", "6D JC JD 2H 2C", centre=("5H", "5S"))
    table.session.pause()
    table.move("b0", "b1", then=1)
    table.session.play_on()
    table.wait(4)
    table.move("b1", target, then=2)
    assert rules_called(table) == fouls
