"""Spit from one round's last card to the next round's first: the piles, the count and the deal."""

import pytest

from cardref.events import Advice
from cardref.referee.table import Role, Seat
from tests.support.scenes import BACK
from tests.support.table import Table, begun

RUN = ["6S", "7H", "8D", "9C", "TS", "JH", "QD", "KC", "AS", "2H", "3D", "4C", "5S", "6H", "7D"]
IDLE = "3C 3H 3S 4D 4H"
"""A row that the tests never play from."""


def played_out(before_the_last=lambda _: None):
    """The bottom player has played a whole layout onto one pile. Each has ten spit cards left."""
    table = begun(" ".join(RUN[n * (n + 1) // 2] for n in range(5)), IDLE, centre=("5H", "QS"))
    cards = iter(RUN)
    for pile in range(5):
        for depth in range(pile + 1):
            card = next(cards)
            if depth:
                table.turn(f"b{pile}", card)
            if card == RUN[-1]:
                before_the_last(table)
            table.move(f"b{pile}", "c0")
    table.wait(1)
    return table


def drag(table, centre, to):
    """With no hand in sight, so that only the pile's way tells who took it."""
    top = table.piles[centre][-1]["name"]
    with table.hand_over(centre):
        table.piles[centre].clear()
    table.put(to, top, y=210 if to[0] == "b" else -210)
    table.wait(0.3)


def counts(table):
    return [event["counts"] for event in table.events if event["type"] == "standing"]


def clear(table):
    for pile in table.piles.values():
        pile.clear()
    table.wait(3)


@pytest.mark.parametrize(("bottoms", "tops", "held"), [("c1", "c0", 11), ("c0", "c1", 26)])
def test_the_count_follows_who_drags_which_pile(bottoms, tops, held):
    table = played_out()
    drag(table, bottoms, "b5")
    drag(table, tops, "t5")
    table.wait(2)
    assert counts(table) == [{"bottom": held, "top": 52 - held}]
    assert table.said("single_pile") == ["single_pile bottom"] * (held < 15)


def test_no_count_is_given_of_a_round_in_which_the_camera_was_away():
    def look_away(table):
        table.t += 6
        table.wait(2)

    table = played_out(look_away)
    table.wait(8)
    assert (table.said("round_over"), counts(table)) == (["round_over bottom"], [])


@pytest.mark.parametrize("stops_after", [1, 2, 3, 4])
def test_a_deal_that_stops_for_talk_is_waited_for_and_stays_the_same_game(stops_after):
    table = played_out()
    sheet = table.session.sheet
    drag(table, "c0", "b5")
    drag(table, "c1", "t5")
    table.wait(2)
    clear(table)
    table.events.clear()
    table.put("s", BACK)
    for n, card in enumerate(["2H", "TD", "TC", "6D", "JS"]):
        table.lay(card, f"t{n}", by="t", then=0.3 + 6 * (n + 1 == stops_after))
        table.lay(RUN[n], f"b{n}", by="b", then=0.3) if n < stops_after else None
    table.wait(6)
    assert table.said() == []
    for n in range(stops_after, 5):
        table.lay(RUN[n], f"b{n}", by="b", then=0.3)
    table.wait(3)
    assert (table.said(), table.session.sheet) == (["spit"], sheet)


def test_another_game_after_a_round_is_taken_up_when_its_play_shows_it():
    table = played_out()
    clear(table)
    table.events.clear()
    for place in ("s", "c2", "b4", "t0"):
        table.put(place, BACK)
    table.flip("5H", "9S")
    table.wait(3)
    assert (table.said(), table.session.sheet.record.game) == ([], "spit")
    table.lay("6D", "c0", by="b")
    assert table.session.sheet.record.game == "speed"
    assert table.said("play") == ["play bottom 6D 5H legal"]


def test_a_row_with_one_card_across_from_it_is_not_called_a_game():
    table = Table("6D AC 7C 6C 6S", "2H")
    table.wait(8)
    assert (table.said(), table.session.sheet) == ([], None)


def last_cards():
    table = begun("6S 7H 8D 9C TS", "JD TH 9D 8C 7C", centre=("5H", "QS"))
    for pile in table.piles.values():
        del pile[:-1]
    for n in range(4):
        table.move(f"b{n}", "c0", by="b")
        table.move(f"t{n}", "c1", by="t")
    return table


@pytest.mark.parametrize("first", ["b", "t"])
def test_when_both_go_out_the_round_is_won_by_the_first(first):
    table = last_cards()
    for seat in sorted("bt", key=lambda seat: seat != first):
        table.move(f"{seat}4", "c0" if seat == "b" else "c1", by=seat, then=0.2)
    table.wait(3)
    assert [said[:12] for said in table.said("round_over")] == [f"round_over {first}"]


def test_when_both_go_out_at_once_the_players_decide_by_taking_the_piles():
    table = last_cards()
    with table.hand_over("b4", "t4", "c0", "c1"):
        table.put("c0", table.take("b4"))
        table.put("c1", table.take("t4"))
    table.wait(4)
    assert (table.said("round_over"), table.advice[-1]) == ([], Advice.DEAD_HEAT)
    drag(table, "c1", "t5")
    table.wait(1)
    assert table.said("round_over") == ["round_over top"]


def test_the_box_does_not_stand_in_for_the_last_pile_of_a_row_that_has_its_ace():
    table = Table("6S 8H KD KC 2S", "AS TC TD 2H")
    table.put("t4", BACK)
    table.put("c3", "AS", x=-228, y=-130)
    table.wait(4)
    assert table.said() == []


def test_a_row_that_is_being_swept_up_across_from_a_dragged_pile_is_no_deal():
    table = played_out()
    for pile in (table.piles[f"t{n}"] for n in range(5)):
        pile[-1]["y"] -= 12
    drag(table, "c1", "b2")
    table.piles["b2"][-1]["y"] = 130
    table.wait(8)
    assert (len(counts(table)), table.said("spit")) == (1, [])


def test_five_piles_of_fewer_than_fifteen_cards_take_none_from_the_other_player():
    table = played_out()
    drag(table, "c1", "b5")
    drag(table, "c0", "t5")
    table.wait(2)
    clear(table)
    for n, card in enumerate(["2H", "TD", "TC", "6D", "JS"]):
        table.lay(card, f"t{n}", by="t", then=0.3)
        table.lay(RUN[n], f"b{n}", by="b", then=0.3)
    table.wait(3)
    cards = table.session.sheet.game.cards
    held = {seat: (cards.in_layout(seat), cards.in_stock(seat)) for seat in cards.opponent}
    assert held == {"bottom": (11, 0), "top": (15, 26)}


def misdealt():
    table = Table("6S 8H KD KC 2S", "6D TC TD 2H 2C")
    table.wait(0.1)
    table.lay("QH", "t5", by="t", then=5)
    assert table.said() == ["foul misdeal top"]
    return table


@pytest.mark.parametrize("card", ["6S", "QH/JH"], ids=["twin", "hard to name"])
def test_a_sixth_pile_that_may_be_misread_is_only_a_doubt(card):
    table = Table("6S 8H KD KC 2S", "6D TC TD 2H 2C")
    table.wait(0.1)
    table.lay(card, "t5", by="t", then=5)
    assert table.said("foul", "doubt") == ["doubt misdeal top None"]


def test_a_pile_too_many_may_simply_be_taken_away():
    table = misdealt()
    with table.hand_over("t5", by="t"):
        table.take("t5")
    table.wait(3)
    assert table.said() == ["foul misdeal top", "spit"]


def test_a_row_that_is_dealt_again_takes_the_place_of_the_misdeal():
    table = misdealt()
    for n in range(6):
        table.piles[f"t{n}"].clear()
    table.wait(2)
    for n, card in enumerate(["3C", "JH", "7D", "4S", "9D"]):
        table.lay(card, f"t{n}", by="t", then=0.3)
    table.wait(3)
    row = table.session.sheet.game.table.tops(Role.ROW, Seat.TOP).values()
    assert (table.said()[-1], sorted(map(str, row))) == ("spit", ["3C", "4S", "7D", "9D", "JH"])


def deal_beside_the_box(after):
    """The box lies where a pile might, and the last card is turned a moment after the rest."""
    table = Table("", "")
    table.put("c3", "AS", x=235, y=-110)
    table.wait(after)
    for n, card in enumerate(["2H", "TD", "TC", "6D", "JS"]):
        table.put(f"b{n}", RUN[n])
        table.put(f"t{n}", BACK if n == 1 else card)
    return table


def test_the_box_that_has_lain_there_all_along_does_not_finish_a_deal():
    table = deal_beside_the_box(after=40)
    table.wait(4)
    assert table.said() == []


@pytest.mark.parametrize("after", [0.1, 40])
def test_the_last_card_of_a_deal_takes_the_place_of_the_box(after):
    table = deal_beside_the_box(after)
    table.wait(0.6)
    table.put("t1", "TD")
    table.wait(3)
    row = table.session.sheet.game.table.tops(Role.ROW, Seat.TOP).values()
    assert sorted(map(str, row)) == ["2H", "6D", "JS", "TC", "TD"]
