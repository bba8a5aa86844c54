"""Spite and Malice through the camera, where hands are hidden and cards have twins."""

from dataclasses import replace

import pytest

from cardref.referee.corrections import rule_on
from cardref.referee.telling import piles_of
from tests.support.scenes import BACK
from tests.support.table import Table, rules_called, spite_and_malice


def draw(table, by):
    with table.hand_over("s", by=by):
        table.wait(0.2)
    table.wait(0.5)


def test_a_turn_is_plays_and_then_a_discard():
    table = spite_and_malice()
    table.lay("AS", "c0", by="b")
    table.lay("2D", "c0", by="b")
    table.lay("KH", "b1", by="b")
    assert table.said()[:3] == [
        "play bottom AS None legal",
        "play bottom 2D AS legal",
        "discard bottom KH",
    ]
    assert (table.events_of()[3]["seat"], table.events_of()[3]["payoff"]) == (
        "top",
        {"bottom": 20, "top": 20},
    )


def test_the_game_is_won_by_the_last_payoff_card_and_not_by_lifting_it():
    table = spite_and_malice("AH", payoff=2)
    table.move("b0", "c0", by="b")
    table.turn("b0", "2H")
    card = table.take("b0")
    table.wait(1)
    assert table.said("game_over") == []
    table.lay(card, "c0", by="b")
    assert table.said("game_over") == ["game_over bottom"]


def test_a_discard_on_its_twin_passes_the_turn_and_accuses_nobody():
    table = spite_and_malice()
    table.lay("KH", "b1", by="b")
    table.lay("8S", "t1", by="t")
    draw(table, "b")
    with table.hand_over("b1", by="b"):
        table.put("b1", "KH", angle=4)
    table.wait(1)
    draw(table, "t")
    table.lay("AS", "c0", by="t", then=2.5)
    assert table.said("discard", "foul")[2:] == ["discard bottom KH"]
    assert table.said("play") == ["play top AS None legal"]


@pytest.mark.parametrize(
    ("rules", "card", "fouls"),
    [({}, "KS", 1), ({"preset": "kings-wild"}, "KS", 0), ({"jokers-wild": True}, "joker", 0)],
)
def test_a_wild_card_counts_as_the_next_rank(rules, card, fouls):
    table = spite_and_malice(**rules)
    table.lay("AS", "c0", by="b")
    table.lay(card, "c0", by="b", then=2)
    assert len(table.said("foul")) == fouls
    if not fouls:
        table.lay("3D", "c0", by="b", then=2)
        assert table.said("play")[-1].endswith("legal")
        assert table.said("foul", "doubt") == []


@pytest.mark.parametrize(("must_play", "fouls"), [("always", 1), ("aces", 0), ("never", 0)])
def test_a_discard_that_fits_is_a_missed_play_by_the_house_rule(must_play, fouls):
    table = spite_and_malice(must_play=must_play)
    table.lay("AS", "c0", by="b")
    table.lay("2D", "b1", by="b")
    assert table.said("foul") == ["foul missed_play bottom 2D AS 2D"] * fouls


def test_a_finished_stack_is_cleared_and_begun_again():
    table = spite_and_malice("KD", "KC")
    for rank in "A23456789TJQK":
        table.lay(f"{rank}S", "c0", by="b", then=0.5)
    with table.hand_over("c0", by="b"):
        table.piles["c0"].clear()
    table.wait(1)
    table.lay("AH", "c0", by="b")
    assert table.said()[-2:] == ["collect None 13", "play bottom AH None legal"]


def test_a_hand_that_is_laid_down_is_no_side_stack():
    table = spite_and_malice()
    table.lay("AS", "c0", by="b")
    table.lay(BACK, "b2", by="b", then=3)
    assert table.said() == ["play bottom AS None legal"]


def under_way(table=None):
    """Each has had a turn, and the bottom player has drawn for the next."""
    table = table or spite_and_malice()
    table.lay("KH", "b1", by="b")
    table.lay("8S", "t1", by="t")
    draw(table, "b")
    table.events.clear()
    return table


