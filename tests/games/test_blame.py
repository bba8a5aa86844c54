"""What is said of a card that does not fit: a foul, a challenge, a lost race or nothing."""

from cardref.voice.script import Script
from tests.support.table import begun, rules_called, speed


def spoken(table):
    """From now on, the list that it returns gains each call."""
    calls, see = [], table.see

    def hear(scene):
        events = see(scene)
        calls.extend(" ".join(call) for call in Script().calls(events) if call)
        return events

    table.see = hear
    return calls


def test_an_illegal_card_from_nobody_knows_whom_is_challenged():
    table = speed()
    table.lay("6D", "c0", by="b")
    calls = spoken(table)
    table.lay("JC", "c0", then=2)
    (challenge,) = (event for event in table.events if event["type"] == "challenge")
    assert challenge.keys() == {"t", "decided", "type", "rule", "card", "onto"}
    assert (calls, rules_called(table)) == (["Jack on a six. Take it back."], [])


def test_a_card_whose_player_is_known_is_a_foul_and_no_challenge():
    table = speed()
    table.lay("6D", "c0", by="b")
    table.lay("JC", "c0", by="t", then=2)
    assert table.said("challenge", "foul") == ["foul wrong_rank top JC 6D"]


def test_a_legal_card_from_nobody_knows_whom_is_not_challenged():
    table = speed()
    table.lay("6D", "c0", then=3)
    assert table.said("challenge", "foul") == []


def test_the_winner_of_a_race_is_not_late_for_showing_only_when_the_loser_goes_back():
    table = begun("6S 8H KD KC 2S", "4D TC TD 2H 2C")
    calls = spoken(table)
    with table.hand_over("b0", "t0", "c0"):
        table.put("c0", table.take("b0"))
        table.put("c0", table.take("t0"))
    table.wait(0.4)
    table.piles["c0"].pop()
    table.wait(0.4)
    table.put("t0", "4D")
    table.wait(2)
    assert [call for call in calls if call.startswith("Bottom") or "Foul" in call] == []
    assert table.session.sheet.game.table.top(("centre", 1, None)).rank == 6


def test_a_card_that_has_been_covered_is_not_asked_back_and_nobody_is_thanked():
    table = begun("6S 8H KD KC 2S", "6D TC 9D 2H 2C", centre=("5H", "QS"))
    calls = spoken(table)
    with table.hand_over("t1", "c0"):
        table.put("c0", table.take("t1"))
    table.wait(0.14)
    table.put("c0", table.take("t2"))
    table.wait(3)
    assert calls[0] == "Foul, Top player: ten on a five."


def hold_out(table, source, grips):
    """The top player holds a card by its edge over c0, with the grip seen so far from it."""
    with table.hand_over(source, "c0", by="t"):
        table.put("c0", table.take(source))
    for millimetres in grips:
        table.arm = "t", "c0", millimetres
        table.wait(1 / 15)
    table.arm = None


def test_a_grip_that_seems_to_jump_does_not_make_a_foul_of_a_card_that_is_only_held_out():
    table = begun()
    hold_out(table, "t1", [45, 45, 90, 95, 90, 85, 50, 45])
    table.move("c0", "t1", by="t", then=3)
    assert table.said("play", "foul", "challenge") == []


def test_a_wrong_card_is_called_as_soon_as_its_hand_is_clear():
    table = begun()
    hold_out(table, "t1", [45, 45, 90, 150, 200, 200, 200, 200])
    assert rules_called(table) == ["wrong_rank"]


def test_a_card_that_fits_one_which_was_covered_at_once_is_not_blamed_for_a_race():
    table = begun("6S 7H KD KC 2S", "6D TC TD 2H 2C")
    table.move("b0", "c0", by="b")
    with table.hand_over("b1", "t0", "c0", by="b"):
        table.put("c0", table.take("b1"))
        table.arm = "t", "c0", 0
        table.put("c0", table.take("t0"))
    table.covered.add("b1")
    table.wait(0.6)
    table.covered.clear()
    table.wait(3)
    assert all(event["too_close"] for event in table.events if event["type"] == "race")
    assert "play bottom 7H 6S legal" in table.said("play")


def test_a_winners_card_is_fair_though_the_loser_is_slow_to_take_theirs_off_it():
    table = speed()
    table.lay("6D", "c0", by="b")
    with table.hand_over("c0", by="b"):
        table.put("c0", "7S")
        table.arm = "t", "c0", 0
        table.put("c0", "7D")
    table.wait(1.8)
    with table.hand_over("c0", by="t"):
        table.take("c0")
    table.wait(3)
    assert table.said("foul", "doubt", "challenge") == []
