"""When the referee speaks in a round of Spit, and when it holds back."""

import pytest

from cardref.events import Advice
from cardref.referee.actions import Count
from cardref.referee.table import Role, Seat
from cardref.referee.telling import piles_of
from cardref.session.session import Session
from cardref.session.setup import Setup
from tests.support.scenes import BACK
from tests.support.table import Table, begun, rules_called

STUCK = ("4H", "4S")
LIFTED_TOO_BRIEFLY = pytest.mark.xfail(
    strict=True, reason="A spot that is bare for a few frames is too often only a hidden pile."
)


def calls(table, seconds=8):
    """What is said about a still table, each with the seconds that it had been still."""
    table.events.clear()
    table.wait(seconds)
    waits = (pytest.approx(event["decided"] - event["t"], abs=0.1) for event in table.events_of())
    return list(zip(table.said(), waits, strict=True))


def with_stocks(*places):
    table = Table("6S 8H KD KC 2S", "6D TC TD 2H 2C")
    for place in places:
        table.put(place, BACK)
    table.wait(2.5)
    return table


def test_the_opening_spit_follows_ready():
    table = Table("6S 8H KD KC 2S", "6D TC TD 2H 2C")
    assert calls(table) == [("spit", 1.2)]
    assert table.advice == [Advice.READY]


def test_spit_is_called_once_when_both_are_stuck():
    assert calls(begun(centre=STUCK)) == [("spit", 0.8)]


def test_a_hand_over_a_known_card_does_not_hold_back_spit():
    table = begun(centre=STUCK)
    table.covered = {"t2"}
    assert calls(table) == [("spit", 0.8)]


def test_a_pile_that_is_hidden_since_its_card_was_played_holds_back_spit_and_is_named():
    table = begun("5S 8H KD KC 2S", "QD TC TD 2H 2C", centre=("4H", "5D"))
    table.covered = {"b0"}
    table.move("b0", "c0", then=1.5)
    assert calls(table) == [("reminder bottom show_pile", 3)]


def test_spit_waits_for_an_illegal_card_to_be_put_back():
    table = begun("6S 8H KD KC 2S", "QD TC TD 2H 2C", centre=STUCK)
    table.piles["b0"].insert(0, table.piles["b0"][0] | {"name": "JH"})
    table.move("b0", "c0", then=0.7)
    assert table.said("foul") == ["foul wrong_rank bottom 6S 4H"]
    assert calls(table) == [("spit", 4.0)]


def test_spit_waits_for_the_second_flip_but_not_for_ever():
    table = begun(centre=STUCK)
    table.wait(2)
    table.lay("4C", "c0", then=0.4)
    assert calls(table) == [("spit", 1.7)]


def test_a_card_that_is_to_go_back_is_given_time_before_the_one_under_it_is_asked_for():
    table = begun()
    table.move("b1", "b5")
    assert calls(table)[-1] == ("reminder bottom turn_card", 7)


def test_a_card_to_turn_or_a_space_to_fill_is_a_reminder_and_no_foul():
    table = begun("5S 8H KD KC 2S", "QD TC TD 2H 2C", centre=("4H", "5D"))
    table.move("b0", "c0")
    assert calls(table) == [("reminder bottom fill_space", 3)]
    table.move("b1", "b0")
    assert calls(table) == [("reminder bottom turn_card", 3)]


def test_a_card_that_cannot_be_read_is_named_and_holds_back_spit():
    table = begun(centre=STUCK, odds=0.5)
    table.wait(0.5)
    assert calls(table) == [("unreadable centre1 False", 3)]


@pytest.mark.parametrize(("top", "said"), [("QD/KD", "spit"), ("QD/5D", "unreadable")])
def test_a_card_that_cannot_be_named_holds_back_spit_only_if_it_might_fit(top, said):
    table = begun(top=f"{top} TC TD 2H 2C", centre=STUCK)
    assert [call.split()[0] for call, _ in calls(table)] == [said]


def test_an_early_flip_is_a_foul_though_its_card_cannot_be_named():
    table = begun()
    table.lay("JS/QS", "c0", by="b")
    assert [said.split()[1] for said in table.said("foul")] == ["early_spit"]


