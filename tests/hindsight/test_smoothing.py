"""Each mistake that a camera makes, in a record of the project's own, and what hindsight finds."""

from dataclasses import replace
from random import Random

import pytest

from cardref.events import event_json
from cardref.games import tactics_of
from cardref.hindsight.readings import one_for_each_game
from cardref.hindsight.retelling import retold
from cardref.hindsight.smoothing import with_hindsight
from cardref.referee import Record, SpeedBoard, parse_record
from cardref.referee.actions import Move, Out
from cardref.referee.notation import words_of
from cardref.referee.table import hand_of
from tests.support.records import CAMERA_SPEED, CAMERA_SPIT, boards_of, gist, lines, played_out


def revised(head, play):
    """The lines after the opening flips, without their times and notes."""
    actions = with_hindsight(parse_record(head + lines(play))).actions
    return [words_of(action) for action in actions if action.t >= 3]


def told(record, *kinds):
    events = (
        event_json(event, t) for t, moment in retold(with_hindsight(record)) for event in moment
    )
    return [event for event in events if event["type"] in kinds]


def test_a_lone_flip_that_fits_was_a_card_turned_up_and_played_at_once():
    play = """3 Ann plays 6S from row1 to centre1; 4 Bob plays TC from row2 to centre2;
        5 Bob flips JH to centre2 (unsure); 6 Ann plays 7H from row2 to centre1"""
    assert revised(CAMERA_SPIT, play)[2:4] == [
        "top turns JH on row2",
        "top plays JH from row2 to centre2",
    ]


def test_two_flips_after_the_call_stay_flips():
    play = "3 spit; 5 Ann flips 4H to centre1 (unsure); 5.1 Bob flips 8C to centre2 (unsure)"
    assert revised(CAMERA_SPIT, play)[1:] == [
        "bottom flips 4H to centre1",
        "top flips 8C to centre2",
    ]


def test_a_card_that_shows_later_came_from_the_row_that_lost_it():
    play = (
        """5 see 6S on centre1; 5 Ann plays 7H from row2 to centre1; 7 see nothing on bottom:row1"""
    )
    assert revised(CAMERA_SPIT, play) == [
        "bottom plays 6S from row1 to centre1",
        "bottom plays 7H from row2 to centre1",
    ]


def test_a_card_that_landed_unread_is_named_when_it_is_seen():
    play = "3 Ann plays ?? from hand to centre1 (unsure); 4 see 6D on centre1"
    assert revised(CAMERA_SPEED, play) == ["bottom plays 6D from hand to centre1"]


def test_a_card_that_landed_unread_is_named_by_the_cards_on_either_side():
    play = "3 Ann plays ?D from hand to centre1 (unsure); 4 Bob plays 7C from hand to centre1"
    assert revised(CAMERA_SPEED, play)[0] == "bottom plays 6D from hand to centre1"


def test_a_card_that_was_told_twice_is_one_play():
    play = """3 Ann plays 6S from row1 to centre1; 5 see 5H on centre1;
        5 Ann plays 6S from row1 to centre1"""
    assert revised(CAMERA_SPIT, play) == ["bottom plays 6S from row1 to centre1"]


def test_a_card_that_went_back_to_one_hand_is_played_from_that_hand():
    play = """3 Ann plays 7D from hand to centre1 (probability=0.97);
        5 Ann moves 7D from centre1 to hand; 7 Bob plays 6C from hand to centre1;
        8 Bob plays 7D from hand to centre1 (unsure whose=0.7)"""
    assert revised(CAMERA_SPEED, play)[-1] == "bottom plays 7D from hand to centre1"


def speed_game(seed):
    board = SpeedBoard(seed=seed)
    outcome = board.play_out(Random(seed).choice)
    actions = [*board.actions, Out(outcome.t, outcome.seat)]
    return Record(
        "speed", dict.fromkeys(board.seats, ""), actions=actions, exact=False
    ), outcome.seat


def plays(record):
    return [(event["seat"], event["card"][0]) for event in told(record, "play")]


