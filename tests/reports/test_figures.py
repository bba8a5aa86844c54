"""Each figure, against a value worked out by hand."""

import re
from statistics import median

import pytest

from cardref.games.spite_and_malice import buried
from cardref.referee import Seat, parse_record
from cardref.reports.careers import Best, Habits, Rivalry, careers
from cardref.reports.coaching import grades
from cardref.reports.digests import PastGame
from cardref.reports.figures import figures, missed_chances
from cardref.reports.story import Story
from cardref.session.session import Session
from cardref.sources.video import DEMO
from cardref.vision.eye import Eye
from tests.support.fixtures import FIXTURES
from tests.support.records import SPITE, lines
from tests.support.watching import frames_of
from training.fixtures import GAMES

ANN, BOB = Seat.BOTTOM, Seat.TOP
ROUND = """game: spit
bottom: Ann
top: Bob
0 Ann deals 6S 7H 8D KC 4S
0 Bob deals 6D QC QD 2H 2C
1 spit
2 Ann flips 5H to centre1
2 Bob flips JS to centre2
3.5 Ann plays 4S to centre1
4 Bob plays QC to centre2
6 Ann plays KC to centre2
6.5 Bob plays QD to centre2
7 Ann turns 5D on row5
8 Ann plays 5D to centre1
9 Ann plays 6S to centre1
9.5 Ann plays 7H to centre1
14 Bob plays 2H to centre2
"""
TURNS = SPITE.replace("Ann deals", "0 Ann deals").replace("Bob deals", "0 Bob deals").format(
    "rule: payoff = 2"
) + lines(
    """1 Ann plays AS from hand to centre1; 2 Ann discards 5C to side1; 6 Bob discards 8D to side1;
    9 Ann discards KC to side1; 15 Bob discards 7D to side1; 20 Ann discards QD to side1"""
)
WON = ROUND.replace("game: spit", "game: spit\nseen by: camera") + "15 Ann is out\n"


def past(*texts):
    return [PastGame.of(parse_record(text), f"day {n}") for n, text in enumerate(texts, 1)]


def story(text):
    return Story.of(parse_record(text))


def test_the_figures_of_a_round_of_spit():
    ann, bob = figures(story(ROUND)).values()
    assert (ann.plays, ann.fouls, ann.longest_run) == (5, 0, 3)
    assert (bob.plays, bob.fouls, bob.longest_run) == (2, 1, 1)
    assert (ann.plays_a_minute, bob.plays_a_minute) == (25, 10)  # in the twelve seconds of play
    assert (ann.reactions, bob.reactions) == ([1.5, 2, 1, 1, 0.5], [2, 0.5])
    # Bob's six stood on Ann's five for a second, and her own six then covered it.
    assert (ann.missed_chances, bob.missed_chances) == (0, 1)
    assert [moment.left[ANN] for moment in story(ROUND).moments][4:8] == [15, 14, 14, 13]


def test_the_figures_of_spite_and_malice():
    ann, bob = figures(story(TURNS)).values()
    assert (ann.turns, bob.turns) == ([3, 5], [4, 6])
    assert buried(story(TURNS).moments[-1]) == {ANN: 1, BOB: 0}


def best_run(grade):
    return [str(card) for card, _ in grade.options[0].line.steps]


def test_coaching_finds_the_run_that_a_play_threw_away():
    first, *_ = grades(story(ROUND))
    assert (str(first.made.card), first.cost, best_run(first)) == ("4S", 2, ["6S", "7H", "8D"])


def test_a_missed_chance_names_the_card_that_fitted():
    found = missed_chances(story(ROUND.replace("14 Bob plays 2H to centre2", "16 Ann waits")))
    assert [(e.seat, str(e.card), str(e.onto)) for e in found] == [
        (BOB, "6D", "5D"),
        (ANN, "8D", "7H"),
    ]


def test_a_card_that_went_back_is_no_play():
    raced = ROUND.replace(
        "4 Bob", "3.7 Bob plays 6D to centre1\n3.9 Bob moves 6D from centre1 to row1\n4 Bob"
    )
    assert [(own.plays, own.races_won) for own in figures(story(raced)).values()] == [
        (5, 1),
        (2, 0),
    ]