@pytest.mark.parametrize(("reach", "is_called"), [(["s"], True), ([], False)])
def test_a_card_from_nowhere_is_no_early_flip_if_the_spit_cards_lay_untouched(reach, is_called):
    table = with_stocks("s", "c3")
    table.flip("5H", "9S")
    table.wait(2.5)
    with table.hand_over(*reach):
        table.wait(0.1)
    table.lay("JS", "c0", by="b", then=0.5)
    assert rules_called(table) == ["early_spit"] * is_called


def test_a_missed_play_is_called_once_after_five_seconds():
    assert calls(begun(centre=("4H", "7S"), top="QD TC TD 2H 2C")) == [
        ("foul missed_play bottom 6S", 5)
    ]


def test_a_hidden_card_is_no_missed_play_and_allows_no_spit():
    table = begun(centre=("4H", "5S"), top="QD TC TD 2H 2C")
    table.covered = {"b0"}
    assert calls(table) == []


def test_a_doubtful_card_is_asked_about_and_is_no_missed_play():
    table = begun(centre=("5H", "4S"), top="QD TC TD 2H 2C", odds=0.95)
    assert calls(table) == [("unreadable centre1 False", 5)]


@pytest.mark.parametrize(
    ("flipped", "played", "fouls"), [("4S", "b4", 1), ("AS", "b4", 0), ("KS", "b3", 1)]
)
def test_nobody_is_accused_while_the_game_may_be_spite_and_malice(flipped, played, fouls):
    table = begun("6S 8H KD QC 2S", centre=("AH", flipped))
    table.move(played, "c0" if played == "b4" else "c1")
    table.move("t1", "t2", then=2)
    assert len(table.said("foul")) == fouls


def test_a_round_that_has_begun_is_joined():
    table = Table("6S 8H KD KC 2S", "6D TC TD 2H 2C")
    table.session.setup = Setup("spit")
    table.put("c0", "5H")
    table.put("c1", "9S")
    table.wait(1.5)
    table.move("t0", "c0")
    assert table.said() == ["play top 6D 5H legal"]


def test_a_table_that_is_no_deal_gets_advice_once_and_no_call():
    table = Table("6S 8H KD KC", "6D TC TD 2H")
    table.wait(15)
    assert (table.advice, table.said()) == ([Advice.NOT_A_DEAL], [])


def test_a_row_that_was_swept_up_wins_nothing():
    table = begun()
    table.move("b0", "c0", then=4.5)
    for n in range(5):
        table.piles[f"b{n}"].clear()
    table.wait(3)
    assert table.said("round_over", "game_over") == []


@pytest.mark.parametrize(
    ("rule", "source", "target", "default", "with_it"),
    [
        ("play-equal", "b2", "c1", "wrong_rank", None),
        ("stack-equal", "b3", "b2", "layout_stack", None),
        ("alternate-colours", "t0", "c0", None, "wrong_rank"),
    ],
)
def test_a_house_rule_works_through_the_camera(rule, source, target, default, with_it):
    for rules, foul in (({}, default), ({rule: True}, with_it)):
        table = begun(centre=("5H", "KS"), rules=rules)
        table.move(source, target, then=2)
        assert [said.split()[1] for said in table.said("foul")] == [foul] * bool(foul)


@pytest.mark.parametrize("layout", ["four-piles", "row-of-four"])
def test_a_layout_of_four_is_found_and_played(layout):
    table = begun("6S 8H KD KC", "6D TC TD 2H", rules={"layout": layout})
    table.move("b0", "c0")
    assert table.said() == ["play bottom 6S 5H legal"]


def test_a_row_of_four_is_refilled_from_the_spit_cards():
    table = begun("6S 8H KD KC", "6D TC TD 2H", rules={"layout": "row-of-four"})
    table.move("b0", "c0")
    table.lay("7C", "b0")
    table.move("b0", "c0")
    assert table.said() == ["play bottom 6S 5H legal", "turn bottom 7C", "play bottom 7C 6S legal"]


def test_nobody_must_play_while_a_flip_is_still_to_come():
    table = Table("6S 8H KD KC 2S", "QD TC TD 2H 2C")
    table.wait(2.5)
    table.lay("5D", "c0", by="b", then=7)
    assert table.said() == ["spit", "flip bottom 5D"]