def test_the_winners_twenty_cards_tell_whose_a_doubtful_one_was():
    true, winner = speed_game(1)
    index, own = [
        (n, a) for n, a in enumerate(true.actions) if getattr(a, "source", 0) == hand_of(winner)
    ][9]
    (loser,) = set(true.players) - {winner}
    seen = replace(true, actions=list(true.actions))
    seen.actions[index] = replace(own, seat=loser, source=hand_of(loser), sure=False, whose=0.7)
    assert plays(seen) == plays(true)


def test_a_card_that_was_covered_unseen_is_found_between_its_neighbours():
    true, winner = speed_game(1)
    moves = [each for each in true.actions if isinstance(each, Move) and each.target.number == 1]
    hidden = next(
        middle
        for first, middle, last in zip(moves, moves[1:], moves[2:], strict=False)
        if middle.source == hand_of(winner) == last.source
        and abs(first.card.rank - last.card.rank) == 2
    )
    seen = replace(true, actions=[each for each in true.actions if each is not hidden])
    assert sorted(plays(seen)) == sorted(plays(true))


@pytest.mark.parametrize("game", ["spit", "speed", "spite-and-malice"])
@pytest.mark.parametrize("seed", range(4))
def test_a_true_game_is_left_as_it_is(game, seed):
    record = played_out(game, seed)
    moves = [each for each in with_hindsight(record).actions if isinstance(each, Move)]
    assert moves == [each for each in record.actions if isinstance(each, Move)]


@pytest.mark.parametrize("game", ["spit", "speed", "spite-and-malice"])
@pytest.mark.parametrize("seed", range(4))
def test_whatever_is_lost_it_accuses_nobody_anew_and_keeps_the_result(game, seed):
    record, chance = played_out(game, seed), Random(seed)
    record.actions = [
        replace(each, sure=False) if isinstance(each, Move) else each
        for each in record.actions
        if not isinstance(each, Move) or chance.random() > 0.03
    ]
    revision = with_hindsight(record)
    assert parse_record(str(revision)) == revision
    ends = [
        [
            gist(event_json(e, 0))
            for found in each.judged()
            for e in found
            if type(e).__name__ in {"Foul", "GameOver", "RoundOver"}
        ]
        for each in (record, revision)
    ]
    assert ends[0] == ends[1]


def test_what_the_players_have_ruled_on_is_not_revised():
    play = (
        "3 Bob plays TC from row2 to centre2; 5 Bob flips JH to centre2 (upheld before1:upheld=no)"
    )
    assert revised(CAMERA_SPIT, play)[-1] == "top flips JH to centre2"


def test_a_typed_record_is_not_revised():
    record = parse_record(
        CAMERA_SPIT.replace("seen by: camera", "") + "5 Bob flips 8C to centre2\n"
    )
    assert with_hindsight(record) is record


def test_the_counts_between_rounds_are_those_of_the_cards():
    record, deals = played_out("spit", 2), {e.deals: e for e in reversed(boards_of("spit", 2))}
    counts = [tactics_of(record.new_game()).cards_left(deals[number]) for number in sorted(deals)]
    assert len(counts) > 3
    assert [event["counts"] for event in told(record, "standing")] == counts[1:]


def test_each_call_is_decided_when_a_perfect_referee_would_speak():
    play = """3 Ann plays 8D from row3 to centre1 (probability=0.97);
        5 Ann moves 8D from centre1 to row3; 5 Ann waits (probability=0.97)"""
    events = told(parse_record(CAMERA_SPIT + lines(play)), "spit", "foul")
    assert [(event["t"], event["decided"]) for event in events] == [(0, 0.8), (3, 3), (5, 10)]


def test_two_readings_of_one_table_are_one_game():
    head = "game: spite-and-malice\nseen by: camera\n"
    first = """0 bottom deals 9H; 0 top deals QC;
        2 bottom discards 5C to side1; 9 top discards 8D to side1"""
    second = "5 bottom has 9H; 5 top has QC; 9 top discards 8D to side1; 12 top is out"
    later = "40 bottom deals 2H; 40 top deals 3C"
    games = one_for_each_game(parse_record(head + lines(each)) for each in (first, second, later))
    assert [[action.t for action in game.actions] for game in games] == [
        [0, 0, 2, 5, 5, 9, 12],
        [40, 40],
    ]
