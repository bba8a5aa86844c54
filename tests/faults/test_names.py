"""Names, as people have them and type them."""

import json
from unicodedata import normalize

import pytest

from cardref.referee import Record, RecordError, Seat, parse_record
from tests.support.fixtures import FOUL_VIDEO

PERSIAN, FAMILY = "علی\u200cرضا", "👩\u200d👧"  # noqa: RUF001
PLAY = """
{0} deals 6S 8H KD KC 2S
{1} deals 6D TC TD 2H 2C
spit
{0} flips 5H to centre1
{1} flips 9S to centre2
{0} plays 8H to centre1
"""


def typed(head, first="bottom", second="top"):
    return f"game: spit\n{head}\n{PLAY.format(first, second)}"


def test_joiners_are_taken_and_shown_as_they_are(cardref):
    done = cardref("replay", FOUL_VIDEO, "--players", f"{PERSIAN},{FAMILY}", "--save", "game.txt")
    assert f"{PERSIAN} plays" in done.stdout
    assert f"{FAMILY}: two on a four" in cardref("check", "game.txt").stdout


@pytest.mark.parametrize(
    "players", ["Zoë,Zoe\u0308", "Ann,\u200d", "Ann,\u202eboB", "Ann,B\x1b[2J"]
)
def test_a_name_that_is_twice_there_unseen_or_harmful_is_refused(cardref, players):
    assert cardref("replay", FOUL_VIDEO, "--to", 1, "--players", players).returncode == 2


def test_a_name_is_one_player_in_either_form_of_unicode(cardref, tmp_path):
    for form, other in (("NFC", "NFD"), ("NFD", "NFC")):
        text = typed(f"players: {normalize(form, 'Zoë')}, Bob", normalize(other, "Zoë"))
        (tmp_path / f"{form}.txt").write_text(text, "utf-8")
    careers = map(json.loads, cardref("stats", "NFC.txt", "NFD.txt", "--json").stdout.splitlines())
    assert [(each["player"], each["played"]) for each in careers] == [("Bob", 2), ("Zoë", 2)]


@pytest.mark.parametrize(
    ("head", "cause"),
    [
        ("bottom: Ann\ntop: ann", "two players are called 'Ann'"),
        ("players: Zoë, Zoe\u0308", "two players are called"),
        ("bottom: Top\ntop: Bottom", "another player's seat"),
    ],
)
def test_a_name_that_could_mean_either_player_is_refused(head, cause):
    with pytest.raises(RecordError, match=cause):
        parse_record(typed(head))


@pytest.mark.parametrize(
    ("written", "name"),
    [("Ann  # the host", "Ann"), ("Ann #host", "Ann"), ('"Ann" # host', "Ann"), ("Left", "Left")],
)
def test_a_comment_is_no_part_of_a_name_and_an_empty_seats_name_is_free(written, name):
    record = parse_record(typed(f"bottom: {written}\ntop: Bob", name))
    assert (record.players["bottom"], record.actions[-1].seat) == (name, "bottom")


@pytest.mark.parametrize(
    ("names", "read"),
    [
        (("Ann #1", "Bob # 2"), ("Ann #1", "Bob # 2")),
        (("Top", "Bottom"), ("Top", "Bottom")),
        (("Zoë", "Zoe\u0308"), ("Zoë (bottom)", "Zoë (top)")),
    ],
)
def test_every_name_that_an_earlier_release_wrote_still_opens(names, read):
    record = parse_record(typed("bottom: {}\ntop: {}\nseen by: camera".format(*names)))
    assert (tuple(record.players.values()), record.actions[-1].seat) == (read, "bottom")


def test_a_name_with_a_hash_comes_back():
    record = Record("spit", {Seat.BOTTOM: "Ann # B", Seat.TOP: "#bob"})
    assert parse_record(str(record)) == record
