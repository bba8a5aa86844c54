"""What a game must offer to be refereed."""

from typing import Protocol

from cardref.referee.cards import Card
from cardref.referee.events import Event
from cardref.referee.observations import Observation


class Referee(Protocol):
    def fits(self, card: Card, onto: Card) -> bool:
        """Whether the rules surely allow `card` on a centre pile that shows `onto`."""

    def judge(self, observation: Observation, now: float) -> list[Event]: ...

    def finished(self, now: float) -> bool:
        """Whether there is nothing more to judge until the next deal."""
