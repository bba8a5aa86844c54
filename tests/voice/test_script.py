from itertools import product

import pytest

from cardref.calibration.advice import Advice
from cardref.referee.cards import Card, Rank
from cardref.referee.events import Flip, Foul, GameOver, NextTurn, Race, RoundOver, Rule, Spit
from cardref.referee.table import Place, Role, Seat
from cardref.umpire.notices import Chore, Reminder, Unreadable
from cardref.voice.clips import bundled_clips
from cardref.voice.script import Script, fixed_phrases

NINE, JACK, EIGHT = (Card.parse(name) for name in ("9C", "JH", "8S"))
NAMES = {Seat.BOTTOM: "Ann", Seat.TOP: "Bob"}


@pytest.mark.parametrize(
    ("event", "coach", "words"),
    [
        (Foul(0, Rule.WRONG_RANK, Seat.BOTTOM, NINE, JACK), False, "Ann: nine on a jack"),
        (Foul(0, Rule.MISSED_PLAY, Seat.TOP, None, EIGHT, NINE), False, "Bob: you can play"),
        (
            Foul(0, Rule.MISSED_PLAY, Seat.TOP, None, EIGHT, NINE),
            True,
            "Bob: you can play nine on an eight",
        ),
        (Reminder(0, Seat.BOTTOM, Chore.FILL_SPACE), False, "Ann: fill your space"),
        (Spit(0), False, "Spit!"),
        (GameOver(0, Seat.TOP, tuple(NAMES)), False, "Ann: Bob: you win the game!"),
        (Flip(0, Seat.TOP, NINE), False, ""),
    ],
)
def test_the_words_of_a_call(event, coach, words):
    assert " ".join(Script(NAMES, coach=coach).call(event)) == words


def test_whose_turn_it_is_is_said_only_on_request():
    turn = NextTurn(0, Seat.TOP, ((Seat.BOTTOM, 12), (Seat.TOP, 7)))
    words = " ".join(Script(NAMES, say_turns=True).call(turn))
    assert words == "Bob: your turn. Pay-off cards left. Ann: 12 Bob: 7"
    assert Script(NAMES).call(turn) == ()


def test_every_call_can_be_said_from_the_bundled_clips():
    script, top = Script(coach=True, say_turns=True, both_slap=True), Seat.TOP
    reports = [
        *Advice,
        Spit(0),
        Race(0, top, top, 0.5, too_close=False),
        NextTurn(0, top, tuple((top, cards) for cards in range(40))),
        *(end(0, seat) for end in (RoundOver, GameOver) for seat in (*Seat, None)),
        *(Reminder(0, top, chore) for chore in Chore),
        *(Unreadable(0, Place(role, n, top), glare=True) for role in Role for n in range(7)),
        *(
            Foul(0, rule, top, Card(rank), onto, Card(rank))
            for rule, rank in product(Rule, Rank)
            for onto in (Card(rank), None)
        ),
    ]
    needed = {phrase for report in reports for phrase in script.call(report)}
    assert needed == set(fixed_phrases()) == set(bundled_clips(needed))
