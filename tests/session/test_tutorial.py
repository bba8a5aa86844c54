"""\"Teach us\": the guided deal, and simulated beginners who are brought through a round."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks import beginners as lessons
from cardref.referee.rules import GAME_NAMES
from cardref.reports.house_rules import rules_in_brief
from tests.support import perfect_eye
from tests.support.browser import client_of, control
from tests.support.laying import PLAIN
from tests.support.scenes import BACK, sighting
from tests.support.table import SPOTS, Table
from tests.support.watching import go_live
from training.art import patterns
from training.simulator.beginners import beginners_at
from training.simulator.film import Set, frames
from training.simulator.production import Production


def teaching(game="spit", bottom="", top="", **rules):
    table = Table(bottom, top, rules=rules)
    table.session.tutor.begin(game, table.session.setup.rules)
    table.wait(20)
    return table


def lay(table, row, names):
    for number, name in enumerate(names.split()):
        if name != "-":
            table.put(f"{row}{number}", BACK if name == "#" else name)


def topics(table):
    said, table.events = table.events_of("hint"), []
    return [" ".join(filter(None, (each["topic"], each.get("seat")))) for each in said]


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ("5H # # # #", ["good", "spit.deal_2"]),
        ("# # # # 5H", ["good", "spit.deal_2"]),
        ("5H # # #", ["spit.short_row bottom"]),
        ("5H # # # # #", ["spit.long_row bottom"]),
        ("5H 6H 7H 8H 9H", ["spit.too_many_up bottom"]),
        ("# # # # #", ["spit.first_card_up bottom"]),
        ("# # 5H # #", ["spit.first_card_up bottom"]),
        ("", ["spit.no_rows"]),
    ],
)
def test_the_first_row_of_spit_is_checked_and_its_fault_is_told_to_its_player(row, said):
    table = teaching()
    assert topics(table) == ["spit.deal_1"]
    lay(table, "t", "# # # # 2C")
    lay(table, "b", row)
    table.wait(8)
    assert topics(table) == said
    assert table.session.umpire is None


def test_a_fault_is_told_three_times_with_the_way_to_go_on_and_then_no_more():
    table = teaching()
    lay(table, "t", "# # # # 2C")
    lay(table, "b", "5H # # #")
    table.wait(200)
    fault = "spit.short_row bottom"
    assert topics(table)[1:] == [fault, fault, "next_step", fault, "next_step"]
    table.session.tutor.guided_deal.skip()
    table.wait(3)
    assert topics(table) == ["good", "spit.deal_2"]


def test_a_pile_that_a_hand_rests_on_still_counts():
    table = teaching()
    lay(table, "t", "# # # # 2C")
    lay(table, "b", "5H # # # #")
    table.wait(4)
    with table.hand_over("b3", "b4"):
        table.wait(15)
    assert topics(table) == ["spit.deal_1", "good", "spit.deal_2"]


def test_a_hand_that_never_leaves_the_only_pile_is_asked_away():
    table = teaching("speed")
    table.put("b4", BACK, under_hand=True)
    table.wait(70)
    assert topics(table)[:3] == ["speed.deal_1", "speed.deal_1", "hands_away"]


def test_a_card_that_seems_lifted_for_a_moment_does_not_make_its_row_too_short():
    table = teaching()
    lay(table, "t", "# # # # 2C")
    lay(table, "b", "5H # # #")
    table.put("b4", BACK, under_hand=True)
    for moment in range(30):
        table.piles["b4"][-1]["lifted"] = moment % 3 > 0
        table.wait(0.4)
    assert topics(table) == ["spit.deal_1", "hands_away"]


def test_a_pile_at_the_edge_of_the_picture_counts_in_its_row():
    table = teaching()
    table.session.update = lambda scene, see=table.session.update: see(
        replace(scene, size=(int(sighting(BACK, *SPOTS["b5"]).centre[0]), scene.size[1]))
    )
    lay(table, "t", "# # # # 2C")
    lay(table, "b", "5H # # # # #")
    table.wait(8)
    assert topics(table) == ["spit.deal_1", "spit.long_row bottom"]


def test_one_player_may_deal_ahead_of_the_other():
    table = teaching()
    lay(table, "t", "# # # # 2C")
    for row in ("5H # # # #", "- 6H", "- - 7H"):
        lay(table, "b", row)
        table.wait(1)
    table.wait(15)
    assert topics(table)[1:] == ["good", "spit.deal_2", "spit.next_pile top"]


@pytest.mark.parametrize(("layout", "steps"), [("four-piles", 4), ("row-of-four", 1)])
def test_the_deal_that_is_taught_is_that_of_the_house_rules(layout, steps):
    table = teaching(layout=layout)
    for step in range(steps):
        for row, names in (("b", "5H 6H 7H 8H"), ("t", "2C 3C 4C 5C")):
            faces = names.split()
            lay(
                table,
                row,
                " ".join(["-"] * step + [faces[step]] + ["#"] * (3 - step)) if steps > 1 else names,
            )
        table.wait(4)
    assert topics(table)[-2] == "spit.briefing"
    assert table.session.umpire.game.cards.piles == 4


def test_a_deal_that_lies_ready_goes_straight_to_the_rules_and_spit_waits_for_those():
    table = teaching("spit", "6S 8H KD KC 2S", "6D TC TD 2H 2C")
    assert (topics(table), table.said("spit")) == (["spit.briefing", "order_in_a_ring"], [])
    table.wait(20)
    assert table.said("spit") == ["spit"]


@pytest.mark.parametrize(
    ("rules", "said"),
    [
        ({"wrap": False}, ["order"]),
        (
            {"play_equal": True, "alternate_colours": True},
            ["order_in_a_ring", "equal", "spit.colours"],
        ),
    ],
)
def test_the_rules_that_are_taught_are_those_of_the_house(rules, said):
    table = teaching("spit", "6S 8H KD KC 2S", "6D TC TD 2H 2C", **rules)
    assert topics(table)[1:] == said
    lines = " ".join(rules_in_brief("spit", table.session.setup.rules))
    assert ("The ace is next to the king" in lines) == ("wrap" not in rules)


def test_a_table_that_is_cleared_begins_the_deal_again():
    table = teaching()
    lay(table, "t", "# # # # 2C")
    lay(table, "b", "5H # # # #")
    table.wait(4)
    for pile in table.piles.values():
        pile.clear()
    table.wait(8)
    assert topics(table) == ["spit.deal_1", "good", "spit.deal_2", "spit.deal_1"]


def test_a_parent_may_deal_pile_by_pile():
    table = teaching()
    lay(table, "t", "# # # # 2C")
    for row in ("5H 6H 7H 8H #", "- - - - 9H"):
        lay(table, "b", row)
        table.wait(1)
    table.wait(15)
    assert topics(table)[1:] == ["good", "spit.deal_2", "spit.next_pile top"]


def test_a_pack_that_lies_ready_does_not_keep_the_first_step_from_being_said():
    table = Table("", "")
    table.put("s", BACK)
    table.session.tutor.begin("spite-and-malice", table.session.setup.rules)
    table.wait(20)
    assert topics(table) == ["spite.deal_1", "good", "spite.deal_2"]


@pytest.mark.parametrize(
    ("was_seen", "said"), [(True, "spite.briefing"), (False, "spite.opposite")]
)
def test_a_stock_that_was_seen_need_not_stay_in_sight(was_seen, said):
    table = teaching("spite-and-malice")
    if was_seen:
        table.put("s", BACK)
        table.wait(4)
    table.session.tutor.guided_deal.step = 2
    table.piles["s"].clear()
    lay(table, "b", "5H")
    lay(table, "t", "- - - - 2C")
    table.wait(25)
    assert said in topics(table)


def test_a_missing_pay_off_pile_is_told_though_the_stock_is_out_of_sight():
    table = teaching("spite-and-malice")
    table.put("s", BACK)
    table.wait(4)
    table.piles["s"].clear()
    lay(table, "b", "- - #")
    table.wait(25)
    assert topics(table)[2:] == ["spite.deal_2", "spite.two_piles"]


def test_a_lone_top_card_is_no_cleared_table_and_the_other_player_is_told_to_turn_up():
    table = teaching("spite-and-malice")
    for pile in ("s", "b2", "t2"):
        table.put(pile, BACK)
        table.wait(4)
    for pile in table.piles.values():
        pile.clear()
    table.put("b2", "5H")
    table.wait(30)
    assert topics(table)[-2:] == ["spite.deal_3", "spite.turn_up top"]


def test_a_stock_that_is_turned_up_after_its_step_is_still_put_right():
    table = teaching("spite-and-malice")
    table.put("s", BACK)
    table.wait(4)
    table.put("s", "5H")
    table.wait(25)
    assert topics(table)[2:] == ["spite.deal_2", "spite.stock_down"]


def test_a_tutorial_ends_with_a_round_that_the_players_give(tmp_path):
    table = Table("6S 8H KD KC 2S", "6D TC TD 2H 2C")
    app = go_live(table, tmp_path / "game.txt")
    app.begin_tutorial("spit")
    table.wait(4)
    table.flip("5H", "9S")
    assert app.game.sheet.learners == {"bottom", "top"}
    control(client_of(app), round="bottom")
    table.wait(1)
    assert (table.session.tutor.tutorial, app.game.sheet.learners) == (None, set())


def assert_is_taught(lesson):
    figures = lesson.figures
    transcript = "\n".join(lesson.transcript)
    assert figures["brought to the end"] == figures["with the right winner"] == 1, transcript
    assert figures["slips in the deal"] > 1
    assert figures["stalls"] > 1
    assert figures["fouls"] == figures["false hints"] == figures["other mistakes called"] == 0
    assert "Now you know the game." in transcript


@pytest.mark.parametrize("name", GAME_NAMES)
def test_beginners_are_brought_to_the_end_of_a_round(name):
    game = Production(2, name, payoff=lessons.RULES.payoff, view="overhead").seated()
    assert_is_taught(
        lessons.taught(
            name, beginners_at(game), lambda times, _: perfect_eye.scenes(game, times=times)
        )
    )


def test_beginners_are_taught_spit_from_pixels():
    production = Production(2, view="overhead")
    game = production.seated()
    scene = Set(production.camera(), PLAIN, patterns.felt(game.rng))
    watch = lessons.by_eye(lambda times: frames(np.random.default_rng(0), scene, game, times))
    assert_is_taught(lessons.taught("spit", beginners_at(game), watch))
