"""The words of each call. A call is a run of phrases, few enough to be rendered ahead."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from cardref.calibration.advice import Advice
from cardref.referee.cards import Card, Rank
from cardref.referee.events import Foul, GameOver, NextTurn, Race, RoundOver, Rule, Spit
from cardref.referee.table import Role, Seat
from cardref.umpire.notices import Chore, Reminder, Report, Unreadable

Call: TypeAlias = tuple[str, ...]

SPIT = "Spit!"
IS_OUT = "you are out. Round over!"
SLAP = "Both slap!"
STALLED = "No spit cards are left. Round over!"
WINS, DRAWN = "you win the game!", "The stock has run out. It's a draw."
LOST_RACE = "just too late"
YOUR_TURN, PAYOFF_LEFT, MANY = "your turn.", "Pay-off cards left.", "more than thirty"
NO_ACE = "can't start a stack"
GLARE = "There is glare on it."
FOULS = {
    Rule.MISSED_PLAY: "you can play",
    Rule.TAKE_BACK: "no taking back",
    Rule.SIXTH_PILE: "that is one pile too many",
    Rule.LAYOUT_STACK: "move a card only to a space",
    Rule.EARLY_SPIT: "too early, there is still a play",
    Rule.EARLY_SLAP: "the round is not over",
    Rule.TWO_HANDS: "one card at a time",
    Rule.MISDEAL: "check your deal",
    Rule.SIDE_TO_SIDE: "not from one side stack to another",
    Rule.SIDE_TO_PAYOFF: "nothing goes on a pay-off pile",
    Rule.PAYOFF_TO_SIDE: "a pay-off card goes only to the centre",
    Rule.FOURTH_CENTRE: "only three centre stacks",
    Rule.FIFTH_SIDE: "only four side stacks",
    Rule.OUT_OF_TURN: "it is not your turn",
    Rule.OTHER_PLAYERS_PILE: "that is not your pile",
    Rule.NO_DRAW: "draw up to five first",
}
CHORES = {
    Chore.TURN_CARD: "turn your card over",
    Chore.FILL_SPACE: "fill your space",
    Chore.SHOW_PILE: "let me see your cards",
    Chore.PUT_DOWN: "put your card down",
}
UNREADABLE = {
    Role.CENTRE: "I can't read a centre card. Please straighten it.",
    Role.PAYOFF: "I can't read your pay-off card.",
    Role.SIDE: "I can't read one of your side stacks.",
    Role.ROW: "I can't read one of your cards.",
}
UNREADABLE_NTH = {
    number: f"I can't read the {nth} card from your left."
    for number, nth in enumerate(("first", "second", "third", "fourth", "fifth"), 1)
}
NUMBERS = {number: str(number) for number in range(31)}
CARDS = {rank: rank.name.lower() for rank in Rank}
ONTO = {
    rank: f"on {'an' if rank in {Rank.ACE, Rank.EIGHT} else 'a'} {CARDS[rank]}" for rank in Rank
}


@dataclass(frozen=True)
class Script:
    names: Mapping[Seat, str] = field(default_factory=dict)
    coach: bool = False
    say_turns: bool = False
    both_slap: bool = False

    def name(self, seat: Seat) -> str:
        return self.names.get(seat) or f"{seat.capitalize()} player"

    def call(self, report: Report) -> Call:
        """Empty for what is not said aloud."""
        match report:
            case Advice():
                return (report.value,)
            case Spit():
                return (SPIT,)
            case Foul():
                return self._to(report.seat, *self._foul(report))
            case Race(too_close=False):
                return self._to(report.seat, LOST_RACE)
            case Reminder():
                return self._to(report.seat, CHORES[report.chore])
            case RoundOver() | GameOver():
                return self._end(report)
            case NextTurn() if self.say_turns:
                return self.standing(report)
            case Unreadable(place=place):
                nth = UNREADABLE_NTH.get(place.number) if place.role is Role.ROW else None
                words = (
                    nth or UNREADABLE.get(place.role, UNREADABLE[Role.ROW]),
                    *[GLARE] * report.glare,
                )
                return self._to(place.seat, *words) if place.seat else words
        return ()

    def standing(self, turn: NextTurn) -> Call:
        counts = (self._to(seat, NUMBERS.get(cards, MANY)) for seat, cards in turn.payoff)
        return sum(counts, self._to(turn.seat, YOUR_TURN, PAYOFF_LEFT))

    def _foul(self, foul: Foul) -> Call:
        if foul.rule is Rule.WRONG_RANK:
            return _cards(foul.card, foul.onto) if foul.onto else (*_cards(foul.card, None), NO_ACE)
        hint = _cards(foul.missed, foul.onto) if self.coach else ()
        return (FOULS[foul.rule], *hint)

    def _end(self, end: RoundOver | GameOver) -> Call:
        if isinstance(end, RoundOver):
            return self._to(end.seat, IS_OUT, *[SLAP] * self.both_slap) if end.seat else (STALLED,)
        if not end.seat:
            return (DRAWN,)
        return (*(address(self.name(seat)) for seat in end.seats or (end.seat,)), WINS)

    def _to(self, seat: Seat, *phrases: str) -> Call:
        return (address(self.name(seat)), *phrases)


def address(name: str) -> str:
    return f"{name}:"


def fixed_phrases() -> list[str]:
    """Everything that a call can be made of, but for the players' names."""
    tables = FOULS, CHORES, CARDS, ONTO, UNREADABLE, UNREADABLE_NTH, NUMBERS
    return [
        *(address(Script().name(seat)) for seat in Seat),
        *(SPIT, IS_OUT, SLAP, STALLED, WINS, DRAWN, LOST_RACE, YOUR_TURN, PAYOFF_LEFT, MANY),
        *(NO_ACE, GLARE),
        *(phrase for table in tables for phrase in table.values()),
        *(advice.value for advice in Advice),
    ]


def _cards(card: Card | None, onto: Card | None) -> Call:
    if not card or not card.rank:
        return ()
    return (CARDS[card.rank], ONTO[onto.rank]) if onto and onto.rank else (CARDS[card.rank],)