def test_a_player_who_spits_alone_is_not_kept_waiting_for_a_second_flip():
    table = Table("6S 8H KD KC 2S", "QD TC TD 2H 2C")
    table.wait(2.5)
    table.lay("4D", "c0", by="t", then=4)
    table.lay("5D", "c0", by="t", then=7)
    assert table.said("foul") == ["foul missed_play bottom 6S"]


def test_a_pause_in_dealing_is_a_reminder_and_a_misdeal_only_if_play_begins():
    table = Table("6S 8H KD KC", "6D TC TD 2H 2C")
    table.session.setup = Setup("spit")
    table.put("s", BACK)
    table.put("c3", BACK)
    table.wait(6)
    assert table.said() == ["reminder bottom fill_space"]
    table.flip("5H", "9S")
    assert table.said("foul") == ["foul misdeal bottom"]


@pytest.mark.parametrize(("seconds", "fouls"), [(1, []), (3, ["foul early_slap bottom"])])
def test_a_pile_that_is_lifted_and_squared_up_is_no_slap(seconds, fouls):
    table = begun()
    table.move("b0", "c0", then=1)
    with table.hand_over("c0", by="b"):
        pile, table.piles["c0"] = table.piles["c0"], []
    table.wait(seconds)
    table.piles["c0"] = pile
    table.wait(1)
    assert table.said("foul", "spit", "mismatch") == fouls


@pytest.mark.parametrize(("other_pile", "is_called"), [("9S", True), ("9S/TS", False)])
def test_a_flip_is_not_early_if_it_may_answer_one_that_was_not_made_out(other_pile, is_called):
    table = with_stocks("s")
    table.flip("5H", "9S")
    table.wait(2.5)
    with table.hand_over("s", by="t"):
        table.piles["c1"][-1]["name"] = other_pile
    table.wait(0.8)
    table.lay("JS", "c0", by="b", then=0.5)
    assert rules_called(table) == ["early_spit"] * is_called


def test_a_card_that_is_read_again_as_another_suit_is_not_played_on_itself():
    table = begun(bottom="6D 6H KD KC 2S", top="QD TC TD 2H 2C", centre=("5S", "9S"))
    with table.hand_over("b0", "b1", "c0"):
        table.take("b0")
        table.take("b1")
        table.put("c0", "6H")
    table.wait(0.6)
    with table.hand_over("c0"):
        table.piles["c0"][-1]["name"] = "6D"
    table.wait(2.5)
    assert table.said("foul") == []


@pytest.mark.parametrize("cause", ["a card on its way", "glare"])
def test_a_pile_that_may_only_be_hard_to_see_is_no_slap(cause):
    table = begun()
    with table.hand_over("b0", "c0", by="b"):
        table.piles["c0"] = []
        if cause == "glare":
            table.glaring.add("c0")
        else:
            table.take("b0")
    table.wait(3)
    assert table.said("foul") == []


def test_a_card_whose_suit_is_unclear_where_it_lands_is_still_the_card_that_left():
    table = begun()
    with table.hand_over("b1", "b5"):
        table.take("b1")
        table.put("b5", "8D/8H", doubt=0.3)
    table.wait(3)
    assert table.said("foul") == ["foul sixth_pile bottom 8H"]


@pytest.mark.parametrize(("source", "fouls"), [("b0", []), ("b1", ["foul sixth_pile bottom 8H"])])
def test_a_whole_pile_that_moves_to_the_rows_end_is_no_sixth(source, fouls):
    table = begun()
    table.move(source, "b5", then=3)
    assert table.said("foul") == fouls


def test_a_space_that_is_filled_somewhere_else_is_one_move():
    table = begun(bottom="6S 7H KD KC 2S")
    table.piles["b1"].pop(0)
    table.move("b0", "c0")
    table.move("b1", "c0")
    table.move("b4", "b5", then=2)
    assert table.said()[2:] == ["fill bottom 2S"]


@pytest.mark.parametrize(("winner", "piles", "ends"), [("b", 3, 2), ("t", 5, 1)])
def test_only_the_short_row_wins_the_game_though_no_arm_was_seen(winner, piles, ends):
    table = Table("6S 7H 8D", "6D 7C 8C 9H TC")
    table.session.setup = Setup("spit")
    for pile in table.piles.values():
        del pile[:-1]
    table.wait(3)
    table.lay("5H", "c0")
    for n in range(piles):
        table.move(f"{winner}{n}", "c0", then=0.6)
    table.wait(2)  # by the count these rows have more cards, so it looks a little longer
    assert len(table.said("round_over", "game_over")) == ends


