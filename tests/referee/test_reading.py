"""Records as people save and type them."""

import pytest

from cardref.referee import RecordError, parse_record, read_record
from cardref.referee.actions import Alternative
from cardref.referee.events import Foul
from cardref.referee.reading import MOST_MEGABYTES
from tests.support.records import SPIT, SPITE, said

TEXT = SPIT.format("").replace("Ann", "Zoë") + "Bob plays TC from row2 to centre1\n"
ACTIONS = parse_record(TEXT).actions


@pytest.mark.parametrize(
    "data",
    [
        *(
            TEXT.encode(name)
            for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
        ),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        TEXT.replace("\n", "  \n\n").encode(),
        TEXT.replace(" ", "\t").encode(),
        TEXT.replace(" ", "\u00a0").encode(),
        TEXT.upper().encode(),
        TEXT.lower().encode(),
        TEXT.rstrip().encode(),
        TEXT.encode() + b"\0" * 50,
        f"Christmas: the final\n\n{TEXT}".encode(),
        *(TEXT.replace("TC", ten).encode() for ten in ("10c", "10♣", "T♧", "10♣\ufe0f")),
        TEXT.replace("centre1", "center 1").replace("6S 8H", "6S, 8H,").encode(),
    ],
)
def test_every_way_of_saving_gives_the_same_game(tmp_path, data):
    (tmp_path / "game.txt").write_bytes(data)
    record = read_record(tmp_path / "game.txt")
    assert (record.actions, record.cut_short) == (ACTIONS, None)


@pytest.mark.parametrize("time", ["83.5", "1:23.5", "0:01:23.5", "83,5", "83.5s"])
def test_times(time):
    assert parse_record(f"game: spit\n{time} spit\n").actions[0].t == 83.5


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_crash_costs_at_most_the_last_line_and_never_makes_a_move_sure(tmp_path, encoding):
    whole = SPIT.format("seen by: camera")
    last = "9.5 top plays 10♣ from row2 to centre1 (unsure odds=0.7)"
    data, start = (whole + last).encode(encoding), len(whole.encode(encoding))
    for end in range(start + 2, len(data)):
        (tmp_path / "cut.txt").write_bytes(data[:end])
        record = read_record(tmp_path / "cut.txt")
        assert (len(record.actions), record.cut_short) == (5, 10)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("Bob plays 1H to centre1", "'1h' is not a card"),
        ("Bob plays TC to centre", "'centre' could be any of several"),
        ("Bob plays T? to centre1", "T. could be more than one card"),
        ("Bob plays 4S to centre1", "4S is not in top's row"),
        ("Bob playz TC to centre1", "did you mean 'plays'"),
        ("Bobb plays TC to centre1", "did you mean 'bob'"),
        ("left plays TC to centre1", "nobody sits at the left"),
        ("Bob moves TC from row2 to side1", "spit has no top:side1"),
        ("Bob plays TC", "write this line as in"),
        ("Bob waits (undrawn)", "has no meaning on this line"),
        ("Bob waits (before1:card=4S)", "has no meaning on this line"),
        ("Bob deals 4S (before1:top2=4H)", "has no meaning on this line"),
        ("Bob waits (before1:sure=perhaps)", "has no meaning on this line"),
        ("see 4S on row1", "whose row1"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named_with_its_line(line, message):
    with pytest.raises(RecordError, match=f"line 10: .*{message}"):
        list(parse_record(SPIT.format("") + line + "\n").judged())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Dear diary\n", "it has no line such as `game: spit`"),
        ("cardref record 4\ngame: spit\n", "format version '4'; this cardref reads up to 3"),
        ("game: spit\nbefore1: preset = quick\n", "line 2: 'preset' is no single house rule"),
        ("game: spite\n", "did you mean 'spit'"),
        ("game: spit\nbottom: Ann\n", "spit is for 2 players"),
        ("game: spit\nrule: two-hand\n", "line 2: .*did you mean 'two-hands'"),
        ("game: spit\nbotom: Ann\n", "line 2: .*did you mean 'bottom'"),
    ],
)
def test_a_wrong_head(text, message):
    with pytest.raises(RecordError, match=message):
        parse_record(text)


