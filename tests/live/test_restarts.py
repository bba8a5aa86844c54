"""A game outlasts a restart, a second cardref, a lesson and a fault."""

import os
import time
from dataclasses import replace

import pytest

from cardref.events import Advice
from cardref.live.lesson import Lesson
from cardref.referee import Seat, read_record
from cardref.referee.actions import Move, Resume
from cardref.storage.decks import deck_file
from cardref.tracking.belief import Belief
from tests.support.browser import client_of, control
from tests.support.games import (
    NAMES,
    clear,
    deal_speed,
    deal_spite,
    fouls_in,
    speed,
    spit,
    spite,
    state_of,
)
from tests.support.table import SPOTS, Table
from tests.support.watching import go_live, restart


def play_spite(table):
    for card, place, by in (
        ("AS", "c0", "b"),
        ("2S", "c0", "b"),
        ("9S", "b1", "b"),
        ("8D", "t3", "t"),
        ("7S", "b2", "b"),
        ("3D", "c0", "t"),
    ):
        table.lay(card, place, by)


def moves_in(record):
    return [str(each.card) for each in read_record(record).actions if isinstance(each, Move)]


def games_beside(record):
    return sorted(path.name for path in record.parent.iterdir())


def age(record, seconds):
    os.utime(record, (time.time() - seconds,) * 2)


@pytest.mark.parametrize("days", [0, 30])
def test_a_restart_knows_its_own_table_and_goes_on_by_itself(record, days):
    table, app, _ = spite(record)
    app.game.sheet.add_details({"wins": "1 0"})
    play_spite(table)
    age(record, days * 86_400)
    app = restart(app, table, record, NAMES)
    table.wait(3)
    table.lay("4D", "c0", by="t")
    state = state_of(app)
    assert (state["game"]["title"], state["turn"]) == ("Spite and Malice", "top")
    assert state["game"]["match"] == "Games won: Ann 1, Bob 0."
    assert (moves_in(record)[-2:], games_beside(record)) == (["3D", "4D"], ["game.txt"])


def test_the_calls_keep_their_times_replays_and_rulings(record):
    table, app, client = spit(record, replays=True)
    for ruling in ("overrule", "uphold"):
        table.move("b2", "c0", then=2)
        control(client, call="last foul", ruling=ruling)
        table.move("c0", "b2", then=2)
    app.game.replays.close()
    before = [call for call in state_of(app)["calls"] if call["is_foul"]]
    app = restart(app, table, record, NAMES)
    table.wait(2)
    client, state = client_of(app), state_of(app)
    after = [call for call in state["calls"] if call["is_foul"]]
    assert [(call["overruled"], call["upheld"]) for call in after] == [(False, True), (True, False)]
    assert [call["words"] for call in after] == [call["words"] for call in before]
    assert [call["at"] for call in after] == [call["at"] for call in before] == ["0:08.5", "0:03.8"]
    assert all(
        client.get(f"/calls/{call['action']}/replay.mp4").data[4:8] == b"ftyp" for call in after
    )
    assert state["undo"] == "Undo confirming a call"


def test_a_corrected_card_keeps_its_name_after_a_restart(record):
    table, app, client = spit(record)
    control(client, correct="centre1", was="5H", card="8C")
    app = restart(app, table, record, NAMES)
    table.wait(2)
    table.move("t0", "c0", then=2)
    assert (moves_in(record), fouls_in(record)) == (["8C", "9S", "7D"], [])


def test_a_wrong_card_that_goes_back_after_a_restart_is_no_foul_and_is_counted(record):
    table, app, _ = speed(record)
    table.lay("6H", "c0", by="b")
    table.lay("KD", "c0", by="t", then=1.5)
    app = restart(app, table, record, NAMES)
    table.wait(5)
    with table.hand_over("c0", by="t"):
        table.take("c0")
    table.wait(3)
    assert (fouls_in(record), state_of(app)["left"]) == (
        ["wrong_rank"],
        {"bottom": 19, "top": 20},
    )


def test_a_card_that_was_in_the_air_at_a_restart_accuses_nobody(record):
    table, app, _ = spit(record)
    card = table.take("b0")
    restart(app, table, record, NAMES)
    table.wait(0.6)
    table.lay(card, "c0", by="b", then=2)
    assert (fouls_in(record), games_beside(record)) == ([], ["game.txt"])


