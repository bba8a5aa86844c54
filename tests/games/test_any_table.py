"""Strays, games that have begun, cards that land badly, and the reasons for a call."""

import json

import pytest

from cardref.events import Advice
from cardref.referee.actions import Alternative
from cardref.referee.table import Role
from cardref.tracking.grounds import CALLS
from tests.support.fixtures import FIXTURES
from tests.support.scenes import BACK
from tests.support.table import Table, begun, rules_called, spite_and_malice

STRAYS = ["AS", "joker", "4D"]


@pytest.mark.parametrize("stray", STRAYS)
@pytest.mark.parametrize(("x", "y"), [(205, 0), (-330, 130), (300, -200)])
def test_a_stray_beside_a_deal_of_spit_changes_no_call(stray, x, y):
    table = Table("6S 8H KD KC 2S", "6D TC TD 2H 2C")
    table.put("c3", stray, x=x, y=y)
    table.wait(2.5)
    table.flip("5H", "9S")
    table.move("t1", "c0", then=1)
    assert table.said("spit", "play", "foul") == [
        "spit",
        "play top TC 5H illegal",
        "foul wrong_rank top TC 5H",
    ]


def test_a_joker_may_stand_for_the_missing_pile():
    table = Table("6S 8H KD KC 2S", "6D TC TD 2H 2C")
    table.put("c1", "joker")
    table.wait(2.5)
    table.lay("5H", "c0", by="t")
    table.move("b0", "c0")
    assert table.said("spit", "play") == ["spit", "play bottom 6S 5H legal"]


def test_the_box_is_no_third_player():
    table = Table("", "")
    for place, name in (("s", BACK), ("b0", "9H"), ("t4", "QC")):
        table.put(place, name)
    table.put("c3", "AS", x=300, angle=70)
    table.wait(2)
    table.lay("KH", "b1", by="b")
    table.lay("8S", "t1", by="t")
    assert table.session.sheet.game.seats == ("bottom", "top")
    assert table.said("discard", "foul") == ["discard bottom KH", "discard top 8S"]


def deal_spit_slowly(table):
    """Two piles, which lie as pay-off piles do, and then the others in turn."""
    for place, name in (("s", BACK), ("b0", "4D"), ("t4", "JS")):
        table.put(place, name)
    table.wait(0.5)
    for n, (near, far) in enumerate([("8H", "2H"), ("KD", "TD"), ("KC", "TC"), ("2S", "6D")], 1):
        table.lay(near, f"b{n}", by="b", then=0.6)
        table.lay(far, f"t{4 - n}", by="t", then=0.6)
    table.put("c3", BACK)
    table.wait(3)
    table.flip("5H", "9S")


def test_a_deal_of_spit_that_began_like_spite_and_malice_is_refereed_as_spit():
    table = Table("", "")
    deal_spit_slowly(table)
    table.move("b0", "c0", then=1)
    table.move("b1", "c1", then=1)
    assert table.session.sheet.record.game == "spit"
    assert (table.said("play")[-1], rules_called(table)) == ("play bottom 8H 9S legal", [])


def test_the_next_rounds_deal_is_not_taken_for_another_game_while_it_is_half_made():
    table = begun("6S 7H 8D 9C TS", centre=("5H", "QS"))
    sheet = table.session.sheet
    for n in range(5):
        del table.piles[f"b{n}"][:-1]
        table.move(f"b{n}", "c0")
    table.wait(4)
    assert table.said("round_over") == ["round_over bottom"]
    for pile in table.piles.values():
        pile.clear()
    table.wait(3)
    deal_spit_slowly(table)
    assert table.session.sheet is sheet


def test_a_round_of_spit_is_joined_with_the_game_unnamed():
    table = Table("6S 8H KD KC 2S", "6D TC TD 2H 2C")
    table.put("c0", "5H")
    table.put("c1", "9S")
    table.wait(1.5)
    table.move("t0", "c0")
    table.move("t1", "c1")
    table.move("b2", "c0", then=1)
    assert Advice.JOINED in table.advice
    assert table.said("foul") == ["foul wrong_rank bottom KD 6D"]


def joined_spite_and_malice(payoff, side):
    table = Table("", "")
    for place, name in (("s", BACK), ("c0", "3S"), (payoff, BACK), (payoff, "9H"), (side, "KH")):
        table.put(place, name)
    for place, name in (("b2", "JD"), ("t2", "7C"), ("t3", "8S"), ("t4", BACK), ("t4", "QC")):
        table.put(place, name)
    table.wait(2)
    return table


ONLY_DOUBTED = pytest.mark.xfail(strict=True, reason="Its score is just short of the threshold.")