@pytest.mark.parametrize("alternative", Alternative)
def test_the_notes_that_explain_a_call_reach_its_foul_and_are_written_back(alternative):
    notes = f"(probability=0.9972 or={alternative})"
    record = parse_record(f"{TEXT.rstrip()} {notes}\n")
    *_, (_, foul) = record.judged()
    assert (foul.probability, foul.alternative) == (0.9972, alternative)
    assert alternative.clause
    assert str(record).endswith(f"{notes}\n")
    assert parse_record(str(record)) == record


def test_every_record_is_written_in_the_newest_format():
    assert str(parse_record(TEXT)).startswith("cardref record 3\n")


def test_an_explained_foul_equals_one_made_without_the_explanation():
    *_, (_, foul) = parse_record(f"{TEXT.rstrip()} (probability=0.99 or=held)\n").judged()
    assert foul == Foul(foul.t, foul.rule, foul.seat, foul.card, foul.onto)


def test_an_unknown_explanation_is_named():
    with pytest.raises(RecordError, match=r"line 10: .*or=misread"):
        parse_record(f"{TEXT.rstrip()} (or=misred)\n# the end\nspit\n")


def test_a_record_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(MOST_MEGABYTES * 10**6 + 1)
    with pytest.raises(RecordError, match="at most 32 MB"):
        read_record(tmp_path / "huge.txt")


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("Ann discards KS", "bottom discards 7H to side1"),
        ("Ann draws 2", "drawing has no line"),
        ("Ann wins", "is out"),
        ("Ann plays 6S on 5H", "name the pile that 5H lies on"),
        ("rule: play-equal", "goes above the first line of play"),
        ("Ann plays 6D to centre1", "6D is not in bottom's row, which shows 6S 8H KD KC 2S"),
    ],
)
def test_a_natural_slip_gets_the_advice_that_mends_it(line, advice):
    with pytest.raises(RecordError, match=f"line 10: .*{advice}"):
        list(parse_record(f"{SPIT.format('')}{line}\n").judged())


def test_a_name_may_have_several_words():
    assert parse_record(SPIT.format("").replace("Ann", "Mary Jane")).actions == (
        parse_record(SPIT.format("")).actions
    )


SHORTHAND = """game: spit
players: Ann and Bob
Ann deals 6 8 K K 2; Bob deals 6, 10, 10, 2, 2
spit
Ann flips 5 to centre1 and Bob flips 9 to centre2
{}
"""


@pytest.mark.parametrize(
    "line",
    [
        "Ann plays 6 to centre1 and 8 to centre2, then Bob plays 6 to centre2",
        "Ann plays 6 to centre 1, 8 from row2 to centre 2; Bob plays 6 to centre 2.",
    ],
)
def test_suits_may_be_left_out_and_a_line_may_hold_several_plays(line):
    record = parse_record(SHORTHAND.format(line))
    assert record.players == {"bottom": "Ann", "top": "Bob"}
    assert record.lines == [3, 3, 4, 5, 5, 6, 6, 6]
    assert said(SHORTHAND.format(line), "play") == [
        "play bottom 6? 5? legal",
        "play bottom 8? 9? legal",
        "play top 6? 8? illegal",
    ]


def test_a_run_of_cards_goes_onto_one_pile():
    text = SPITE.format("") + "Ann plays A, 2, 3 and 4 from hand to centre1\n"
    assert [play.split()[2] for play in said(text, "play", "foul")] == ["A?", "2?", "3?", "4?"]


@pytest.mark.parametrize(
    "line", ["Bob claims centre1", "pause 12.5", "resume", "result draw", "Ann waits (seconds=8)"]
)
def test_a_line_that_version_1_lacks_is_written_back(line):
    record = parse_record(f"{SPIT.format('')}{line}\n")
    assert parse_record(str(record)) == record


def test_one_name_may_end_with_another():
    text = SHORTHAND.format("Mary Ann plays 6 to centre1 and 8 to centre2")
    text = text.replace("Ann and Bob", "Mary Ann, Ann").replace("\nAnn", "\nMary Ann")
    assert len(said(text.replace("Bob", "Ann"), "play")) == 2


def test_a_title_may_begin_as_a_later_heading_does():
    title = "Points: first to a hundred"
    assert parse_record(f"{title}\n{SPIT.format('')}").details == {"title": title}
