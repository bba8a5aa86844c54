from itertools import product

import pytest

from cardref.calibration.advice import Advice
from cardref.referee.cards import Card, Rank
from cardref.referee.events import Chore, Flip, Foul, Reminder, RoundOver, Rule, Spit, Unreadable
from cardref.referee.table import Place, Role, Seat
from cardref.voice.clips import bundled_clips
from cardref.voice.script import Script

NINE, JACK, EIGHT = (Card.parse(name) for name in ("9C", "JH", "8S"))


@pytest.mark.parametrize(
    ("event", "coach", "words"),
    [
        (Foul(0, Rule.WRONG_RANK, Seat.BOTTOM, NINE, JACK), False, "Ann: nine on a jack"),
        (Foul(0, Rule.MISSED_PLAY, Seat.RIGHT, NINE, EIGHT), False, "Bob: you can play"),
        (
            Foul(0, Rule.MISSED_PLAY, Seat.TOP, NINE, EIGHT),
            True,
            "Bob: you can play nine on an eight",
        ),
        (Reminder(0, Seat.LEFT, Chore.FILL_SPACE), False, "Ann: fill your space"),
        (Spit(0), False, "Spit!"),
        (Flip(0, NINE), False, ""),
    ],
)
def test_the_words_of_a_call(event, coach, words):
    assert " ".join(Script.for_players("Ann", "Bob", coach=coach).call(event)) == words


def test_every_call_can_be_said_from_the_bundled_clips():
    script = Script(coach=True)
    reports = [
        *Advice,
        Spit(0),
        Unreadable(0, Place(Role.CENTRE, 1)),
        *(RoundOver(0, seat) for seat in Seat),
        *(Reminder(0, Seat.TOP, chore) for chore in Chore),
        *(Unreadable(0, Place(Role.LAYOUT, n, Seat.TOP)) for n in range(5)),
        *(Foul(0, rule, Seat.TOP, Card(rank), Card(rank)) for rule, rank in product(Rule, Rank)),
    ]
    needed = {phrase for report in reports for phrase in script.call(report)}
    assert needed == set(script.phrases()) == set(bundled_clips(needed))
