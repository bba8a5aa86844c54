import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardref.referee import Card, Rank, Seat, Spit
from tests.support.records import SPIT, final, lines, said

RANKS = st.sampled_from(list(Rank)[:-1])
LAST_CARDS = """game: spit
bottom: Ann
top: Bob
{}
Ann has 6S - - - -
Bob has 9D JC - - -
count 0 in bottom:row
count 0 in top:row
"""


def fouls(play, rules=""):
    return said(SPIT.format(rules) + lines(play), "foul")


@given(RANKS, RANKS)
def test_a_card_fits_its_two_neighbours_in_a_ring(card, onto):
    ring, pair = "A23456789TJQKA", str(Card(card))[0] + str(Card(onto))[0]
    game = Spit([Seat.BOTTOM, Seat.TOP])
    assert game.fits(Card(card), Card(onto)) == (pair in ring or pair[::-1] in ring)


@pytest.mark.parametrize(
    ("play", "verdict"),
    [
        ("Ann plays 6S to centre1 (unsure)", "legal"),
        ("Ann plays KD to centre1", "illegal"),
        ("Ann plays KD to centre1 (unsure)", "unsure"),
        ("Ann plays KD to centre1 (overruled)", "legal"),
        ("Ann plays ?D from row3 to centre1", "unsure"),
        ("see ?H on centre1; Ann plays KD to centre1", "unsure"),
    ],
)
def test_only_a_sure_illegal_card_is_a_foul(play, verdict):
    assert said(SPIT.format("") + lines(play), "play")[0].endswith(f" {verdict}")
    assert len(fouls(play)) == (verdict == "illegal")


@pytest.mark.parametrize(
    ("second", "expected"),
    [
        (
            "20.9 Bob plays 6D to centre1; Bob moves 6D from centre1 to row1",
            ["race top bottom 0.9 False"],
        ),
        ("20.1 Bob plays 6D to centre1 (within=0.2)", ["race top bottom 0.1 True"]),
        ("21.1 Bob plays 6D to centre1", ["foul wrong_rank top 6D 6S"]),
        ("20.5 Bob plays TC to centre1", ["foul wrong_rank top TC 6S"]),
    ],
)
def test_the_loser_of_a_race_for_one_pile_is_excused(second, expected):
    assert (
        said(SPIT.format("") + lines(f"20 Ann plays 6S to centre1; {second}"), "foul", "race")
        == expected
    )


@pytest.mark.parametrize(
    ("rule", "play", "default", "with_it"),
    [
        ("play-equal", "Ann plays 6S to centre1; Bob plays 6D to centre1", 1, 0),
        ("stack-equal", "Ann moves KC from row4 to row3", 1, 0),
        ("stack-equal", "Ann moves 2S from row5 to row3", 1, 1),
        ("alternate-colours", "Bob plays 6D to centre1", 0, 1),
        ("alternate-colours", "Ann plays 6S to centre1", 0, 0),
        ("alternate-colours", "Bob plays 6? from row1 to centre1", 0, 0),
        ("two-hands", "Ann plays 6S to centre1 (two-hands)", 1, 0),
        ("layout = four-piles", "spit", 0, 2),
    ],
)
def test_a_house_rule_changes_the_ruling(rule, play, default, with_it):
    assert (len(fouls(play)), len(fouls(play, f"rule: {rule}"))) == (default, with_it)


def test_nobody_must_play_on_an_illegal_card_and_a_card_on_it_may_come_off():
    play = "Ann plays 8H to centre1; Bob waits"
    assert fouls(play) == ["foul wrong_rank bottom 8H 5H"]
    play = "Bob plays 2H to centre2; Ann plays 6S to centre1; Ann moves 6S from centre1 to row1"
    assert [foul.split()[1] for foul in fouls(play)] == ["wrong_rank", "take_back"]


def test_a_card_that_is_not_where_the_record_says_accuses_nobody():
    text = SPIT.format("") + lines("Ann plays QS from row1 to centre1")
    assert said(text, "foul", "mismatch") == ["mismatch bottom:row1 6S QS"]


TWO_PILES = lines("see 5H on centre1; see 2H on centre2; Ann plays 6S to centre1")


def test_the_round_ends_with_a_layout_and_a_card_on_its_way_is_no_foul():
    text = LAST_CARDS.format("") + TWO_PILES + lines("Bob plays JC to centre1; Ann takes centre2")
    assert said(text, "round_over", "game_over", "foul") == ["round_over bottom"]


@pytest.mark.parametrize(
    ("slap", "gained"),
    [("Ann takes centre1", 2), ("Ann takes centre2", 1), ("Bob takes centre2", 2), ("", 1)],
)
def test_who_gets_which_pile_is_what_is_seen_and_else_the_winner_takes_the_smaller(slap, gained):
    text = LAST_CARDS.format("") + lines("count 20 in bottom:stock") + TWO_PILES
    before = final(text).table.count(seat=Seat.BOTTOM)
    after = final(text + lines(f"{slap}; Bob deals 2S 3S 4S 5S 7S")).table.count(seat=Seat.BOTTOM)
    assert after - before == gained


