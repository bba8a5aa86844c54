import re

import pytest

from cardref.referee import parse_record
from cardref.reports.page import report_html
from cardref.reports.review import Review
from cardref.reports.story import Story
from tests.support.records import CAMERA_SPEED, SPIT, SPITE, lines

CAMERA = "seen by: camera"


@pytest.mark.parametrize(
    ("head", "notes", "sentence"),
    [
        (
            CAMERA,
            "(odds=0.999 probability=0.9972 or=misread)",
            "about 99% of the time. The best innocent explanation is that a card was misread.",
        ),
        (CAMERA, "(probability=1)", "right about 99% of the time.</p>"),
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
    review = Review(Story.as_written(record))
    assert (review.result.sentences, review.round_rows[0][1]) == (sentences, "won by Bob.")


def test_the_timeline_starts_with_the_whole_deal_and_never_runs_backwards():
    play = "20 Ann plays 6S to centre1; 19.5 Bob plays TC to centre2; 21 Bob turns 3D on row2"
    story = Story.as_written(parse_record(SPIT.format(CAMERA) + lines(play)))
    told = [moment for moment in Review(story).moments if moment["text"]]
    assert (told[0]["text"], set(told[0]["left"].values())) == ("The cards are dealt.", {"15"})
    assert [moment["t"] for moment in told[-3:]] == [20, 20, 21]
    assert "top:row2" in told[-2]["backs"]


def test_a_report_has_no_codes_in_its_words():
    play = "Bob plays TC to centre1; Bob plays ?D from row2 to centre2; see 8D on centre2"
    record = parse_record(SPIT.format(f"{CAMERA}\nrule: ignore = take_back") + lines(play))
    page = report_html([record], "game", None, []).decode()
    words = re.sub(r"(?s)<(script|style).*?</\1>|<.*?>", " ", page)
    assert "plays an unread card on 9♠" in words
    assert not re.search(r"\w_\w|\bT[SHDC]\b", words)


def words_of(text):
    page = report_html([parse_record(text)], "game", None, []).decode()
    return " ".join(re.sub(r"(?s)<(script|style).*?</\1>|<.*?>", " ", page).split())


def test_each_game_has_only_the_figures_that_mean_something_in_it():
    speed = words_of(CAMERA_SPEED + "3 Ann plays 6S to centre1\n")
    assert ("Plays a minute" in speed, "Missed chances" in speed, "What to learn" in speed) == (
        True,
        False,
        False,
    )
    turns = """3 Ann plays AS from hand to centre1;
        5 Ann discards 5C to side1; 9 Bob discards 8D to side1"""
    spite = words_of(
        SPITE.format("").replace("Ann deals", "0 Ann deals").replace("Bob deals", "0 Bob deals")
        + lines(turns)
    )
    assert ("Plays a minute" in spite, "length of a turn" in spite) == (False, True)


@pytest.mark.parametrize(
    ("within", "sentence"),
    [(0.05, "Ann was first, about 0.2 s ahead of Bob."), (0.2, "too close to tell who was first")],
)
def test_a_race_has_its_margin_only_if_that_is_more_than_the_error(within, sentence):
    play = f"""20 Ann plays 6S to centre1 (within={within}); 20.17 Bob plays 6D to centre1;
        21 Bob moves 6D from centre1 to row1"""
    assert sentence in words_of(SPIT.format(CAMERA) + lines(play))


def test_what_was_said_of_the_video_and_each_unsure_move_are_in_the_report():
    head = SPITE.format(f"{CAMERA}\nremarks: The picture froze at 0:03.")
    words = words_of(
        head + lines("Ann discards 5C to side1 (unsure); Bob discards 8D to side1 (unsure)")
    )
    assert ("The picture froze at 0:03." in words, "Unsure moves (2)" in words) == (True, True)


def test_a_flip_that_nobody_was_seen_to_make_is_nobodys():
    review = Review(Story.of(parse_record(CAMERA_SPEED + "9 someone flips 2C to centre1\n")))
    assert review.moments[-1]["text"] == "Somebody flips 2♣."
