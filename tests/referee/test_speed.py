"""The rules of Speed, from typed records."""

import pytest

from cardref.referee import Card, HouseRules, RecordError, Seat, Speed, parse_record
from tests.support.records import final, lines, said

ANN, BOB = Seat.BOTTOM, Seat.TOP
SPEED = "game: speed\nbottom: Ann\ntop: Bob\n{}\nAnn flips 5H to centre1\nBob flips 9S to centre2\n"
FIVE_CARDS = SPEED.format("rule: handicap = Ann:15") + "Ann plays 6 7 8 9 to centre1\n"


def fits(card, onto, **rules):
    return Speed([ANN, BOB], HouseRules(**rules)).fits(Card.parse(card), Card.parse(onto))


def test_a_card_fits_its_neighbours_whatever_the_house_says_of_spit():
    spit_only = {"wrap": False, "alternate_colours": True}
    assert [fits(card, "KH", **spit_only) for card in ("AH", "QH", "KS", "2H", "??")] == [
        *(True, True, False, False, None)
    ]
    assert fits("KS", "KH", play_equal=True)


def test_wild_jokers_go_anywhere_and_make_the_draw_piles_sixteen():
    assert fits("joker", "4H", jokers_wild=True)
    assert fits("QS", "joker", jokers_wild=True)
    assert fits("joker", "4H") is None
    game = Speed([ANN, BOB], HouseRules(jokers_wild=True))
    assert (game.cards_left(ANN), game.table.total()) == (21, 54)


def test_the_last_card_wins():
    assert not final(FIVE_CARDS).outcome
    assert said(FIVE_CARDS + "Ann plays TD to centre1\n", "game_over") == ["game_over bottom"]


def test_an_illegal_last_card_wins_nothing_and_forfeits_if_it_stays():
    wrong = FIVE_CARDS + "Ann plays 2D to centre1\n"
    assert not final(wrong).outcome
    assert final(wrong + "Ann moves 2D from centre1 to hand\n").cards_left(ANN) == 1
    assert final(wrong + "Ann is out\n").outcome.seat is BOB


def test_the_later_card_of_a_race_is_no_foul_and_goes_back():
    race = "10 Ann plays 6S to centre1; 10.4 Bob plays 4D to centre1"
    text = SPEED.format("") + lines(f"{race}; 12 Bob moves 4D from centre1 to hand")
    assert said(text, "race", "foul") == ["race top bottom 0.4 False"]
    assert final(text).cards_left(BOB) == 20


def test_a_flip_is_never_a_foul_and_the_centre_becomes_new_side_piles():
    flips = "Ann flips ?? to centre1; Bob flips ?? to centre2;" * 6
    text = SPEED.format("") + lines(flips)
    assert said(text, "foul", "collect", "reshuffle") == [*["collect None 6"] * 2, "reshuffle"]
    assert (final(text).table.total(), final(text).table.uncounted) == (52, 0)


def test_penalty_cards_come_from_the_opponents_draw_pile():
    game = final(SPEED.format("rule: penalty-cards = 2") + "Ann plays KD to centre1\n")
    assert (game.cards_left(ANN), game.cards_left(BOB)) == (21, 18)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("spit", "no meaning in speed"),
        ("Ann waits", "no meaning in speed"),
        ("Ann plays 6S from draw to centre1", "plays only from the hand"),
        ("Ann plays 6S to centre3", "only to a centre pile"),
        ("Ann plays 6S from row1 to centre1", "speed has no bottom:row1"),
    ],
)
def test_what_speed_lacks_is_refused_by_its_line(line, message):
    with pytest.raises(RecordError, match=f"line 7: .*{message}"):
        final(SPEED.format("") + f"{line}\n")


def test_its_record_is_of_a_version_that_older_releases_refuse():
    assert str(parse_record(SPEED.format(""))).startswith("cardref record 3\n")


@pytest.mark.parametrize(
    ("card", "fouls"), [("6S", ["take_back", "wrong_rank"]), ("TS", ["wrong_rank"])]
)
def test_only_an_illegal_card_may_move_to_the_other_pile(card, fouls):
    moves = f"Ann plays {card} to centre1; Ann moves {card} from centre1 to centre2"
    assert [each.split()[1] for each in said(SPEED.format("") + lines(moves), "foul")] == fouls


def test_a_last_card_that_is_one_foul_too_many_loses():
    text = FIVE_CARDS.replace("rule:", "rule: foul-limit = 1\nrule:")
    assert final(text + "Ann plays TD to centre1 (two-hands)\n").outcome.seat is BOB


def test_an_unread_last_card_wins_once_play_goes_on():
    unread = FIVE_CARDS + "Ann plays ?? to centre1\n"
    assert not final(unread).outcome
    assert final(unread + "Bob plays TD to centre2\n").outcome.seat is ANN
