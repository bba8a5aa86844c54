"""What comes of a foul: penalties, forfeits, and a last card that is illegal."""

import pytest

from cardref.referee import RecordError, Seat, parse_record
from tests.support.records import SPIT, SPITE, final, lines, said

ENDS = "forfeit", "round_over", "game_over"
LAST_CARD = "game: spit\nbottom: Ann\ntop: Bob\n{}\n" + lines(
    "count 1 in bottom:stock; Ann deals 6S; Bob deals 9D JC 2C 2D 2H; spit; Bob flips KH to centre1"
)
ILLEGAL = "Ann plays 6S to centre1"
ONE_TO_GO = SPITE.format("rule: payoff = 1\n{}") + lines("Ann plays AS from hand to centre1")


@pytest.mark.parametrize(
    "sequel", ["Ann takes centre2", "Ann is out", "Bob deals 2S 3S", "stalled"]
)
def test_an_illegal_last_card_of_spit_that_stays_loses_the_round(sequel):
    text = LAST_CARD.format("") + lines(ILLEGAL)
    assert said(text, *ENDS) == []
    assert said(text + lines(sequel), *ENDS) == [
        "forfeit bottom illegal_last_card",
        "round_over top",
    ]


def test_an_illegal_last_card_that_goes_back_can_still_win():
    play = f"{ILLEGAL}; Ann moves 6S from centre1 to row1; spit; Bob flips 5H to centre1; {ILLEGAL}"
    assert said(LAST_CARD.format("") + lines(play), *ENDS) == [
        "round_over bottom",
        "game_over bottom",
    ]


@pytest.mark.parametrize(
    ("notes", "sequel", "ends"),
    [
        ("", "", []),
        ("", "Ann moves 9H from centre1 to payoff; Ann discards KS to side1", []),
        ("", "Ann discards KS to side1", ["forfeit bottom illegal_last_card", "game_over top"]),
        ("", "Ann is out", ["forfeit bottom illegal_last_card", "game_over top"]),
        ("(unsure)", "Ann discards KS to side1", ["game_over bottom"]),
        ("(overruled)", "", ["game_over bottom"]),
    ],
)
def test_an_illegal_last_payoff_card(notes, sequel, ends):
    play = f"Ann plays 9H from payoff to centre1 {notes}; {sequel}"
    assert said(ONE_TO_GO.format("") + lines(play), *ENDS) == ends


def test_a_card_that_the_opponent_has_covered_need_not_go_back():
    play = "Ann plays KD to centre1; see QH on top:row1; Bob plays QH to centre1;"
    play += "Ann plays 8H to centre2"
    fouls = said(SPIT.format("rule: must-put-back") + lines(play), "foul")
    assert fouls == ["foul wrong_rank bottom KD 5H"]


def test_penalty_cards_change_hands_after_a_round_of_spit():
    play = lines("Ann plays KD to centre1; Ann moves KD from centre1 to row3; Bob is out")

    def anns_cards(rules):
        return final(SPIT.format(rules) + play).gathered().in_stock(Seat.BOTTOM)

    assert anns_cards("rule: penalty-cards = 2") == anns_cards("") + 2


def test_a_player_who_owes_penalty_cards_wins_only_the_round():
    play = f"{ILLEGAL}; Ann moves 6S from centre1 to row1; spit; Bob flips 5H to centre1; {ILLEGAL}"
    text = LAST_CARD.format("rule: penalty-cards = 1") + lines(play)
    assert said(text, *ENDS) == ["round_over bottom"]


def test_penalty_cards_go_under_the_payoff_pile():
    text = SPITE.format("rule: penalty-cards = 2") + lines("Ann plays 5S from hand to centre1")
    assert said(text, "penalty") == ["penalty bottom 2 stock"]
    assert final(text).cards_left(Seat.BOTTOM) == 22


def test_fouls_are_counted_afresh_in_each_round_and_a_misdeal_is_not_counted():
    foul, deal = "Ann plays KD to centre1", "Ann deals 6S 8H KD KC 2S"
    play = f"{foul}; Bob is out; {deal} 3S; {deal}; Bob deals 6D TC TD 2H 2C; spit;"
    text = SPIT.format("rule: foul-limit = 2") + lines(f"{play} Ann flips 5H to centre1; {foul}")
    assert (len(said(text, "foul")), said(text, "forfeit")) == (3, [])


def test_a_forfeit_among_three_goes_to_whoever_is_nearest_to_winning():
    text = (
        "game: spite-and-malice\nplayers: Ann, Bob, Cy\nrule: foul-limit=1\nrule: handicap=Cy:1\n"
    )
    text += lines("Ann deals 9H; Bob deals 9S; Cy deals 9D; Ann plays 5S from hand to centre1")
    assert said(text, *ENDS) == ["forfeit bottom too_many_fouls", "game_over top"]


def test_the_players_have_the_last_word_on_the_result():
    assert final(SPIT.format("") + lines("result Bob")).outcome.seat is Seat.TOP
    assert final(SPIT.format("") + lines("result Bob; result draw")).outcome.seat is None


def test_the_players_say_whose_turn_it_is():
    text = SPITE.format("") + lines("Ann discards 7D to side1; turn Ann; Ann discards 8D to side2")
    assert not said(text, "foul")
    assert said(text.replace("turn Ann", ""), "foul")
    assert parse_record(str(parse_record(text))) == parse_record(text)
    assert parse_record(str(parse_record(text))) == parse_record(text)


def test_spit_has_no_turn_to_give():
    with pytest.raises(RecordError, match="spit has no turns"):
        final(SPIT.format("") + "turn Ann\n")


def test_nobody_loses_by_an_opponents_foul():
    play = lines("Bob plays 9H from Ann:payoff to centre1; Bob discards 5S to side1")
    assert said(ONE_TO_GO.format("") + play, *ENDS) == ["game_over bottom"]


def test_a_wrong_card_that_is_ignored_may_go_back():
    play = lines("Ann plays KD to centre1; Ann moves KD from centre1 to row3")
    assert said(SPIT.format("rule: ignore = wrong_rank") + play, "foul") == []
