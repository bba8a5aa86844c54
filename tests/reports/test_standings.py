"""Wins and points that outlast a sitting."""

import json
from datetime import date, datetime, timedelta

import pytest

from cardref.errors import InputError, RefusalError
from cardref.reports import archive
from cardref.reports.history import standings_notes
from cardref.reports.standings import saved_standings
from cardref.storage.notebook import Page, Target, Totals, read_notebook, write_page
from tests.support.browser import client_of, control
from tests.support.records import SPITE
from tests.support.table import Table
from tests.support.watching import go_live

NOTEBOOK = Page("spit", (Totals("Ann", 33), Totals("Bob", 31)), Target("wins", 35))


def save(home, name, text):
    (home / "games").mkdir(parents=True, exist_ok=True)
    (home / "games" / f"{name}.txt").write_text(text, "utf-8")


def totals():
    tables = saved_standings(pytest.fail).values()
    return {(table.game, *((e.name, e.wins, e.points) for e in table.ranked)) for table in tables}


def test_games_add_up_between_the_same_people_wherever_they_sat(home):
    save(home, 1, "game: spit\nbottom: Ann\ntop: Bob\nresult Ann\n")
    save(home, 2, "game: spit\nleft: Bob\nright: Ann\nresult Ann\n")
    save(home, 3, "game: spit\nbottom: Ann\ntop: Cy\nresult Cy\n")
    save(home, 4, "game: spit\nbottom: Ann\ntop: Bob\nspit\n")
    save(home, 5, "game: spit\nresult top\n")
    save(home, 6, SPITE.format("rule: scoring = cards-plus-five") + "result Bob\n")
    assert totals() == {
        ("spit", ("Ann", 2, 0), ("Bob", 0, 0)),
        ("spit", ("Cy", 1, 0), ("Ann", 0, 0)),
        ("spite-and-malice", ("Bob", 1, 25), ("Ann", 0, 0)),
    }


@pytest.fixture
def client(home):
    return client_of(go_live(Table("6S", "6D"), home / "games" / "live.txt"))


def test_a_notebook_and_a_game_without_the_camera_count_too(client, cardref):
    page = {
        "game": "speed",
        "players": [{"name": " ann ", "wins": 33, "points": 90}, {"name": "Bob", "wins": 31}],
        "target": {"of": "points", "total": 100},
    }
    game = {
        "game": "speed",
        "players": ["Bob", "Ann"],
        "winner": 1,
        "points": 7,
        "day": "2020-02-29",
    }
    control(client, "/games", notebook=page, replaces=None)
    (table,) = control(client, "/games", unwatched=game).json["standings"]
    assert table["players"] == [
        {"name": "Ann", "wins": 34, "points": 97},
        {"name": "Bob", "wins": 31, "points": 0},
    ]
    assert table["notes"][1] == "The target is 100 points, and Ann is 3 away."
    assert "  Ann     34    97\n" in cardref("stats").stdout
    ann = json.loads(cardref("stats", "--json").stdout.splitlines()[0])
    assert (ann["won"], ann["standings"][0]["players"][0]["wins"]) == (1, 34)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"players": ["Ann", "ANN"]}, "name"),
        ({"players": ["Ann", ""]}, "each with a name"),
        ({"players": ["Ann", "Bob", "Cy"]}, "players"),
        ({"winner": 2}, "must be one of the players"),
        ({"winner": None, "points": 3}, "Only a winner"),
        ({"points": -1}, "makes no sense"),
        ({"day": str(date.today() + timedelta(2))}, "has not come yet"),
    ],
)
def test_a_game_that_cannot_have_been_played_is_refused(client, home, change, reason):
    game = {"game": "speed", "players": ["Ann", "Bob"], "winner": 0, "day": "2020-02-29"} | change
    assert reason in control(client, "/games", unwatched=game).json["error"]
    assert list(home.glob("games/*")) == []


@pytest.mark.parametrize("text", ['{"version": 2, "pages": "new"}', "{", '{"version": 1}'])
def test_a_notebook_that_cannot_be_read_is_named_and_never_replaced(home, text):
    save(home, 1, "game: spit\nbottom: Ann\ntop: Bob\nresult Ann\n")
    (home / "notebook.json").write_text(text)
    problems = []
    assert len(saved_standings(problems.append)) == len(problems) == 1
    with pytest.raises(InputError, match="notebook"):
        write_page(NOTEBOOK)
    assert (home / "notebook.json").read_text() == text


def test_a_blank_page_is_torn_out():
    write_page(NOTEBOOK)
    write_page(Page("spit", (Totals("bob"), Totals("ann"))), replaces=NOTEBOOK)
    assert read_notebook() == []


def test_a_page_is_replaced_only_by_whoever_has_it_open():
    mended = Page("spit", (Totals("Ann", 33), Totals("Rob", 31)))
    write_page(NOTEBOOK)
    with pytest.raises(RefusalError, match="already"):
        write_page(Page("spit", (Totals("Bob"), Totals("Ann")), Target("wins", 60)))
    write_page(mended, replaces=NOTEBOOK)
    assert read_notebook() == [mended]


def test_the_points_of_a_game_without_the_camera_follow_its_result():
    game = archive.add_unwatched("speed", ["Ann", "Bob"], 0, 12, datetime(2020, 2, 29))
    archive.give_result(game, "top")
    assert totals() == {("speed", ("Bob", 1, 12), ("Ann", 0, 0))}
    archive.undo(game)
    with pytest.raises(InputError):
        archive.undo(game)
    assert totals() == {("speed", ("Ann", 1, 12), ("Bob", 0, 0))}


@pytest.mark.parametrize(
    ("winners", "note"),
    [
        ([1, 1], "The target is 35 wins, and Ann and Bob are 2 away."),
        ([0, 0, 1, 1, 1, 1, 1], "Ann reached the target of 35 wins first."),
    ],
)
def test_the_target_goes_to_whoever_reached_it_first(winners, note):
    write_page(NOTEBOOK)
    for day, winner in reversed(list(enumerate(winners, 1))):
        archive.add_unwatched("spit", ["Ann", "Bob"], winner, 0, datetime(2020, 2, day))
    (table,) = saved_standings(pytest.fail).values()
    assert standings_notes(table)[-1] == note


def test_they_are_said_after_each_game_in_every_sitting(home):
    write_page(NOTEBOOK)
    said = []
    for sitting in range(3):
        table = Table("6S 8H KD KC 2S", "6D TC TD 2H 2C")
        app = go_live(table, home / "games" / f"{sitting}.txt", ("Ann", "Bob"))
        table.wait(2.5)
        table.flip("5H", "9S")
        control(client_of(app), result="bottom")
        said.append(app.game.captions.latest[0].words.partition("Games won: Ann 1, Bob 0. ")[2])
        app.game.keeper.close()
    assert said == [
        "Games won in all: Ann 34, Bob 31.",
        "Games won in all: Ann 35, Bob 31. Ann has reached the target!",
        "Games won in all: Ann 36, Bob 31.",
    ]
