import pytest

from cardref.referee import RecordError, Seat
from tests.support.records import SPITE, final, lines, said

FOUR = "game: spite-and-malice\nbottom: Ann\nleft: Bob\ntop: Cy\nright: Di\n{}\n" + lines(
    "Ann deals AH; Bob deals 9C; Cy deals 2D; Di deals 9S"
)


def judged(play, rules="", kinds=("foul",)):
    return said(SPITE.format(rules) + lines(play), *kinds)


def run(ranks, centre="centre1"):
    return "; ".join(f"Ann plays {rank}S from hand to {centre}" for rank in ranks)


def test_a_stack_begins_with_an_ace_and_goes_up_by_one():
    assert judged(run("A23")) == []
    assert judged(run("2")) == ["foul wrong_rank bottom 2S"]
    assert judged(run("A2A")) == ["foul wrong_rank bottom AS 2S"]


def test_a_finished_stack_makes_room_whether_or_not_it_is_cleared_away():
    full = f"{run('A', 'centre2')}; {run('A', 'centre3')}; {run('A23456789TJQK')}"
    assert judged(f"{full}; {run('A', 'centre4')}") == []
    assert judged(f"{full}; {run('A')}", kinds=("foul", "collect")) == ["collect None 13"]


@pytest.mark.parametrize(
    ("rules", "cards", "fouls"),
    [
        ("", "AK", 1),
        ("preset: kings-wild", "AK3", 0),
        ("preset: kings-wild", "KK3", 0),
        ("preset: kings-wild", "AK2", 1),
        ("preset: kings-wild", "A23456789TJQA", 0),
        ("rule: jokers-wild", "AX3", 0),
        ("rule: jokers-wild", "AX4", 1),
        ("", "AX", 0),  # with no jokers in play, it is a misreading
    ],
)
def test_wild_cards(rules, cards, fouls):
    assert len(judged(run(cards), rules)) == fouls


@pytest.mark.parametrize(
    ("must_play", "card", "fouls"),
    [
        ("always", "2D", 1),
        ("always", "3D", 0),
        ("aces", "2D", 0),
        ("aces", "AD", 1),
        ("never", "AD", 0),
    ],
)
def test_what_must_be_played(must_play, card, fouls):
    play = f"{run('A')}; Ann discards {card} to side1"
    assert len(judged(play, f"rule: must-play = {must_play}")) == fouls


def test_the_payoff_card_must_be_played_but_no_ace_on_a_full_centre():
    assert judged(f"{run('A2345678')}; Ann discards KD to side1") == [
        "foul missed_play bottom KD 8S 9H"
    ]
    three = "; ".join(run("A", f"centre{n}") for n in (1, 2, 3))
    assert judged(f"{three}; Ann discards AD to side1") == []


def test_a_discard_ends_the_turn_and_the_next_is_told_with_the_payoff_counts():
    play = f"{run('A2345678')}; Ann plays 9H from payoff to centre1; Ann discards KD to side1"
    assert judged(play, kinds=("next_turn",)) == [
        "next_turn top {<Seat.BOTTOM: 'bottom'>: 19, <Seat.TOP: 'top'>: 20}"
    ]


def test_whoever_moves_first_starts_unless_the_higher_payoff_card_must():
    assert judged(run("A")) == []
    assert judged(run("A"), "rule: starts = higher-payoff") == ["foul out_of_turn bottom AS"]


def test_turns_go_clockwise():
    play = lines("Bob discards 7H to side1; Di discards 7S to side1")
    assert said(FOUR.format("") + play, "foul") == ["foul out_of_turn right 7S"]


def test_a_discard_that_is_taken_back_gives_the_turn_back():
    play = f"{run('A')}; Ann discards 2D to side1; Ann plays 2D from side1 to centre1; {run('3')}"
    assert judged(play) == ["foul missed_play bottom 2D AS 2D"]


def test_an_empty_hand_draws_five_and_goes_on():
    table = final(SPITE.format("") + lines(run("A23456"))).table
    assert {str(at): n for at, n in table.face_down.items()}["bottom:hand"] == 4


def test_a_full_hand_need_not_draw():
    assert judged("Ann discards 7H to side1; Bob discards 7S to side1 (undrawn)") == []


def test_the_last_payoff_card_wins():
    play = f"{run('A2345678')}; Ann plays 9H from payoff to centre1"
    assert judged(play, "rule: payoff = 1", ("game_over",)) == ["game_over bottom"]
    assert judged(play, "rule: payoff = 2", ("game_over",)) == []


def test_the_stock_is_made_up_from_finished_stacks_and_with_none_the_game_is_drawn():
    out = "count 0 in stock; Ann discards 7H to side1; Bob discards 7S to side1"
    kinds = "reshuffle", "game_over"
    assert judged(out, kinds=kinds) == ["game_over None"]
    assert judged(f"{run('A23456789TJQK')}; {out}", kinds=kinds) == ["reshuffle"]


def test_partners_share_their_payoff_piles_and_win_when_both_are_gone():
    play = lines("Ann plays AH from payoff to centre1; Ann plays 2D from Cy:payoff to centre1")
    game = final(FOUR.format("rule: partners\nrule: payoff = 1") + play)
    assert (game.outcome.seat, game.outcome.seats) == (Seat.BOTTOM, (Seat.BOTTOM, Seat.TOP))
    assert said(FOUR.format("rule: partners") + play, "foul") == []
    assert said(FOUR.format("") + play, "foul") == ["foul other_players_pile bottom 2D AH"]


def test_a_partners_side_stacks_stay_their_own():
    play = lines("Ann discards 7H to Cy:side1")
    assert said(FOUR.format("rule: partners") + play, "foul") == [
        "foul other_players_pile bottom 7H"
    ]


def test_there_is_a_deck_for_each_player():
    assert final(FOUR.format("")).table.total() == 4 * 52
    assert final(FOUR.format("rule: jokers-wild")).table.total() == 4 * 54


def test_a_card_that_may_be_either_of_two_is_asked_about():
    with pytest.raises(
        RecordError, match="line 7: 9H may be the one on bottom:payoff or one from the hand"
    ):
        judged("Ann plays 9H to centre1")


def test_making_good_a_missed_play_does_not_put_the_next_player_out_of_turn():
    play = """Ann plays AS from hand to centre1; Ann discards 2S to side1;
        Ann plays 2S from side1 to centre1; Ann plays 3S from hand to centre1;
        Ann plays 4S from hand to centre1; Bob plays 5S from hand to centre1"""
    assert [foul.split()[1] for foul in said(SPITE.format("") + lines(play), "foul")] == [
        "missed_play"
    ]


def test_a_discard_that_is_put_right_needs_no_draw():
    play = """Ann discards KS to side1; Bob discards AS to side1;
        Bob plays AS from side1 to centre1 (undrawn)"""
    assert "no_draw" not in str(said(SPITE.format("") + lines(play), "foul"))
