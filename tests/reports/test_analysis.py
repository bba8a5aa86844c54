"""The chances of winning, the rounds, and the moments that mattered."""

from collections import Counter
from itertools import pairwise
from random import Random

import pytest

from cardref.games import tactics_of
from cardref.referee import ActionError, HouseRules, Seat, SpitBoard, parse_record
from cardref.referee.record import GAMES
from cardref.reports.chances import chances_in, chances_of
from cardref.reports.highlights import Graph
from cardref.reports.review import Review
from cardref.reports.story import Story
from tests.support.records import CAMERA_SPEED, CAMERA_SPIT, SPITE, final, lines, played_out

ANN, BOB = SEATS = Seat.BOTTOM, Seat.TOP


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        *((name, {}) for name in GAMES),
        ("spit", {"layout": "row-of-four"}),
        ("spit", {"layout": "four-piles", "stack-equal": True}),
        ("speed", {"jokers-wild": True}),
        ("spite-and-malice", {"preset": "kings-wild", "payoff": 5}),
    ],
)
@pytest.mark.parametrize("seed", range(3))
def test_a_board_from_a_game_has_what_is_public_and_the_rest_of_the_deck(name, settings, seed):
    game, chance = GAMES[name](SEATS, HouseRules().with_settings(settings)), Random(seed)
    tactics = tactics_of(game)
    true = tactics.board(SEATS, game.rules, seed=seed)
    for _ in range(12):
        true.push(tactics.choose(true, chance))
    game.rewrite(true.actions)
    board = tactics.board.from_game(game, seed=seed)
    assert {at: board.top(at) for at in game.table.tops() if at.role != "side"} == {
        at: top for at, top in game.table.tops().items() if at.role != "side"
    }
    assert (list(map(board.cards_left, SEATS)), board.turn) == (
        list(map(true.cards_left, SEATS)),
        true.turn,
    )
    cards = [
        Counter(word for line in str(each).splitlines() for word in line.split()[1:])
        for each in (board, true)
    ]
    assert cards[0] == cards[1]
    assert str(board) != str(tactics.board.from_game(game, seed=seed + 1))


def test_no_board_goes_on_from_a_round_that_is_over():
    with pytest.raises(ActionError):
        SpitBoard.from_game(final(CAMERA_SPIT + "Ann is out\n"))


def test_the_chance_follows_the_cards_left():
    even = chances_in(final(CAMERA_SPEED))
    ahead = chances_in(final(CAMERA_SPEED + "count 2 in bottom:draw\n"))
    assert even[ANN] == pytest.approx(0.5, abs=0.05)
    assert (ahead[ANN] > 0.85, sum(ahead.values())) == (True, pytest.approx(1))


def test_a_last_card_that_fits_is_better_than_one_that_does_not():
    opening = "game: spit\nseen by: camera\n" + lines(
        "bottom deals {}; top deals KD KC QH QD JH; top flips 5H to centre1"
    )
    assert chances_in(final(opening.format("6S")))[ANN] == 1
    assert chances_in(final(opening.format("9S")))[ANN] < 1


@pytest.mark.parametrize("game", GAMES)
def test_the_graph_ends_with_the_winner_and_its_moments_are_its_greatest_swings(game):
    review = Review(Story.of(played_out(game, 3)))
    chances = chances_of(review.story)
    graph, winner = Graph.of(review.story, chances, review.rounds), review.story.outcome.seat
    assert list(chances.by_moment.values())[-1][winner] == 1
    swings = [
        abs(graph.chances[each.last][0] - graph.chances[each.first - 1][0])
        for each in graph.highlights
    ]
    steps = [row[0] for row in graph.chances.values()][:-1]
    assert len(swings) == 3
    assert max(swings) >= max(abs(a - b) for a, b in pairwise(steps))


ROUND = """game: spit
bottom: Ann
top: Bob
rule: layout = four-piles
seen by: camera
0 Ann deals 6S 7H 8D 9C
0 Bob deals KD KC 2H 2C
1 Ann flips 5H to centre1
1 Bob flips 5S to centre2
""" + lines(
    """2 Ann plays 6S from row1 to centre1; 3 Ann plays 7H from row2 to centre1;
    4 Ann plays 8D from row3 to centre1; 5 Ann plays 9C from row4 to centre1;
    6 Ann plays TC from row2 to centre1; 7 Ann plays JC from row3 to centre1;
    8 Ann plays TD from row3 to centre1; 9 Ann plays 9D from row4 to centre1;
    10 Ann plays 8C from row4 to centre1; 11 Ann plays 7C from row4 to centre1; 11 Ann is out"""
)


@pytest.mark.parametrize(
    ("taken", "verdict", "cards"),
    [
        (2, "Ann chose well: 1 card, and not 11.", ["16", "36"]),
        (
            1,
            "Ann took the bigger pile: 11 cards, and not 1. That cost about 22 in 100",
            ["26", "26"],
        ),
    ],
)
def test_the_choice_of_pile_gets_a_verdict(taken, verdict, cards):
    review = Review(Story.of(parse_record(f"{ROUND}13 Ann takes centre{taken}\n")))
    ((round_, result, words),) = review.round_rows
    assert (result, list(map(str, round_.cards_after.values()))) == ("won by Ann.", cards)
    assert words.startswith(verdict)


def test_a_round_that_does_not_add_up_has_its_figures_marked():
    missing = ROUND.replace("11 Ann plays 7C from row4 to centre1\n", "")
    plays = [Review(Story.of(parse_record(text))).rounds[0].plays[ANN] for text in (ROUND, missing)]
    assert list(map(str, plays)) == ["10", "≈9"]


def test_no_chance_is_stated_for_a_table_that_no_pack_could_fill():
    story = Story.of(parse_record(SPITE.format("") + "Ann discards K to side1\n" * 300))
    assert 200 < max(chances_of(story).by_moment) < 215
