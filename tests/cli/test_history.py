"""`games`, `stats`, `check` and `voice`, run as users run them."""

import pytest

from benchmarks.running import json_lines
from cardref.referee import read_record
from tests.support.fixtures import FOUL_VIDEO
from tests.support.records import SPIT, SPITE, lines

PLAYED = lines(
    "Ann plays 6S to centre1; Ann plays 8H to centre2; Ann turns 7D on row2;"
    "Ann plays 7D to centre2; Bob plays 6D to centre2"
)


@pytest.fixture
def games(home):
    (home / "games").mkdir(parents=True)
    for name, date, play in (
        ("b", "2026-03-01 19:00", f"{PLAYED}result Ann\n"),
        ("a", "2026-03-02 19:00", f"# Gran watched\n{PLAYED}"),
        ("c", "2026-03-03 19:00", ""),
    ):
        (home / "games" / f"{name}.txt").write_text(SPIT.format(f"date: {date}") + play)
    return home / "games"


def test_games_are_listed_by_date_given_a_result_and_deleted(cardref, games):
    listed = json_lines(cardref("games", "--json").stdout)
    assert [(game["date"][8:10], game["winners"], game["counted"]) for game in listed] == [
        ("01", ["Ann"], True),
        ("02", [], True),
        ("03", [], False),
    ]
    assert cardref("games", "2", "--winner", "bob").stderr == "a.txt: Bob won.\n"
    assert "# Gran watched" in (games / "a.txt").read_text()
    shown = cardref("stats").stdout
    assert "Head to head: 1 to 1 against Bob." in shown
    assert "2026-03-02 19:00  Spit  Ann 0, Bob 0  Bob won" in shown
    assert "03-03" not in shown
    assert cardref("games", "c", "--delete").returncode == 0
    assert sorted(path.name for path in games.iterdir()) == ["a.txt", "b.txt"]


@pytest.mark.parametrize("arguments", ["9 --delete", "--delete", "1", "1 --winner Cy"])
def test_a_mistake_changes_no_game(cardref, games, arguments):
    before = [path.read_text() for path in sorted(games.iterdir())]
    done = cardref("games", *arguments.split())
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert [path.read_text() for path in sorted(games.iterdir())] == before


@pytest.mark.parametrize("first", ["result Ann\n", "seen by: camera"])
def test_another_result_is_taken_back_and_the_later_games_scores_follow(cardref, games, first):
    is_typed = first.startswith("result")
    won = (
        SPIT.format("") + first
        if is_typed
        else SPIT.format(f"{first}\nrule: layout = row-of-four") + "Ann is out\n"
    )
    (games / "a.txt").write_text(won)
    (games / "b.txt").write_text(SPIT.format("wins: 1 0\nfollows: a.txt") + "result Ann\n")
    (games / "c.txt").write_text(SPIT.format("wins: 2 0\nfollows: b.txt"))
    cardref("games", "a", "--winner", "Bob")
    assert read_record(games / "c.txt").details["wins"] == "1 1"
    assert cardref("games", "a", "--undo").stderr == "Undone: the result.\na.txt: Ann won.\n"
    assert read_record(games / "c.txt").details["wins"] == "2 0"
    assert cardref("games", "a", "--undo").returncode == (0 if is_typed else 2)


def test_the_players_own_film_is_never_deleted(cardref, games):
    (games / "mine.mkv").write_bytes(b"video")
    (games / "a.txt").write_text(SPIT.format(f"video: {games / 'mine.mkv'}"))
    assert cardref("games", "a", "--delete").returncode == 0
    assert (games / "mine.mkv").exists()


def test_a_filmed_game_joins_the_history_once_with_the_remembered_names(cardref, home):
    home.mkdir()
    settings = '{"version": 1, "camera": null, "players": ["Zoë", "Bob"], "rules": {}}'
    (home / "settings.json").write_text(settings, "utf-8")
    for _ in range(2):
        assert cardref("replay", FOUL_VIDEO, "--history").returncode == 0
    (game,) = json_lines(cardref("games", "--json").stdout)
    assert game["players"] == ["Zoë", "Bob"]


def test_check_takes_house_rules_on_top_of_the_records_own(cardref, tmp_path):
    play = lines("Ann plays 6S to centre1; Bob plays 6D to centre1; Ann moves KC from row4 to row3")
    (tmp_path / "game.txt").write_text(SPIT.format("rule: play-equal") + play)
    options = [], ["--rule", "stack-equal"], ["--preset", "standard"]
    ends = [cardref("check", "game.txt", *each).stdout.split(", ")[-1] for each in options]
    assert ends == ["1 foul.\n", "no fouls.\n", "2 fouls.\n"]


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (SPITE.format("") + "Ann is out\n", "line 7: by the lines above, Ann has 20 left"),
        (SPIT.format("") + "Ann is out\n", "line 10: by the lines above, Ann has 15 left"),
        (
            SPITE.format("rule: payoff = 1").replace("9H", "2H")
            + lines("; ".join(f"Ann plays AS from hand to centre{n}" for n in (1, 2, 3)))
            + "Ann plays 2H from payoff to centre1\n",
            "line 9: AS has already shown, on lines 7, 8.",
        ),
    ],
)
def test_an_impossible_finish_or_a_card_too_many_gets_a_note_and_no_win(
    cardref, tmp_path, text, note
):
    (tmp_path / "game.txt").write_text(text)
    said, as_json = cardref("check", "game.txt").stdout, cardref("check", "game.txt", "--json")
    assert (note in said, "wins" in said) == (True, False)
    assert (note in as_json.stderr, "_over" in as_json.stdout) == (True, False)


def test_the_voice_is_set_and_remembered(cardref):
    cardref("voice", "--speed", "1.2", "--countdown", "--say", "Siobhan=shivawn", "--mute")
    (manner,) = json_lines(cardref("voice", "--volume", "60", "--json").stdout)
    assert manner == {
        "voice": None,
        "speed": 1.2,
        "volume": 60,
        "countdown": True,
        "pronunciations": {"Siobhan": "shivawn"},
    }
    for mistake in ("--voice=no such voice", "--speed=nan", "--say=Al"):
        assert cardref("voice", mistake).returncode == 2
    assert json_lines(cardref("voice", "--json").stdout) == [manner]