def test_a_back_that_passes_for_a_joker_accuses_nobody():
    table = begun()
    table.turn("b1", "XS")
    table.move("b1", "b2", then=2)
    assert table.said("foul") == []


@LIFTED_TOO_BRIEFLY
def test_a_card_that_is_held_over_its_own_place_is_still_in_the_air():
    table = begun()
    first, second = table.take("b0"), table.take("b1")
    table.piles["b1"].clear()
    table.wait(0.4)
    table.put("b1", second, under_hand=True)
    table.wait(0.2)
    table.take("b1")
    table.lay(first, "c0", by="b", then=0.6)
    table.lay(second, "c1", by="b")
    assert table.said("foul") == ["foul two_hands bottom 8H"]


def test_a_card_that_lies_misread_in_the_row_is_not_in_a_second_hand():
    table = begun(bottom="6S 8H KD KC 2S", centre=("5H", "9S"))
    moved = table.take("b1")
    table.wait(0.3)
    table.turn("b1", "4C")  # which no hand that holds two cards could do
    played = table.take("b0")
    table.wait(0.4)
    table.lay(played, "c0", by="b", then=0.3)
    table.lay(moved, "c1", by="b")
    assert table.said("play", "foul") == ["play bottom 6S 5H legal", "play bottom 8H 9S legal"]


def test_an_arm_that_has_just_played_is_still_seen_to_take_the_pile():
    table = begun()
    table.move("b0", "c0", by="b", then=0.67)
    with table.hand_over("c0", by="b"):
        table.piles["c0"].clear()
    table.wait(3)
    assert table.said("foul") == ["foul early_slap bottom"]


@pytest.mark.parametrize(("game", "is_called"), [("spit", True), (None, False)])
def test_players_who_name_the_game_need_not_prove_it(game, is_called):
    table = Table("6S 8H KD KC 2S", "6D TC TD 2H 2C")
    table.session = Session(Setup(game))
    table.wait(2.5)
    table.flip("AH", "AS")
    table.move("b0", "c0", then=2)
    assert rules_called(table) == ["wrong_rank"] * is_called


def test_two_players_whose_cards_land_at_once_are_playing_spit():
    table = Table("6S 8H KD KC 2S", "6D TC TD 2H 2C")
    table.wait(2.5)
    table.lay("AH", "c0", by="b", then=0)
    table.lay("KS", "c1", by="t")
    table.move("b0", "c0", then=2)
    assert table.said("foul", "doubt") == ["foul wrong_rank bottom 6S AH"]


def test_a_card_that_is_held_near_its_place_is_still_in_the_air():
    table = begun(bottom="6S 8H KD KC 2S", centre=("5H", "9S"))
    first, second = table.take("b0"), table.take("b1")
    table.piles["b1"] = []
    table.wait(0.3)
    table.put("behind b1", second)
    table.arm = "b", "behind b1", 0
    table.wait(0.4)
    table.put("c0", first)
    table.wait(0.5)
    with table.hand_over("b1", "behind b1", "c1"):
        table.put("c1", table.take("behind b1"))
    table.covered = {"b1", "behind b1"}
    table.wait(1.5)  # with a hand so near, the card might be only held for a second
    assert table.said("foul") == ["foul two_hands bottom 8H"]


@pytest.mark.parametrize(("reaches", "is_called"), [("b", True), ("bt", False)])
def test_an_early_flip_with_no_arm_is_by_the_only_player_who_reached(reaches, is_called):
    table = with_stocks("s")
    table.lay("5H", "c0", by="b", then=0.3)
    table.lay("9S", "c1", by="t", then=1)
    for by in reaches:
        table.wait(1)
        with table.hand_over("s", by=by):
            pass
    table.lay("JS", "c0", then=0.5)
    assert [said.split()[:3] for said in table.said("foul")] == [
        ["foul", "early_spit", "bottom"]
    ] * is_called


