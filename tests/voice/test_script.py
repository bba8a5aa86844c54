from itertools import product

import pytest

from cardref.catalogue import section
from cardref.events import (
    Advice,
    Challenge,
    Chore,
    Custom,
    Hint,
    MatchOver,
    Measure,
    Opening,
    PutRight,
    Question,
    Reminder,
    SinglePile,
    Standing,
    TargetReached,
    Unreadable,
)
from cardref.referee.cards import Card, Rank
from cardref.referee.events import (
    Cause,
    Flip,
    Forfeit,
    Foul,
    GameOver,
    Mistake,
    NextTurn,
    Penalty,
    Play,
    Race,
    RoundOver,
    Rule,
    Slap,
    Spit,
    Verdict,
)
from cardref.referee.rules import GAME_NAMES
from cardref.referee.table import Place, Role, Seat
from cardref.voice.phrases import bare, fixed_phrases
from cardref.voice.script import Script

NINE, JACK, EIGHT, KING = (Card.parse(name) for name in ("9C", "JH", "8S", "KS"))
ANN, BOB = Seat.BOTTOM, Seat.TOP
NAMES = {ANN: "Ann", BOB: "Bob"}
FOUL = Foul(0, Rule.WRONG_RANK, ANN, NINE, JACK)
MISSED = Foul(0, Rule.MISSED_PLAY, BOB, None, EIGHT, NINE)


def words(*events, **options):
    return " ".join(word for call in Script(NAMES, **options).calls(events) for word in call)


@pytest.mark.parametrize(
    ("events", "expected"),
    [
        ([FOUL], "Foul, Ann: nine on a jack. Take it back."),
        ([MISSED], "Foul, Bob: you have a card to play."),
        (
            [Foul(0, Rule.WRONG_RANK, ANN, NINE, KING, onto_stands_for=Rank.FOUR)],
            "Foul, Ann: nine on a four. Take it back.",
        ),
        ([Play(0, ANN, KING, NINE, Verdict.LEGAL, stands_for=Rank.TEN)], "That is a ten."),
        (
            [FOUL, Penalty(0, ANN, 1, None)],
            "Foul, Ann: nine on a jack. Take it back. Penalty: 1 card after this round.",
        ),
        (
            [FOUL, Forfeit(0, ANN, Cause.TOO_MANY_FOULS), RoundOver(0, BOB)],
            "Foul, Ann: nine on a jack. Ann has made too many fouls. Bob wins the round.",
        ),
        (
            [FOUL, Question(0, ANN, Custom.KINGS_WILD)],
            "Do you play with kings wild? Press Y or N. Ann: if not, take it back.",
        ),
        ([RoundOver(0, BOB), GameOver(0, BOB)], "Bob wins the game!"),
        ([GameOver(0, BOB, (ANN, BOB))], "Ann and Bob win the game!"),
        ([Slap(0, BOB, 3, 20)], "Bob was first, on the smaller pile."),
        ([Standing(0, Measure.GAMES, ((ANN, 2), (BOB, 1)))], "Games won: Ann 2, Bob 1."),
        (
            [Opening(0, "spit", (ANN, BOB), best_of=3), Advice.READY],
            "This is a game of Spit. Best of 3. Ann is nearest to me. Bob is across from me.",
        ),
        ([Opening(0, "spit", (ANN, BOB), number=2)], "Game 2."),
        ([Reminder(0, ANN, Chore.FILL_SPACE)], "Ann: fill your space."),
        ([Spit(0)], "Spit!"),
        ([Flip(0, BOB, NINE)], ""),
    ],
)
def test_the_words_of_a_moment(events, expected):
    assert words(*events) == expected


def test_a_coach_names_the_card():
    assert words(MISSED, coach=True) == "Foul, Bob: you have a card to play: nine on an eight."


def test_whose_turn_it_is_is_said_only_on_request():
    turn = NextTurn(0, BOB, ((ANN, 12), (BOB, 7)))
    assert words(turn, say_turns=True) == "Pay-off cards left: Ann 12, Bob 7. Bob: your turn."
    assert words(turn) == ""


def test_every_call_can_be_said_from_the_bundled_clips_and_none_is_spare():
    script = Script(dict(zip(Seat, "ABCDEFGH", strict=True)), coach=True, say_turns=True)
    cards = [Card(rank) for rank in Rank]
    events = [
        *Advice,
        Spit(0),
        *(Foul(0, Rule.WRONG_RANK, BOB, card, card, same_colour=True) for card in (NINE, JACK)),
        PutRight(0, BOB),
        SinglePile(0, BOB),
        Race(0, BOB, BOB, 0.5, too_close=False),
        NextTurn(0, BOB, tuple((BOB, count) for count in range(100))),
        *(end(0, seat) for end in (RoundOver, GameOver) for seat in (BOB, None)),
        *(GameOver(0, BOB, (ANN, BOB)), MatchOver(0, (BOB,)), MatchOver(0, (ANN, BOB))),
        *(TargetReached(0, seats) for seats in ((BOB,), (ANN, BOB))),
        *(Slap(0, seat, count, 2) for seat in (BOB, None) for count in (1, 2, 3)),
        *(Reminder(0, BOB, chore) for chore in Chore),
        *(Forfeit(0, BOB, cause) for cause in Cause),
        *(Question(0, BOB, custom) for custom in Custom),
        *(Standing(0, of, counts) for of in Measure for counts in ((), ((BOB, 1),))),
        *(Opening(0, g, tuple(Seat), n, 3, r) for g, n, r in product(GAME_NAMES, (1, 2), (0, 1))),
        *(
            Penalty(0, BOB, n, at)
            for n in (1, 2)
            for at in (None, *(Place(Role.STOCK, 0, s) for s in (ANN, None)))
        ),
        *(Unreadable(0, Place(role, n, BOB), glare=True) for role in Role for n in range(7)),
        *(Play(0, BOB, KING, None, Verdict.LEGAL, stands_for=rank) for rank in list(Rank)[:-1]),
        *(Foul(0, Rule.WRONG_RANK, BOB, *pair) for pair in product(cards, [*cards, None])),
        *(Challenge(0, Rule.WRONG_RANK, card, onto) for card in cards for onto in (JACK, None)),
        *(Foul(0, rule, BOB, card, JACK, NINE) for rule in Rule for card in (NINE, None)),
        *(Mistake(0, Rule.WRONG_RANK, BOB, NINE, on, fitting=tuple(Rank)) for on in (JACK, None)),
        *(
            Hint(0, key.removeprefix("voice.hint."), BOB, rank, rank, (rank,), rank % 2 + 1)
            for key, rank in product(section("voice.hint"), Rank)
        ),
    ]
    needed = {bare(phrase) for report in events for phrase in script.calls([report])[0]}
    needed |= {"one hundred", "one thousand", "thousand", *map(str, range(100, 1000, 100))}
    needed |= set(map(Script().name, Seat))
    assert needed - set(script.names.values()) == set(map(bare, fixed_phrases()))