def forget_to_draw(table):
    """The bottom player discards, and so does the top one, with no draw between."""
    table.lay("7D", "b2", by="b")
    table.lay("7C", "t2", by="t")


def built_up(ranks, payoff="5D"):
    table = spite_and_malice(payoff, "5C")
    for rank in ranks:
        table.lay(f"{rank}S", "c0", by="b", then=0.5)
    table.wait(2)  # an arm that comes so often seems to rest there, and so names nobody
    table.events.clear()
    return table


@pytest.mark.parametrize(
    ("stack", "top", "seconds"),
    [("", "2D", 0), ("A", "3D", 0), ("A", "5D", 1), ("A23456789TJQ", "AD", 0.7)],
)
def test_a_run_that_is_laid_in_one_reach_is_no_foul(stack, top, seconds):
    table = built_up(stack)
    with table.hand_over("c0", by="b"):
        table.wait(seconds)
        table.put("c0", top)
    table.wait(3)
    assert table.said("foul") == []


def test_a_draw_that_follows_the_discard_at_once_is_a_draw():
    table = under_way()
    table.lay("7D", "b2", by="b", then=0)
    draw(table, "t")
    table.lay("AS", "c0", by="t", then=2)
    assert table.said("play", "foul") == ["play top AS None legal"]


@pytest.mark.parametrize(("draws_show", "fouls"), [(True, ["foul no_draw top"]), (False, [])])
def test_a_missing_draw_is_a_foul_only_where_draws_show(draws_show, fouls):
    table = spite_and_malice()
    table.lay("KH", "b1", by="b")
    table.lay("8S", "t1", by="t")
    if draws_show:
        draw(table, "b")
    forget_to_draw(table)
    assert table.said("foul") == fouls


@pytest.mark.parametrize(("discarded", "is_called"), [(False, True), (True, False)])
def test_a_card_that_lies_on_no_pile_may_be_the_discard_that_passed_the_turn(discarded, is_called):
    table = spite_and_malice()
    table.lay("AS", "c0", by="b")
    if discarded:
        table.put("b2", "9D", camera=replace(table.camera, elevation=40))  # it does not look flat
    table.wait(1)
    table.lay("2D/8D", "c0", by="t", then=2)
    assert rules_called(table) == ["out_of_turn"] * is_called


def test_a_card_that_appears_with_no_hand_over_it_accuses_nobody():
    table = under_way()
    table.lay("7D", "b2", by="b")
    table.put("c0", "AS")
    table.wait(2)
    assert table.said("foul") == []


def test_a_card_that_is_held_while_thinking_is_no_discard():
    table = under_way()
    card = table.take("b1")
    table.wait(10)
    table.lay(card, "b1", by="b")
    table.lay("AS", "c0", by="b")
    assert table.said() == ["play bottom AS None legal"]


def test_a_side_stack_that_is_slid_to_a_free_spot_is_no_foul():
    table = built_up("A")
    table.lay("3H", "b1", by="b")
    table.lay("8S", "t1", by="t")
    draw(table, "b")
    table.lay("7D", "b2", by="b")
    draw(table, "t")
    table.lay("7C", "t2", by="t")
    draw(table, "b")
    table.lay("2S", "c0", by="b")
    table.move("b1", "c0", by="b", then=1)
    table.move("b2", "b1", by="b", then=3)
    assert table.said("foul") == []


def test_a_finished_stack_that_is_put_away_face_up_is_no_discard():
    table = built_up("A23456789TJQK")
    with table.hand_over("c0", by="b"):
        table.piles["c0"].clear()
    table.wait(0.5)
    table.lay("KS", "b5", by="b", then=2)
    table.lay("AH", "c0", by="b", then=2)
    assert table.said() == ["collect None 13", "play bottom AH None legal"]


