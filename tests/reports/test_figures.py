"""Each figure, against a value worked out by hand."""

import re
from statistics import median

import pytest

from cardref.games.spite_and_malice import buried
from cardref.referee import Seat, parse_record
from cardref.reports.careers import Best, Habits, Rivalry, careers
from cardref.reports.coaching import mistakes
from cardref.reports.digests import PastGame
from cardref.reports.figures import figures
from cardref.reports.story import Story, with_hindsight
from cardref.reports.summary import turning_point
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


def test_coaching_finds_the_run_that_a_play_threw_away():
    first, *_ = mistakes(story(ROUND))[ANN]
    assert (str(first.instead.card), first.cost) == ("4S", 2)
    assert [str(card) for card, _ in first.better.steps] == ["6S", "7H", "8D"]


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
    (mistake,) = mistakes(story(f"{opening}3.5 Ann plays 4S to centre1\n"))[ANN]
    assert [str(card) for card, _ in mistake.better.steps] == ["6S", "7H", "8D"]
    assert mistakes(story(f"{opening}3.5 Bob plays 6D to centre1\n"))[ANN] == []


PAID_OFF = SPITE.format("seen by: camera\nrule: payoff = 2") + lines(
    """1 Ann moves 9H from payoff to side1; 2 Ann moves 9H from side1 to payoff;
    3 Ann plays 8S from hand to centre1; 4 Ann plays 9H from payoff to centre1;
    5 Ann turns TS on payoff; 6 Ann plays TS from payoff to centre1; 6 Ann is out"""
)


def test_a_game_was_won_when_the_winner_took_the_lead_for_good():
    won = story(PAID_OFF)
    assert won.moments[turning_point(won).moment].action.t == 4


@pytest.mark.parametrize(
    "text",
    [
        PAID_OFF.replace(" deals ", " has "),
        PAID_OFF.replace("5 Ann", "count 5 in top:payoff\n5 Ann"),
        WON,
    ],
    ids=["joined", "recounted", "out with cards left"],
)
def test_no_lead_is_claimed_from_counts_that_were_wrong(text):
    assert turning_point(story(text)) is None


def test_hindsight_names_a_card_that_landed_unread():
    text = ROUND + lines("15 Ann plays ?D from row3 to centre1 (unsure); 16 see 8D on centre1")
    record, settled = with_hindsight(parse_record(text))
    assert [str(record.actions[index].card) for index in settled] == ["8D"]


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