def test_a_match_goes_on_from_a_restart_between_its_games(record):
    table, app, client = speed(record, rules={"best-of": 3})
    control(client, result="top")
    clear(table)
    age(record, 3600)
    app = restart(app, table, record, NAMES, rules={"best-of": 3})
    deal_speed(table, "2D", "JC")
    assert state_of(app)["game"]["match"] == "Games won, in the best of 3: Ann 0, Bob 1."


@pytest.mark.parametrize("names", [NAMES, ("Cy", "Di")], ids=["a new deal", "other players"])
def test_another_game_is_not_taken_for_the_last(record, names):
    table, app, _ = spite(record)
    play_spite(table)
    before = record.read_text()
    if names == NAMES:
        clear(table)
        deal_spite(table)  # with the same pay-off cards
    app = restart(app, table, record, names)
    table.wait(4)
    table.lay("AD", "c1", by="t")
    assert (record.read_text(), state_of(app)["can_resume"]) == (before, True)


@pytest.mark.parametrize(
    ("round_is_over", "camera_is_a_file", "games"),
    [(True, False, 1), (True, True, 2), (False, False, 2)],
    ids=["the next round", "another video", "a round that was given up"],
)
def test_a_fresh_deal_of_spit_soon_after_a_restart(record, round_is_over, camera_is_a_file, games):
    table, app, client = spit(record)
    for source, target in (("b0", "c0"), ("t0", "c0"), ("b1", "c1"), ("t1", "c1")):
        table.move(source, target, then=1)
    if round_is_over:
        control(client, round="top")
    clear(table)
    age(record, 180)
    table.piles = Table("AC 3C 5D QS 9D", "4C 7C JH 8S QH").piles
    restart(app, table, record, NAMES).game.series.camera_is_a_file = camera_is_a_file
    table.wait(3)
    table.flip("2D", "6H")
    table.move("b0", "c0", then=2)
    assert len(games_beside(record)) == games


@pytest.mark.parametrize(
    ("renamings", "score"),
    [
        ([("Bob", "Ann"), ("Bobby", "Ann")], "Bobby 1, Ann 0"),
        ([("Bobby", "Ann")], "Bobby 1, Ann 0"),
        ([("Bob", "Ann"), ("Bobby", "Annie")], "Bobby 1, Annie 0"),
        ([("Ann", "Bobby")], "Ann 0, Bobby 1"),
    ],
    ids=str,
)
def test_a_win_stays_with_its_winner_however_the_names_change(record, renamings, score):
    table, app, client = speed(record)
    control(client, result="top")
    clear(table)
    deal_speed(table, "2D", "JC")
    table.lay("3H", "c0", by="b")
    for names in renamings:
        app.rename(names)
    app = restart(app, table, record, renamings[-1])
    table.wait(4)
    assert state_of(app)["game"]["match"] == f"Games won: {score}."


def test_any_unfinished_game_is_resumed_from_the_history(record):
    table, app, client = spite(record)
    play_spite(table)
    left = {place: list(pile) for place, pile in table.piles.items()}
    control(client, new="match")
    clear(table)
    deal_speed(table)
    control(client, result="top")
    clear(table)
    listed = {game["name"]: game["can_go_on"] for game in client.get("/games").json["games"]}
    assert listed == {"game": True, "game-2": False}
    control(client, "/games/game", resume=True)
    table.piles = left
    table.wait(4)
    table.lay("4D", "c0", by="t")
    assert (moves_in(record)[-1], app.game.sheet.saved_as) == ("4D", record)


def test_spit_is_resumed_though_its_centre_piles_are_numbered_otherwise(record):
    table, app, client = spit(record)
    for source, target in (("b0", "c0"), ("b1", "c1"), ("t0", "c0")):
        table.move(source, target, then=1)
    app.game.sheet.rewrite(list(map(_mirrored, app.game.sheet.record.actions)))
    table.move("t1", "c0", then=0)
    table.piles["c1"].append({**table.piles["c1"][-1], "name": "JS", "angle": 9})
    table.piles["t1"].append({**table.piles["c0"].pop(), "x": SPOTS["t1"][0], "y": -130})
    app.game.catch_up()
    control(client, new="match")
    control(client, "/games/game", resume=True)
    table.wait(3)
    table.move("t1", "c1", then=2)
    assert (moves_in(record)[-1], "centre3" in record.read_text()) == ("TC", False)


def _mirrored(action):
    if not isinstance(action, Move):
        return action
    return replace(action, target=action.target._replace(number=3 - action.target.number))