def test_a_last_king_that_is_swept_away_with_its_stack_wins():
    table = built_up("A23456789TJQ", "KD")
    with table.hand_over("b0", "c0", by="b"):
        table.piles["b0"].clear()
        table.piles["c0"].clear()
    table.wait(4)
    assert table.said() == ["play bottom KD QS legal", "collect None 13", "game_over bottom"]


def test_play_goes_on_after_a_win_is_overruled():
    table = spite_and_malice("AH", payoff=1)
    table.piles["b0"].pop(0)
    table.move("b0", "c0", by="b", then=1)
    rule_on(table.session.sheet, len(table.session.sheet.record.actions) - 1, upheld=False)
    table.session.umpire.follow_the_record(piles_of(table.session.sheet.game))
    table.lay("2H", "c0", by="b")
    assert table.said()[1:] == ["game_over bottom", "play bottom 2H AH legal"]


def test_with_no_stock_in_sight_nobody_is_accused_until_it_is_plainly_this_game():
    table = Table("9H", "")
    table.put("t4", "QC")
    table.wait(3)
    table.lay("AD", "b1", by="b")
    table.lay("8S", "t1", by="t")
    assert table.said("foul") == []
    table.move("b1", "c0", by="b", then=2)
    table.lay("9S", "c0", by="b", then=2)
    assert table.said("foul") == ["foul wrong_rank bottom 9S AD"]


def test_a_missed_play_is_called_straight_after_the_other_players():
    table = built_up("A")
    table.lay("2D", "b1", by="b")
    table.lay("2C", "t1", by="t")
    assert [foul.split()[1:3] for foul in table.said("foul")] == [
        ["missed_play", "bottom"],
        ["missed_play", "top"],
    ]


@pytest.mark.parametrize(("card", "is_called"), [("2C", True), ("2H", False)])
def test_a_discard_on_its_own_rank_is_sure_if_its_colour_differs(card, is_called):
    table = under_way()
    table.lay("2D", "b2", by="b")
    draw(table, "t")
    table.lay("AS", "c0", by="t")
    table.lay("7C", "t2", by="t")
    draw(table, "b")
    with table.hand_over("b2"):  # no arm shows
        table.put("b2", card, angle=8)
    table.wait(2)
    assert rules_called(table) == ["missed_play"] * is_called


@pytest.mark.xfail(strict=True, reason="The two readings leave it a doubt, and not a foul.")
def test_a_court_that_is_read_differently_where_it_lands_is_still_the_card_that_left():
    table = spite_and_malice("QD/JD")
    with table.hand_over("b0", "b1", by="b"):
        table.take("b0")
        table.put("b1", "KD/JD")
    table.wait(2)
    with table.hand_over("b1", "b0", by="b"):
        table.take("b1")
        table.put("b0", "KD/JD")
    table.wait(2)
    assert [said.split()[:2] for said in table.said()] == [
        ["foul", "payoff_to_side"],
        ["put_back", "bottom"],
    ]


@pytest.mark.parametrize(("doubt", "is_called"), [(0.02, True), (0.2, False)])
def test_the_rules_settle_a_slight_doubt_about_a_card_that_fits(doubt, is_called):
    table = built_up("A")
    with table.hand_over("c0", by="b"):
        table.put("c0", "2D/4D", doubt=doubt)
    table.wait(1)
    table.lay("3C", "b1", by="b")
    assert rules_called(table) == ["missed_play"] * is_called


def test_a_stock_that_was_overlooked_at_the_deal_is_watched_once_it_shows():
    table = Table("9H", "")
    table.put("t4", "QC")
    table.wait(3)
    table.put("s", BACK)
    table.lay("AS", "c0", by="b")
    under_way(table)
    forget_to_draw(table)
    assert table.said("foul") == ["foul no_draw top"]


