"""In a pause the table is followed, and nothing is judged."""

import pytest

from cardref.referee import Seat, read_record
from cardref.referee.actions import Pause
from cardref.reports.figures import figures
from cardref.reports.page import report_html
from cardref.reports.story import Story
from tests.support.scenes import BACK
from tests.support.table import Table
from tests.support.watching import go_live


def spit(record, bottom="6S 8H KD KC 2S", **rules):
    table = Table(bottom, "6D TC TD 2H 2C")
    live = go_live(table, record, ("Ann", "Bob"), rules).game
    table.wait(2.5)
    table.flip("5H", "9S")
    return table, live


def fouls(live):
    return [call.words for call in live.call_list.calls if call.is_foul]


@pytest.mark.parametrize("source", ["b2", "b0"], ids=["illegal", "legal"])
@pytest.mark.parametrize("is_paused", [True, False])
def test_a_card_that_was_moved_in_a_pause_may_go_back(record, source, is_paused):
    table, live = spit(record)
    live.pause(paused=is_paused)
    table.move(source, "c0", then=2)
    live.pause(paused=False)
    table.wait(1.5)
    table.move("c0", source, then=2)
    assert len(fouls(live)) == (0 if is_paused else 1)
    assert b"may have broken" not in report_html([read_record(record)], "", None, [])


def test_a_foul_after_a_pause_is_called(record):
    table, live = spit(record)
    live.pause(paused=True)
    table.move("b0", "c0", then=9)
    live.pause(paused=False)
    table.wait(1)
    table.move("t1", "c0", then=1)
    assert fouls(live) == ["Foul, Bob: ten on a six. Take it back."]


def test_a_round_that_ends_in_a_pause_is_won_and_said_afterwards(record):
    table = Table("6S", "6D TC TD 2H 2C")
    live = go_live(table, record, ("Ann", "Bob")).game
    for place, card in zip(("b1", "b2", "b3", "b4"), ("7S", "8S", "9H", "TS"), strict=True):
        table.put(place, card)
    table.wait(2.5)
    table.flip("5H", "QS")
    table.move("b0", "c0", then=0.6)
    said = len(live.captions.latest)
    live.pause(paused=True)
    for place in ("b1", "b2", "b3", "b4"):
        table.move(place, "c0", then=0.6)
    table.wait(4)
    assert len(live.captions.latest) == said
    live.pause(paused=False)
    assert live.captions.latest[0].words == "Ann wins the round."
    assert isinstance(read_record(record).actions[-1], Pause)
    assert figures(Story.of(read_record(record)))[Seat.BOTTOM].plays == 1


def test_the_count_and_the_turn_are_right_after_a_pause(record):
    table = Table("", "")
    live = go_live(table, record).game
    for place, name in (("s", BACK), ("b0", BACK), ("b0", "2H"), ("t4", BACK), ("t4", "QC")):
        table.put(place, name)
    table.wait(2)
    table.lay("AS", "c0", by="b")
    live.pause(paused=True)
    table.move("b0", "c0", by="b", then=1)
    table.turn("b0", "JD")
    table.lay("9S", "b1", by="b")
    live.pause(paused=False)
    table.wait(1)
    game = live.sheet.game
    assert (game.cards_left(Seat.BOTTOM), game.turn) == (19, Seat.TOP)