def test_a_game_that_another_cardref_has_finished_is_read_afresh(record):
    table, _, client = spite(record)
    play_spite(table)
    control(client, new="game")
    watching_first, second = table.see, go_live(table, record.with_stem("other"), NAMES)
    assert control(client_of(second), "/games/game", resume=True).status_code == 200
    assert control(client, resume=True).json == {"error": "Another cardref is following that game."}
    table.wait(4)
    table.lay("4D", "c0", by="t")
    control(client_of(second), result="top")
    second.game.keeper.close()
    finished, table.see = record.read_text(), watching_first
    assert control(client, resume=True).status_code == 404
    table.wait(4)
    table.lay("5D", "c0", by="t")
    assert record.read_text() == finished


def test_a_comment_in_a_record_outlasts_resuming_and_a_correction(record):
    table, app, _ = spite(record)
    play_spite(table)
    record.write_text(record.read_text().replace("to side1", "to side1 # oops\n# Gran came", 1))
    app = restart(app, table, record, NAMES)
    table.wait(3)
    control(client_of(app), correct="bottom:side1", was="9S", card="9C")
    assert all(each in record.read_text() for each in ("# oops", "# Gran came", "discards 9C"))


@pytest.mark.parametrize("name", ["Ann  # she is cheating", "Amy"])
def test_a_record_that_is_edited_in_mid_game_is_left_as_its_editor_left_it(record, name):
    table, _, client = spit(record)
    record.write_text(edited := record.read_text().replace("Ann", name))
    control(client, correct="centre1", was="5H", card="5D")
    table.move("b0", "c0", then=1)
    assert (record.read_text(), moves_in(record.with_stem("game-2"))) == (
        edited,
        ["5D", "9S", "6S"],
    )


def test_a_fault_in_following_is_logged_and_the_game_goes_on(record, monkeypatch, faults):
    table, app, _ = spit(record)
    table.move("b0", "c0", then=1)
    with monkeypatch.context() as broken:
        broken.setattr(Belief, "update", lambda *_: 1 / 0)
        table.wait(0.1)
    table.wait(2)
    table.move("t0", "c0", then=1)
    assert "ZeroDivisionError" in faults.text
    faults.clear()
    assert any(Advice.LOST_TRACK.words in each.words for each in app.game.captions.latest)
    assert (moves_in(record), games_beside(record)) == (["5H", "9S", "6S", "7D"], ["game.txt"])
    assert state_of(app)["left"] == {"bottom": 14, "top": 14}
    assert not any(isinstance(action, Resume) for action in read_record(record).actions)


def lay_out_clubs(table, shift=0):
    """Seven in a row and six beneath, which look like a deal of Spit."""
    for pile in table.piles.values():
        pile.clear()
    for n, rank in enumerate("A23456789TJQK"):
        x, y = 76 * (n % 7 - 3) + shift, 260 * (n // 7) - 130
        table.piles[list(SPOTS)[n]] = [{"name": f"{rank}C", "x": x, "y": y}]


@pytest.fixture
def lesson(monkeypatch):
    """A lesson that learns nothing, since these tables have no pixels."""
    monkeypatch.setattr(Lesson, "watch", lambda *_: False)
    return deck_file("ours", "name")


def test_a_lessons_cards_are_never_judged(record, lesson):
    table = Table("6S 8H KD KC 2S", "7D TC TD 2H 2C")
    app = go_live(table, record, NAMES)
    table.wait(1)
    app.teach(lesson)
    lay_out_clubs(table)
    table.wait(2)
    app.lesson = None
    table.wait(8)
    lay_out_clubs(table, shift=35)
    table.wait(8)
    assert (state_of(app)["table"], record.exists()) == (None, False)
    clear(table)
    table.piles = Table("AC 2C 3C 4S 5S", "6C 7C 8C 9S TS").piles
    table.wait(3)
    assert [len(deal.tops) for deal in read_record(record).actions[:2]] == [5, 5]


def test_a_game_goes_on_after_a_lesson_that_was_stopped(record, lesson):
    table, app, _ = spit(record)
    app.teach(lesson)
    table.wait(2)
    app.lesson = None
    table.wait(2)
    table.move("b0", "c0", then=1)
    assert (moves_in(record)[-1], app.game.sheet.game.cards_left(Seat.BOTTOM)) == ("6S", 14)