def test_a_card_that_is_lifted_off_its_twin_is_not_judged_as_a_discard():
    table = under_way()
    table.lay("AS", "c0", by="b")
    table.lay("2D", "b2", by="b")
    table.lay("7C", "t2", by="t")
    draw(table, "b")
    table.events.clear()
    table.put("b1", "KH")  # a discard that went unseen
    table.move("b1", "b3", by="b", then=2)
    assert table.said("foul") == []


def test_a_hand_whose_fingers_do_not_show_may_have_drawn():
    table = under_way()
    table.lay("7D", "b2", by="b")
    with table.hand_over("short of s"):
        table.wait(0.1)
    table.wait(1)
    table.lay("7C", "t2", by="t")
    assert table.said("discard", "foul") == ["discard bottom 7D", "discard top 7C"]


def test_a_card_that_seems_overlapped_as_it_lands_is_judged_once_it_is_plain():
    table = built_up("A")
    with table.hand_over("c0", by="b"):
        table.put("c0", "9H", under_card=True)
    table.wait(0.14)
    table.piles["c0"][-1]["under_card"] = False
    table.wait(1)
    assert table.said("foul", "doubt") == ["foul wrong_rank bottom 9H AS"]


def test_a_card_that_was_plain_where_it_lay_stays_known_on_a_centre_stack():
    table = built_up("A", payoff="2D")
    with table.hand_over("b0", "c0", by="b"):
        table.take("b0")
        table.put("c0", "2D/4D", doubt=0.2)
    table.wait(1)
    table.turn("b0", "9H")  # or the discard might be that card, turned up beside its pile
    table.lay("3C", "b1", by="b")
    assert [said.split()[:2] for said in table.said("foul", "doubt")] == [["foul", "missed_play"]]


def test_full_side_stacks_with_no_ace_yet_are_not_taken_for_a_deal_of_spit():
    table = spite_and_malice()
    for number, rank in zip("11234", "8769T", strict=True):
        table.lay(f"{rank}D", f"b{number}", by="b")
        draw(table, "t")
        table.lay(f"{rank}S", f"t{int(number) - 1}", by="t")
        draw(table, "b")
    table.wait(4)
    table.lay("AS", "c0", by="b")
    assert table.said("spit", "play") == ["play bottom AS None legal"]


def test_a_discard_beside_a_twin_that_no_hand_touched_is_judged():
    table = under_way()
    table.lay("2D", "b2", by="b")
    draw(table, "t")
    table.lay("AS", "c0", by="t")
    table.lay("7C", "t2", by="t")
    draw(table, "b")
    table.lay("2D", "b3", by="b", then=2)
    assert [said.split()[:2] for said in table.said("foul", "doubt")] == [["foul", "missed_play"]]


def test_what_cannot_be_named_begins_no_centre_stack():
    table = spite_and_malice()
    table.put("c2", "5H", odds=0.3)
    table.wait(2)
    table.covered.add("c2")  # and it is never seen again
    table.move("b0", "b1", by="b", then=2)
    assert [said.split()[:2] for said in table.said()] == [["foul", "payoff_to_side"]]


def test_a_stock_that_only_the_detector_sees_is_still_watched():
    table = under_way()
    whole = table.scene

    def without_backs():
        scene = whole()
        return replace(scene, sightings=[seen for seen in scene.sightings if seen.reading])

    table.scene = without_backs
    forget_to_draw(table)
    assert table.said("foul") == ["foul no_draw top"]


def test_a_court_that_is_read_as_another_with_no_arm_passes_no_turn_for_sure():
    table = under_way()
    table.lay("7D", "b2", by="b")
    draw(table, "t")
    table.lay("QH", "t2", by="t")
    draw(table, "b")
    table.lay("7C", "b2", by="b")
    draw(table, "t")
    with table.hand_over("t2"):
        table.put("t2", "JH/QH", doubt=0.03)
    table.wait(1)
    table.lay("9D", "t3", by="t", then=2)
    assert table.said("foul") == []