def short_deal(cards, deal):
    """Ann, who is known to hold so many cards, deals."""
    text = f"game: spit\ncount {cards} in bottom:stock\nbottom deals {deal}\n"
    return said(text, "foul")


@pytest.mark.parametrize(
    ("cards", "deal", "legal"),
    [
        (6, "2S 3S 4S", True),
        (6, "2S 3S 4S 5S 6S", True),
        (6, "2S 3S 4S 5S", False),
        (3, "2S 3S 4S", True),
        (3, "2S 3S 4S 5S", False),
        (15, "2S 3S 4S 5S", False),
        (26, "2S 3S 4S 5S 6S 7S", False),
    ],
)
def test_a_short_deal_goes_pile_by_pile_or_across_and_is_checked_against_the_count(
    cards, deal, legal
):
    assert short_deal(cards, deal) == ([] if legal else ["foul misdeal bottom"])


def test_a_camera_that_has_not_counted_calls_a_short_deal_only_with_spit_cards_in_sight():
    text = "game: spit\nseen by: camera\nbottom deals 2S 3S{}\n"
    assert said(text.format(""), "foul") == []
    assert said(text.format(" (spare)"), "foul") == ["foul misdeal bottom"]


SINGLE_PILE = "game: spit\nbottom: Ann\ntop: Bob\n" + lines(
    "count 1 in bottom:stock; Ann deals 6S; Bob deals 9D JC 2C 2D 2H; spit; Bob flips KH to centre1"
)


def test_one_player_spits_alone_and_the_other_wins_from_a_single_pile():
    text = SINGLE_PILE + lines("spit; Bob flips 5H to centre1; Ann plays 6S to centre1")
    assert said(text, "foul", "round_over", "game_over") == [
        "round_over bottom",
        "game_over bottom",
    ]


def test_the_player_with_spit_cards_wins_only_the_round_from_a_single_pile():
    text = SINGLE_PILE + lines("Bob is out; Ann deals 6S KH")
    assert said(text, "foul", "round_over", "game_over") == ["round_over top"]
    assert final(text).table.count(seat=Seat.BOTTOM) == 2


def test_exactly_fifteen_cards_are_a_full_layout_and_no_spit_cards():
    game = final("game: spit\ncount 15 in bottom:stock\nbottom deals 2S 3S 4S 5S 6S\n")
    assert (game.cards_left(Seat.BOTTOM), game.cards.in_stock(Seat.BOTTOM)) == (15, 0)


@pytest.mark.parametrize(("bobs_row", "anns_pile"), [("9D JC - - -", 1), ("9D - - - -", 2)])
def test_a_stalled_round_lets_the_shorter_layout_choose_and_a_tie_takes_its_own(
    bobs_row, anns_pile
):
    text = LAST_CARDS.format("").replace("9D JC - - -", bobs_row) + lines(
        "count 2 in bottom:stock; count 1 in top:stock;"
        "spit; Ann flips 2H to centre1; Bob flips 3H to centre2; spit;"
        "Ann flips 3D to centre1"
    )
    assert said(text, "round_over", "foul") == ["round_over None"]
    assert final(text + "Bob deals 2S 3S 4S 5S 7S\n").table.count(seat=Seat.BOTTOM) == 1 + anns_pile


def test_a_row_of_four_is_refilled_from_the_spit_cards_and_its_end_is_the_games():
    text = "game: spit\nrule: layout = row-of-four\n" + lines(
        "count 6 in bottom:stock; bottom deals 2S 3S 4S 5S; top deals KS KH KD KC; spit;"
        "bottom flips AH to centre1; bottom plays 2S to centre1; bottom turns 6S on row1"
    )
    text += "".join(f"bottom plays {rank}S to centre1\n" for rank in "3456")
    assert said(text, "foul", "game_over") == ["game_over bottom"]


FIRST, BACK_AGAIN = "20 Ann plays 6S to centre1", "Bob moves 6D from centre1 to row1"


@pytest.mark.parametrize(
    ("rules", "play"),
    [
        ("", f"{FIRST}; 20.4 Ann plays 7H from row1 to centre1; 20.8 Bob plays 6D to centre1"),
        ("rule: play-equal", f"{FIRST}; 20.4 Bob plays 6D to centre1; {BACK_AGAIN}"),
        ("", "Bob plays TC to centre1 (overruled); Bob moves TC from centre1 to row2"),
        ("", "Ann moves 6S from row1 to row6"),
    ],
    ids=["race against two", "race with an equal", "overruled and put back", "whole pile moved"],
)
def test_what_only_looks_like_a_foul(rules, play):
    assert fouls(play, rules) == []


def test_a_round_on_two_piles_does_not_win_the_game_for_one_of_them_having_gone():
    text = "game: spit\nbottom: Ann\ntop: Bob\nseen by: camera\n" + lines(
        "Ann deals 6S; Bob deals 9D JC 2C 2D 2H; Bob flips KH to centre2; Bob flips 5H to centre1; "
        "see nothing on centre2; Ann plays 6S to centre1; Ann is out"
    )
    assert said(text, "round_over", "game_over") == ["round_over bottom"]