def test_a_reach_whose_flip_was_seen_excuses_no_early_flip():
    table = with_stocks("s")
    table.lay("5H", "c0", by="b", then=0.3)
    with table.hand_over("s", by="t"):
        pass
    table.lay("9S/TS", "c1", by="t", then=1)
    table.lay("JS", "c0", by="b", then=0.5)
    assert [said.split()[:2] for said in table.said("foul", "doubt")] == [["foul", "early_spit"]]


@pytest.mark.parametrize(("left", "is_called"), [(0, True), (3, False)])
def test_no_flip_is_awaited_from_a_player_who_has_none(left, is_called):
    table = begun(centre=STUCK)
    sheet = table.session.sheet
    sheet.apply(Count(table.t, left, sheet.game.cards.stock[Seat.BOTTOM]))
    table.session.umpire.follow_the_record(piles_of(table.session.sheet.game))
    table.wait(2)
    table.lay("4C", "c0", by="t", then=0.5)
    table.move("b1", "c1", by="b", then=2)
    assert rules_called(table) == ["wrong_rank"] * is_called


@pytest.mark.parametrize(
    ("seconds", "fouls"),
    [pytest.param(0.3, ["foul two_hands bottom 8H"], marks=LIFTED_TOO_BRIEFLY), (4, [])],
)
def test_a_card_that_went_missing_long_ago_was_not_held_in_the_other_hand(seconds, fouls):
    table = begun()
    missing = table.take("b1")
    table.wait(seconds)
    first = table.take("b0")
    table.wait(0.3)
    table.lay(first, "c0", then=0.3)
    table.lay(missing, "c1")
    assert table.said("foul") == fouls


def test_piles_that_were_taken_for_spit_cards_join_their_row_once_they_are_turned():
    table = Table("6S 8H KD KC 2S", "6D TC TD")
    table.session.setup = Setup("spit")
    table.put("t3", BACK, y=-95)
    table.put("t4", BACK, y=-95)
    table.wait(1)
    with table.hand_over("t3", "t4"):
        table.put("t3", "2H", y=-95)
        table.put("t4", "2C", y=-95)
    table.wait(3)
    assert table.said() == ["spit"]


def test_spit_waits_for_a_centre_pile_that_is_lifted_to_be_squared():
    table = begun(centre=STUCK)
    table.wait(2)
    table.flip("4D", "4C")
    table.events.clear()
    with table.hand_over("c0", by="b"):
        pile, table.piles["c0"] = table.piles["c0"], []
    table.wait(1.5)
    assert table.said("spit") == []
    table.piles["c0"] = pile
    table.wait(3)
    assert table.said("spit", "foul") == ["spit"]


@pytest.mark.xfail(strict=True, reason="The order has 0.93 when it is told, so the race is close.")
def test_a_winners_card_that_first_shows_as_the_losers_goes_back_was_first():
    table = begun(bottom="6S 8H KD KC 2S", top="4D TC TD 2H 2C")
    first, second = table.take("b0"), table.take("t0")
    table.wait(0.3)
    with table.hand_over("c0", by="b"):
        table.put("c0", first)
    table.lay(second, "c0", by="t", then=0.4)
    with table.hand_over("c0", by="t"):
        table.take("c0")
    table.wait(0.3)
    table.lay(second, "t0", by="t", then=2)
    races = [event for event in table.events if event["type"] == "race"]
    assert [(race["winner"], race["too_close"]) for race in races] == [("bottom", False)]
    assert rules_called(table) == []


def test_a_stray_that_shifts_does_not_restart_the_wait_for_a_play():
    table = Table("6S 8H KD KC 2S", "QD TC TD 2H 2C")
    table.put("c3", "AS", x=330)
    table.wait(2.5)
    table.flip("4H", "7S")
    table.covered.add("c3")
    table.wait(3)
    table.covered.clear()
    table.piles["c3"][-1]["x"] += 12
    table.wait(2.5)
    assert rules_called(table) == ["missed_play"]


def test_a_pile_is_seen_to_be_gone_though_its_last_card_showed_on_its_way():
    table = begun()
    table.take("b0")
    table.put("b0", "6S", x=-152, y=88, under_hand=True)
    table.wait(1 / 15)
    table.move("b0", "c0", by="b", then=2)
    assert len(table.session.umpire.belief.best.standing(Role.ROW, Seat.BOTTOM)) == 4
