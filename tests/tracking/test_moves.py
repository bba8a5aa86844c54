"""From sightings to events: what is called, and what must be left alone."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardref.referee import parse_record
from cardref.referee.table import Place, Role, Seat
from tests.support.scenes import BACK
from tests.support.table import SPOTS, Table, begun, rules_called, spite_and_malice


@pytest.mark.parametrize("fps", [10, 15, 30])
def test_a_play_a_turned_card_and_a_filled_space(fps):
    table = begun(fps=fps)
    table.move("b0", "c0")
    table.move("b1", "b0")
    table.turn("b1", "QH")
    assert table.said() == ["play bottom 6S 5H legal", "fill bottom 8H", "turn bottom QH"]


def test_a_space_is_filled_after_the_play_that_made_it_though_that_was_seen_later():
    table = begun()
    played = table.take("b0")
    table.covered = {"c0"}
    table.wait(0.5)
    table.put("c0", played)
    table.move("b1", "b0", then=0.6)
    table.covered = set()
    table.wait(2.5)
    assert table.said() == ["play bottom 6S 5H legal", "fill bottom 8H"]
    assert str(table.session.sheet.game.table.top(Place(Role.ROW, 1, Seat.BOTTOM))) == "8H"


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


def test_a_doubtful_centre_card_makes_no_foul():
    table = begun(odds=0.8)
    table.move("t1", "c0", then=2.5)
    assert [event["verdict"] for event in table.events if event["type"] == "play"] == ["unsure"]
    assert table.said("foul") == []


def test_an_index_that_peeps_out_of_a_pile_makes_no_foul():
    table = begun()
    with table.hand_over("c0"):
        table.put("c0", "8D", under_card=True)  # truly a five, with an eight beneath
    table.wait(2)
    table.move("b0", "c0", then=8)
    assert [foul for foul in table.said("foul") if "8D" in foul] == []


@pytest.mark.parametrize(("onto", "call"), [("JH", "doubt"), ("5H", "foul")])
def test_an_unfamiliar_court_card_is_a_foul_only_where_no_court_would_fit(onto, call):
    table = Table("6S 8H KD KC 2S", "6D TC TD 2H 2C")
    table.piles["b2"][-1]["odds"] = 0.995
    table.wait(2.5)
    table.flip(onto, "9S")
    table.move("b2", "c0", then=2.5, odds=0.995)
    assert [said.split()[0] for said in table.said("foul", "doubt")] == [call]


@pytest.mark.parametrize(("onto", "call"), [("5H/9H", "doubt"), ("5H/3H", "foul")])
def test_a_card_that_may_be_either_of_two_is_a_foul_only_if_neither_would_do(onto, call):
    table = begun(centre=(onto, "4S"))
    table.move("t1", "c0", then=2.5)
    assert [said.split()[0] for said in table.said("foul", "doubt")] == [call]


def test_a_poor_look_past_a_finger_does_not_spoil_a_plain_one():
    table = begun()
    table.piles["c0"][-1].update(odds=0.6, under_hand=True)
    table.wait(0.3)
    table.move("t1", "c0", then=1)
    assert table.said("foul") == ["foul wrong_rank top TC 5H"]


def test_a_card_that_is_vague_as_it_lands_is_still_the_one_that_left():
    table = begun()
    table.move("b0", "c0")
    table.move("b1", "b0", odds=0.3, under_hand=True)
    table.piles["b0"][-1].update(odds=0.9999, under_hand=False)
    table.wait(0.5)
    assert table.said()[-1].startswith("fill bottom")


def test_a_card_that_is_turned_and_played_without_being_let_go_is_a_play():
    table = begun()
    table.move("b1", "c1")
    table.take("t4")  # another card is on its way meanwhile
    table.put("b1", "4D", under_hand=True)
    table.wait(0.8)
    table.piles["b1"].clear()
    table.wait(0.2)
    table.lay("4D", "c0", by="b", then=2)
    assert table.said()[-1] == "play bottom 4D 5H legal"


def test_a_card_that_never_left_its_pile_makes_no_foul():
    table = begun()
    with table.hand_over("c0"):
        table.put("c0", "TC")
    table.wait(2.5)
    assert table.said("play", "foul") == []


def test_a_pile_that_drifts_is_followed():
    table = begun()
    for _ in range(6):
        with table.hand_over("c0"):
            table.piles["c0"][-1]["x"] -= 15
        table.wait(0.2)
    table.move("b0", "c0", x=table.piles["c0"][-1]["x"])
    table.piles["c0"][-1]["x"] -= 90
    table.wait(0.5)
    assert table.said() == ["play bottom 6S 5H legal"]


def test_a_pile_that_is_squared_up_is_no_slap():
    table = begun()
    table.move("b0", "c0")
    with table.hand_over("c0", by="b"):
        table.piles["c0"][-1].update(x=-60, y=10, angle=8)
        table.wait(1)
    table.wait(1)
    assert table.said() == ["play bottom 6S 5H legal"]


@settings(max_examples=12)
@given(st.integers(0, 2**32))
def test_no_run_of_scenes_is_an_error(seed):
    rng = np.random.default_rng(seed)
    table = begun() if seed % 2 else spite_and_malice()
    for _ in range(25):
        place, other = rng.choice(list(SPOTS), 2)
        table.covered = set(rng.choice(list(SPOTS), rng.integers(4)))
        if table.piles[other] and rng.random() < 0.6:
            table.put(place, table.take(other))
        else:
            table.put(place, rng.choice([BACK, "AS", "2S", "3H", "KD"]), odds=rng.choice([0.5, 1]))
        table.t += rng.choice([0, 0, 0, 1, 6])
        table.wait(rng.choice([0.07, 0.2, 0.4]))
    record = table.session.sheet.record
    assert list(parse_record(str(record)).judged()) == table.session.sheet.events


@pytest.mark.parametrize(("seconds", "fouls"), [(0.5, []), (1, []), (2, ["wrong_rank"])])
def test_a_card_that_goes_back_at_once_may_have_been_in_a_hand_that_did_not_show(seconds, fouls):
    table = begun()
    card = table.take("t1")
    table.wait(0.3)
    table.put("c0", card)
    table.wait(seconds)
    table.put("t1", table.take("c0"))
    table.wait(2)
    assert rules_called(table) == fouls


def test_explanations_that_differ_only_in_a_piles_number_are_one():
    state = begun().session.umpire.belief.best
    old, new = (Place(Role.ROW, number, Seat.BOTTOM) for number in (1, 6))
    others = {place: pile for place, pile in state.piles.items() if place != old}
    assert replace(state, piles=others | {new: state.piles[old]}).key(0) == state.key(0)
    assert replace(state, piles=others).key(0) != state.key(0)


def test_a_card_is_held_until_its_hand_draws_back_though_the_finger_is_missed():
    table = begun()
    card = table.take("b1")
    with table.hand_over("short of c0", "edge of c0", by="b"):
        table.put("c0", card, under_hand=True, x=-45, y=0)
        table.wait(0.3)
        table.piles["c0"][-1]["under_hand"] = False
        table.wait(0.6)
        table.put("b1", table.take("c0"))
    table.wait(3)
    assert table.said("play", "foul") == []