@pytest.mark.parametrize("frames", range(6))
def test_a_long_reach_that_ends_as_the_first_card_is_told_was_a_draw(frames):
    table = under_way()
    table.lay("7D", "b2", by="b")
    table.covered = {"s"}
    table.wait(2)
    table.lay("AS", "c0", by="t", then=frames / 15)
    table.covered = set()
    table.wait(2)
    assert table.said("play", "foul") == ["play top AS None legal"]


@pytest.mark.parametrize(("hands", "fouls"), [([None], ["foul no_draw bottom"]), ([None, "t"], [])])
def test_an_unknown_hand_that_comes_before_the_next_players_may_have_drawn_early(hands, fouls):
    table = under_way()
    table.lay("7D", "b2", by="b")
    for by in hands:
        draw(table, by)
    table.lay("7C", "t2", by="t")
    table.lay("9D", "b3", by="b")
    assert table.said("foul") == fouls


def test_a_centre_court_that_is_read_as_the_next_is_no_play():
    table = built_up("A23456789TJQ")
    table.lay("3D", "b1", by="b")
    draw(table, "t")
    table.lay("7C", "t1", by="t")
    with table.hand_over("c0"):
        table.piles["c0"][-1]["name"] = "KS"
    table.wait(3)
    assert table.said("play", "foul") == []


@pytest.mark.parametrize("again", ["JH", "KH", "QD"])
def test_a_side_court_that_is_read_as_another_under_a_passing_arm_is_no_foul(again):
    table = under_way()
    table.lay("QH", "b2", by="b")
    draw(table, "t")
    with table.hand_over("b2", by="b"):
        table.piles["b2"][-1]["name"] = again
    table.wait(3)
    table.lay("AS", "c0", by="t", then=2)
    assert table.said("foul") == []


@pytest.mark.xfail(strict=True, reason="It may be the court that lay there, read another way.")
def test_a_doubtful_court_that_an_arm_carries_onto_another_court_is_judged():
    table = under_way(spite_and_malice("JH"))
    table.lay("QH/JH", "b2", by="b")
    draw(table, "t")
    table.lay("7C", "t2", by="t")
    draw(table, "b")
    table.move("b2", "b0", by="b", then=2.5, angle=15)
    assert [said.split()[:2] for said in table.said("foul")] == [["foul", "side_to_payoff"]]


def test_a_discard_is_told_though_a_finger_rests_on_it():
    table = spite_and_malice()
    with table.hand_over("b1", by="b"):
        table.put("b1", "KH", under_hand=True)
    table.wait(5)
    assert table.said("discard") == ["discard bottom KH"]


def test_a_player_who_was_overlooked_at_the_deal_is_seated_once_they_play():
    table = Table("", "")
    table.camera = replace(table.camera, pixels_per_mm=0.9)
    table.put("s", BACK, x=0)
    table.put("b0", "9H", y=260)
    table.put("t4", "QC", y=-260)
    table.wait(2)
    table.put("b1", "KH", y=260)
    table.wait(2)
    assert len(table.session.sheet.game.seats) == 2
    table.put("c0", "7D", x=-260, y=-152, angle=90)
    for number, card in enumerate(["JS", "8C", "5D"], 1):
        for place, spot in (
            (f"c{number}", {"x": -260, "y": 76 * (number - 2), "angle": 90}),
            (f"t{4 - number}", {"y": -260}),
            (f"b{1 + number}", {"y": 260}),
        ):
            table.put(place, card, **spot)
            table.wait(3)
    assert table.session.sheet.game.seats == ("bottom", "left", "top")
    assert table.said("foul") == []


def test_a_card_from_the_hand_may_have_landed_unseen_before_the_next_was_lifted():
    table = spite_and_malice(bottom="3H")
    table.lay("AS", "c0", by="b")
    with table.hand_over("c0", by="b"):
        table.put("c0", "2D")
        table.wait(0.6)
        card = table.take("b0")
        table.wait(0.4)
        table.put("c0", card)
    table.wait(3)
    assert table.said("play", "doubt", "foul")[-1].split()[::4] == ["play", "legal"]