@pytest.mark.parametrize(
    ("payoff", "side"), [("b1", "b3"), pytest.param("b3", "b1", marks=ONLY_DOUBTED)]
)
def test_spite_and_malice_is_joined_and_its_payoff_piles_are_asked_for(payoff, side):
    table = joined_spite_and_malice(payoff, side)
    assert table.advice == [Advice.READY, Advice.JOINED, Advice.SHOW_PAYOFF]
    with table.hand_over(payoff, by="b"):
        card = table.take(payoff)
    table.wait(0.6)
    table.lay(card, payoff, by="b", then=2)
    table.lay("4D", "c0", by="b")
    table.move(payoff, side, by="b", then=2)
    assert table.said("play") == ["play bottom 4D 3S legal"]
    assert rules_called(table) == ["payoff_to_side"]


def test_the_box_in_the_middle_of_a_joined_game_is_no_stack_that_a_two_must_go_on():
    table = Table("", "")
    for place, name in (("s", BACK), ("c0", "AS"), ("b1", "2H"), ("b2", "KC"), ("t2", "TC")):
        table.put(place, name)
    table.put("t3", "9D")
    table.wait(3)
    for card, place in (("KH", "b2"), ("TS", "t2"), ("JC", "b2"), ("9S", "t2"), ("7D", "b2")):
        table.lay(card, place, by=place[0], then=2.5)
    assert (len(table.said("discard")), rules_called(table)) == (5, [])
    assert table.session.umpire.belief.best.standing(Role.CENTRE) == {}


def test_a_card_that_lands_face_down_is_asked_about_and_is_no_foul():
    table = begun()
    with table.hand_over("b0", "c0"):
        card = table.take("b0")
        table.put("c0", BACK)
    table.wait(3)
    table.turn("c0", card)
    table.wait(2.5)
    assert table.advice == [Advice.TURN_CENTRE]
    assert table.said("play", "foul") == ["play bottom 6S 5H legal"]


def test_a_card_that_lands_wide_is_on_the_pile_that_it_was_meant_for():
    table = begun(top="7D TC TD 2H 2C", centre=("5H", "QS"))
    with table.hand_over("b0", "s"):
        table.put("s", table.take("b0"), x=-120)
    table.wait(2.5)
    assert table.advice == [Advice.STRAIGHTEN]
    table.move("t0", "s", x=-100, then=2.5)
    assert [said.split()[:4] for said in table.said("play", "foul")] == [
        ["play", "bottom", "6S", "5H"],
        ["play", "top", "7D", "6S"],
    ]


def test_when_both_flip_the_foul_is_that_of_the_player_who_had_the_play():
    table = begun("6S 4D KD KC 2S", "QD JC JD 2H 2C", centre=("5H", "4S"))
    table.wait(1.5)
    table.lay("9C", "c1", by="t", then=0.2)
    table.lay("9D", "c0", by="b", then=2)
    assert [said.split()[:3] for said in table.said("foul")] == [["foul", "missed_play", "bottom"]]


def test_a_hand_that_is_fanned_in_view_is_no_discard():
    table = spite_and_malice()
    for number, card in enumerate(["4D", "JS", "7H"] * 2):
        table.piles["b3"].clear()
        table.put("b3", card, y=190 + 4 * number, angle=10 * number, under_hand=True)
        table.wait(1)
    assert table.said() == []


def test_a_foul_carries_its_probability_and_the_best_innocent_explanation():
    table = begun()
    table.move("t1", "c0", then=1)
    (foul,) = (event for event in table.events if event["type"] == "foul")
    assert foul["probability"] == CALLS.frequencies["wrong_rank"]
    assert foul["alternative"] in set(Alternative)


@pytest.mark.parametrize(("seconds", "is_wary"), [(1, True), (40, False)])
def test_guesses_weigh_against_blame_for_a_while_but_excuse_no_plain_foul(seconds, is_wary):
    table = begun("6S 7H 8D 9C 2S", "6D KC KD 2H 2C", centre=("5H", "4S"))
    with table.hand_over("b0", "b1", "b2", "b3", "c0"):
        for place in ("b0", "b1", "b2", "b3"):
            table.put("c0", table.take(place))
            table.wait(0.5)
    for place, name in (("b1", "QH"), ("b2", "QS"), ("b3", "QD")):
        table.turn(place, name)
    table.wait(seconds)
    table.flip("7S", "9S")
    table.wait(0.5)
    assert (table.session.umpire.decisions.guesswork(table.t) > 1) is is_wary
    table.move("t3", "c0", then=3)
    assert rules_called(table) == ["wrong_rank"]


def test_players_who_go_on_after_a_win_begin_no_new_game(cardref):
    done = cardref("replay", FIXTURES / "partners.mp4", "--json")
    kinds = [json.loads(line)["type"] for line in done.stdout.splitlines()]
    assert (kinds.count("opening"), kinds.count("game_over")) == (1, 1)


def test_a_table_that_is_seen_only_in_stills_is_named_no_game():
    table = Table("", "", fps=1)
    for place, name in (("s", BACK), ("b0", "9H"), ("t4", "QC")):
        table.put(place, name)
    table.wait(10)
    assert (table.session.sheet, Advice.FEW_FRAMES in table.advice) == (None, True)
