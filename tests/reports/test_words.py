import re

import pytest

from cardref.referee import parse_record
from cardref.reports.page import report_html
from cardref.reports.story import Story
from cardref.reports.summary import Summary
from cardref.reports.timeline import timeline
from cardref.voice.script import Script
from tests.support.records import SPIT, lines

CAMERA = "seen by: camera"


@pytest.mark.parametrize(
    ("head", "notes", "sentence"),
    [
        (
            CAMERA,
            "(odds=0.999 probability=0.9972 or=misread)",
            "puts this foul at 99.72%. The best innocent explanation is that a card was misread.",
        ),
        (CAMERA, "(probability=1)", "puts this foul at 99.99%.</p>"),
        (CAMERA, "(odds=0.9995)", "The referee was 99.9% sure of the card."),
        (CAMERA, "", "well enough to be sure."),
        ("", "", "This is as the record was written."),
    ],
)
def test_a_foul_says_how_far_it_can_be_trusted(head, notes, sentence):
    record = parse_record(f"{SPIT.format(head)}Bob plays TC to centre1 {notes}\n")
    assert sentence in report_html([record], "game", None, []).decode()


ROUNDS = """Bob plays 6D to centre1; Bob is out;
    Ann deals 3S; Bob deals 6D TC TD 2H 2C; Bob flips 4H to centre1; Ann plays 3S to centre1"""


@pytest.mark.parametrize(
    ("play", "sentences"),
    [
        (
            f"{ROUNDS}; Ann is out",
            [
                "Ann got rid of every card, with no spit cards left.",
                "Rounds won: Ann 1, Bob 1.",
            ],
        ),
        (f"{ROUNDS}; result Bob", ["The players gave this result.", "Rounds won: Ann 0, Bob 1."]),
    ],
)
def test_the_summary_says_why_the_game_was_won(play, sentences):
    record = parse_record(SPIT.format(CAMERA) + lines(play))
    summary = Summary.of(Story.of(record))
    assert (summary.sentences, summary.rounds[0]) == (sentences, "Round 1: won by Bob.")


def test_a_lead_is_claimed_for_its_own_round_alone():
    summary = Summary.of(
        Story.of(parse_record(SPIT.format(CAMERA) + lines(f"{ROUNDS}; Ann is out")))
    )
    assert summary.lead[0] == "In round 2, Ann led all the way from the deal."


def test_the_timeline_starts_with_the_whole_deal_and_never_runs_backwards():
    play = "20 Ann plays 6S to centre1; 19.5 Bob plays TC to centre2; 21 Bob turns 3D on row2"
    story = Story.of(parse_record(SPIT.format(CAMERA) + lines(play)))
    told = [moment for moment in timeline(story, Script()) if moment["text"]]
    assert (told[0]["text"], set(told[0]["left"].values())) == ("The cards are dealt.", {15})
    assert [moment["t"] for moment in told[-3:]] == [20, 20, 21]
    assert "top:row2" in told[-2]["backs"]


def test_a_report_has_no_codes_in_its_words():
    play = "Bob plays TC to centre1; Ann plays ?D from row3 to centre2; see TD on centre2"
    record = parse_record(SPIT.format(f"{CAMERA}\nrule: ignore = take_back") + lines(play))
    page = report_html([record], "game", None, []).decode()
    words = re.sub(r"(?s)<(script|style).*?</\1>|<.*?>", " ", page)
    assert "seen later to be 10♦" in words
    assert not re.search(r"\w_\w|\bT[SHDC]\b", words)
