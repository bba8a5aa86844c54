"""The words of each call. A call is a run of phrases, few enough to be rendered ahead."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from cardref.calibration.advice import Advice
from cardref.referee.cards import Card, Rank
from cardref.referee.events import Chore, Event, Foul, Reminder, RoundOver, Rule, Spit, Unreadable
from cardref.referee.table import Seat

Call: TypeAlias = tuple[str, ...]

SPIT = "Spit!"
CAN_PLAY = "you can play"
IS_OUT = "you are out. Round over!"
CHORES = {Chore.TURN_CARD: "turn your card over", Chore.FILL_SPACE: "fill your space"}
UNREADABLE_CENTRE = "I can't read a centre card. Please straighten it."
UNREADABLE = [
    f"I can't read the {nth} card from your left"
    for nth in ("first", "second", "third", "fourth", "fifth")
]
CARDS = {rank: rank.name.lower() for rank in Rank}
ONTO = {
    rank: f"on {'an' if rank in {Rank.ACE, Rank.EIGHT} else 'a'} {CARDS[rank]}" for rank in Rank
}


@dataclass(frozen=True)
class Script:
    names: Mapping[Seat, str] = field(default_factory=dict)
    coach: bool = False

    @classmethod
    def for_players(cls, first: str, second: str, *, coach: bool = False) -> "Script":
        return cls(
            {Seat.BOTTOM: first, Seat.LEFT: first, Seat.TOP: second, Seat.RIGHT: second}, coach
        )

    def name(self, seat: Seat) -> str:
        return self.names.get(seat, f"{seat.capitalize()} player")

    def call(self, report: Event | Advice) -> Call:
        """Empty for what is not said aloud."""
        match report:
            case Advice():
                return (report.value,)
            case Spit():
                return (SPIT,)
            case Foul(rule=Rule.WRONG_RANK):
                return self._to(report.seat, *_cards(report.card, report.onto))
            case Foul(rule=Rule.MISSED_PLAY):
                hint = _cards(report.card, report.onto) if self.coach else ()
                return self._to(report.seat, CAN_PLAY, *hint)
            case Reminder():
                return self._to(report.seat, CHORES[report.chore])
            case RoundOver():
                return self._to(report.seat, IS_OUT)
            case Unreadable(place=place):
                return (
                    self._to(place.seat, UNREADABLE[place.index])
                    if place.seat
                    else (UNREADABLE_CENTRE,)
                )
            case _:
                return ()

    def phrases(self) -> list[str]:
        """Everything that a call can be made of, names first."""
        names = dict.fromkeys(self._to(seat)[0] for seat in Seat)
        fixed = [SPIT, CAN_PLAY, IS_OUT, *CHORES.values(), *CARDS.values(), *ONTO.values()]
        return [
            *names,
            *fixed,
            UNREADABLE_CENTRE,
            *UNREADABLE,
            *(advice.value for advice in Advice),
        ]

    def _to(self, seat: Seat, *phrases: str) -> Call:
        return (f"{self.name(seat)}:", *phrases)


def _cards(card: Card, onto: Card) -> Call:
    return (CARDS[card.rank], ONTO[onto.rank]) if card.rank and onto.rank else ()