def test_there_is_no_trend_or_habit_until_there_are_games_enough():
    ann, _ = careers(past(*[slowed(ROUND, 3, by=12)] * 2, *[ROUND] * 2))
    assert (ann.trend, ann.habits) == (None, Habits(None, None, None, None))


def test_a_career_adds_up_by_name_wherever_a_player_sat():
    swapped = ROUND.replace("bottom: Ann\ntop: Bob", "left: Bob\nright: ANN")
    ann, _ = careers(past(WON, swapped))
    assert (ann.played, ann.rounds_won, ann.plays, ann.plays_a_minute, ann.reaction) == (
        2,
        1,
        10,
        25,
        1,
    )


def slowed(text, after, by):
    """With every line from a time on made so much later."""
    return re.sub(
        r"(?m)^[\d.]+(?= )", lambda t: f"{float(t[0]) + by * (float(t[0]) > after):g}", text
    )


def test_time_in_a_pause_counts_in_no_figure():
    paused = slowed(ROUND, 4, by=100).replace("106 Ann", "5 pause 100\n106 Ann")
    assert figures(story(paused)) == figures(story(ROUND))
    turns = slowed(TURNS, 7, by=100).replace("109 Ann", "7 pause 100\n109 Ann")
    assert figures(story(turns)) == figures(story(TURNS))


def test_a_career_has_trends_bests_and_habits():
    slow = slowed(ROUND, 3, by=12)
    ann, _ = careers(past(*[slow + "30 result Bob\n"] * 5, *[ROUND + "30 result Ann\n"] * 6))
    assert ann.head_to_head == [Rivalry("Bob", 6, 5)]
    assert (ann.trend.games, ann.trend.plays_a_minute) == (5, (13.6, 25))
    assert ann.bests["plays_a_minute"] == Best(25, "day 6")
    assert ann.habits == Habits(("K", 2), (4, 2), 3.5, 3.5)


def test_coaching_blames_nobody_for_the_opponents_speed():
    """Ann could run 6, 7, 8 on the five. It is lost by her own four, or by Bob's quicker six."""
    opening = ROUND.partition("3.5 Ann")[0]
    (mistake,) = grades(story(f"{opening}3.5 Ann plays 4S to centre1\n"))
    assert best_run(mistake) == ["6S", "7H", "8D"]
    assert grades(story(f"{opening}3.5 Bob plays 6D to centre1\n")) == []
    (good,) = grades(story(f"{opening}3.5 Ann plays 6S to centre1\n"))
    assert good.cost == 0


def reactions(name, video):
    """For each player, the reaction times from a video, and the simulator's."""
    session = Session()
    for scene in map(Eye().see, frames_of(video)):
        session.update(scene)
    seen, true = figures(Story.of(session.sheet.record)), GAMES[name].played().reactions
    return [(own.reactions, true[seat]) for seat, own in seen.items()]


@pytest.fixture(scope="module")
def tidy_errors():
    """Of each player's reaction times, against the simulator's."""
    players = reactions("laptop", FIXTURES / "laptop.mp4")
    return [[abs(a - b) for a, b in zip(seen, true, strict=True)] for seen, true in players]


def test_reaction_times_from_a_tidy_game_are_within_200_ms_of_the_simulators(tidy_errors):
    """A card that fingers hide as it lands is dated up to three frames out."""
    assert max(map(max, tidy_errors)) <= 0.2


def test_nine_in_ten_are_within_150_ms(tidy_errors):
    for errors in tidy_errors:
        assert sum(error <= 0.15 for error in errors) >= 0.9 * len(errors)


def test_so_is_each_players_median_in_a_kitchen_game():
    """Single times are not: hands linger there, and hide the moment at which a card lands."""
    for seen, true in reactions("demo", DEMO):
        assert len(seen) == len(true)
        assert median(seen) == pytest.approx(median(true), abs=0.15)
