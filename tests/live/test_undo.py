"""The players' changes are a log over what was seen, and any of them can be taken back."""

import pytest

from cardref.referee import Seat, read_record
from cardref.referee.actions import Move
from tests.support.browser import control
from tests.support.games import clear, deal_speed, fouls_in, speed, spit, spite


def cards_played(record):
    return [str(each.card) for each in read_record(record).actions if isinstance(each, Move)]


def test_a_card_that_was_named_as_one_that_lies_elsewhere_is_undone_alone(record):
    table, _, client = spit(record)
    before = record.read_text(), client.get("/state").json["table"]
    control(client, correct="bottom:row1", was="6S", card="KD")
    control(client, undo=True)
    table.wait(2)
    assert (record.read_text(), client.get("/state").json["table"]) == before


def test_a_true_foul_outlasts_a_correction_to_its_card_that_is_undone(record):
    table, _, client = speed(record)
    table.lay("6H", "c0", by="b")
    table.lay("KD", "c0", by="t", then=2)
    before = record.read_text()
    control(client, correct="centre1", was="6H", card="KD")
    control(client, undo=True)
    assert (fouls_in(record), record.read_text()) == (["wrong_rank"], before)


def test_a_correction_just_as_a_card_lands_leaves_a_record_that_opens(record):
    table, _, client = spit(record)
    with table.hand_over("b0", "c0"):
        table.put("c0", table.take("b0"))
    table.wait(0.1)
    control(client, correct="centre2", was="9S", card="9C")
    control(client, undo=True)
    table.wait(3)
    assert cards_played(record) == ["5H", "9S", "6S"]


def test_any_change_is_taken_back_and_the_later_ones_stay(record):
    table, _, client = spit(record)
    table.move("b2", "c0", then=1.5)
    before = record.read_text()
    control(client, call="last foul", ruling="overrule")
    control(client, correct="top:row5", was="7D", card="7H")
    control(client, correct="top:row4", was="TC", card="TS")
    control(client, count=9, seat="top")
    state = control(client, take_back=2).json
    assert [each["name"] for each in state["amendments"]] == [
        "The count",
        "Correcting a card",
        "Overruling",
    ]
    row = dict(dict(state["table"])["top"])
    assert sorted(row.values()) == ["2C", "2H", "7D", "TD", "TS"]
    for number in (1, 4, 3):
        control(client, take_back=number)
    assert (record.read_text(), fouls_in(record)) == (before, ["wrong_rank"])
    assert control(client, take_back=1).status_code == 400


@pytest.mark.parametrize("order", [(1, 2), (2, 1)])
def test_a_foul_that_two_corrections_lifted_comes_back_in_either_order(record, order):
    table, _, client = spit(record)
    table.move("b2", "c0", then=1.5)
    before = record.read_text()
    control(client, correct="centre1", was="KD", card="4D")
    control(client, correct="centre1", was="4D", card="6D")
    for number in order:
        control(client, take_back=number)
    assert record.read_text() == before


def test_a_win_that_was_given_by_a_slip_is_undone_with_all_the_play_since(record):
    table, _, client = speed(record)
    table.lay("6H", "c0", by="b")
    control(client, result="top")
    for card, place, by in (("7H", "c0", "t"), ("8S", "c1", "b"), ("8H", "c0", "b")):
        table.lay(card, place, by, then=5)
    state = control(client, undo=True).json
    assert (state["win"], state["game"]["match"]) == (None, "Games won: Ann 0, Bob 0.")
    assert state["left"] == {"bottom": 17, "top": 19}
    table.wait(1)
    table.lay("KD", "c0", by="t", then=2)
    assert (fouls_in(record), list(record.parent.iterdir())) == (["wrong_rank"], [record])


def test_nothing_is_called_while_a_given_result_stands(record):
    table, app, client = spite(record)
    table.lay("AS", "c0", by="b")
    control(client, result="top")
    said = len(app.game.captions.latest)
    table.lay("7H", "c0", by="b", then=3)
    assert len(app.game.captions.latest) == said
    control(client, undo=True)
    assert (fouls_in(record), cards_played(record)) == ([], ["AS", "7H"])


@pytest.mark.parametrize("route", ["/control", "/games/game"])
def test_a_result_that_is_taken_back_in_the_next_game_leaves_the_score(record, route):
    table, _, client = speed(record)
    table.lay("6H", "c0", by="b")
    control(client, result="top")
    clear(table)
    deal_speed(table, "2D", "JC")
    table.lay("3H", "c0", by="b")
    second = record.with_stem("game-2")
    assert read_record(second).score().wins[Seat.TOP] == 1
    assert control(client, route, undo=True).status_code == 200
    assert client.get("/state").json["game"]["match"] == "Games won: Ann 0, Bob 0."
    assert read_record(second).score().wins[Seat.TOP] == 0


def test_a_game_never_takes_the_name_of_one_that_was_deleted(record):
    table, _, client = speed(record)
    control(client, result="top")
    clear(table)
    control(client, new="game")
    assert control(client, "/games/game", delete=True).status_code == 200
    deal_speed(table, "2D", "JC")
    control(client, result="bottom")
    table.wait(3)
    assert client.get("/state").json["game"]["match"] == "Games won: Ann 1, Bob 1."
    assert [path.name for path in record.parent.iterdir()] == ["game-2.txt"]


def test_a_game_that_is_dealt_in_a_pause_has_its_score_at_once(record):
    table, _, client = speed(record)
    control(client, result="top")
    control(client, pause=True)
    clear(table)
    deal_speed(table, "2D", "JC")
    table.lay("3H", "c0", by="b")
    assert read_record(record.with_stem("game-2")).score().wins[Seat.TOP] == 1


def test_a_result_that_changed_while_nobody_was_named_counts_once_they_are(record):
    table, app, client = speed(record)
    control(client, result="top")
    clear(table)
    deal_speed(table, "2D", "JC")
    table.lay("3H", "c0", by="b")
    app.rename(("", ""))
    control(client, "/games/game", winner="bottom")
    app.rename(("Ann", "Bob"))
    assert client.get("/state").json["game"]["match"] == "Games won: Ann 1, Bob 0."
