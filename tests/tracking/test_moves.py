"""From sightings to events: what is called, and what must be left alone."""

from dataclasses import replace

import pytest

from cardref.calibration.advice import Advice
from tests.support.table import SPOTS, Table, begun


@pytest.mark.parametrize("fps", [10, 15, 30])
def test_a_play_a_turned_card_and_a_filled_space(fps):
    table = begun(fps=fps)
    table.move("b0", "c0")
    table.move("b1", "b0")
    table.turn("b1", "QH")
    assert table.said() == ["play bottom 6S 5H legal", "fill bottom 8H", "turn bottom QH"]


def test_an_illegal_card_is_called_within_half_a_second():
    table = begun()
    table.move("t1", "c0", then=1)
    assert table.said() == ["play top TC 5H illegal", "foul wrong_rank top TC 5H"]
    assert table.events[1]["decided"] - table.events[1]["t"] < 0.5


def test_putting_an_illegal_card_back_is_no_new_foul():
    table = begun()
    table.move("t1", "c0", then=1)
    table.move("c0", "t1", then=1)
    table.move("t1", "c1")
    assert table.said()[2:] == ["put_back top TC", "play top TC 9S legal"]


def test_play_goes_on_from_an_illegal_card_that_stays():
    table = begun(top="6D TC TD 2H 7C")
    table.move("t4", "c0", then=1.5)
    table.move("b1", "c0")
    assert table.said()[2:] == ["play bottom 8H 7C legal"]


def test_a_card_that_hovers_and_is_pulled_back_is_no_play():
    table = begun()
    table.move("b2", "c0", then=1.5, under_hand=True)
    table.move("c0", "b2", then=2)
    assert table.said() == []


def test_a_burst_that_is_never_seen_uncovered_is_told_in_order():
    table = begun(bottom="6S 8H KD KC 2S", top="7D TC TD 2H 2C", centre=("5H", "QS"))
    with table.hand_over("c0"):
        for source in ("b0", "t0", "b1"):
            table.put("c0", table.take(source))
            table.wait(0.25)
    table.wait(1)
    assert table.said() == [
        "play bottom 6S 5H legal",
        "play top 7D 6S legal",
        "play bottom 8H 7D legal",
    ]


def test_a_hidden_pile_that_could_hold_the_missing_card_excuses_a_play():
    table = begun(bottom="6S 8H KD KC 2S", top="7D TC TD 2H 2C")
    with table.hand_over("b0"):
        with table.hand_over("c0", "t0"):
            table.put("c0", table.take("b0"))
            table.put("c0", table.take("t0"))
        table.wait(2.5)
    assert table.said("play", "foul") == ["play top 7D 5H unsure"]


def test_an_unseen_legal_card_is_named_under_an_illegal_one():
    table = begun()
    with table.hand_over("c0"):
        table.put("c0", table.take("b0"))
        table.wait(0.3)
        table.put("c0", table.take("t3"))
    table.wait(2.5)
    assert table.said() == [
        "play bottom 6S 5H legal",
        "play top 2H 6S illegal",
        "foul wrong_rank top 2H 6S",
    ]


def test_a_card_that_is_only_glimpsed_as_it_is_turned_still_names_its_player():
    table = begun(bottom="6S 8H KD KC 2S")
    table.move("b1", "c1")
    table.move("t1", "c1", then=2.5)
    table.events.clear()
    with table.hand_over("t1"):
        table.put("b1", "4D", under_hand=True)
        table.wait(0.07)
        table.take("b1")
        table.wait(0.1)
        table.put("c0", "4D")
    table.wait(1)
    assert table.said() == ["play bottom 4D 5H legal"]


def test_a_card_played_after_an_unseen_put_back_is_no_foul():
    table = begun()
    table.move("t1", "c0", then=1.5)
    with table.hand_over("c0", "t1"):
        table.put("t1", table.take("c0"))
        table.put("c0", table.take("b0"))
    table.wait(2)
    assert table.said("foul") == ["foul wrong_rank top TC 5H"]


def test_a_six_that_reads_as_a_nine_for_three_frames_is_no_event():
    table = begun()
    table.piles["b0"][-1]["name"] = "9S"
    table.wait(0.2)
    table.piles["b0"][-1]["name"] = "6S"
    table.wait(2)
    assert table.said() == []


def test_a_doubtful_centre_card_makes_no_foul():
    table = begun(odds=0.8)
    table.move("t1", "c0", then=2.5)
    assert table.said() == ["play top TC 5H unsure"]


def test_a_card_that_never_left_its_pile_makes_no_foul():
    table = begun()
    with table.hand_over("c0"):
        table.put("c0", "TC")
    table.wait(2.5)
    assert table.said() == ["unexplained TC"]


def test_lost_frames_accuse_nobody_and_the_game_goes_on():
    table = begun(bottom="6S 8H KD KC 2S", top="6D TC TD 2H 2C")
    table.put("c0", table.take("b0"))
    table.put("c0", "7C")  # turned and played while nobody looked
    table.put("c0", table.take("b1"))
    table.t += 2
    table.wait(2.5)
    table.move("t1", "c1")
    assert table.said("foul") == []
    assert table.said("play")[-1] == "play top TC 9S legal"


def test_a_knocked_camera_is_followed():
    table = begun()
    table.camera = replace(table.camera, aim=(0.58, 0.45), roll=5)
    table.wait(0.5)
    table.move("b0", "c0")
    assert table.said() == ["play bottom 6S 5H legal"]


def test_a_pile_that_drifts_is_followed():
    table = begun()
    for _ in range(6):
        with table.hand_over("c0"):
            table.piles["c0"][-1]["x"] -= 15
        table.wait(0.2)
    table.move("b0", "c0")
    table.piles["c0"][-1]["x"] -= 90
    table.wait(0.5)
    assert table.said() == ["play bottom 6S 5H legal"]


def test_a_covered_lens_is_said_once_and_ends_no_round():
    table = begun()
    table.move("b0", "c0")
    piles, table.piles = table.piles, {place: [] for place in SPOTS}
    table.wait(4)
    table.piles = piles
    table.wait(0.5)
    table.move("t1", "c1")
    assert table.advice == [Advice.LOST_SIGHT]
    assert table.said() == ["play bottom 6S 5H legal", "play top TC 9S legal"]


def test_spit_waits_for_the_hand_to_leave():
    table = begun(centre=("4H", "4S"))
    with table.hand_over("t2"):
        table.wait(3)
    assert table.said() == []
    table.wait(0.5)
    assert table.said() == ["spit"]


def test_a_round_that_has_begun_is_joined():
    table = Table("6S 8H KD KC 2S", "6D TC TD 2H 2C")
    table.put("c0", "5H")
    table.put("c1", "9S")
    table.wait(1.5)
    table.move("t0", "c0")
    assert table.said() == ["play top 6D 5H legal"]


def test_a_table_that_is_no_deal_gets_advice_once_and_no_call():
    table = Table("6S 8H KD KC", "6D TC TD 2H")
    table.wait(15)
    assert (table.advice, table.said()) == ([Advice.NOT_A_DEAL], [])
