"""What the players' fouls have left behind: cards that should go back, and a count."""

from collections import Counter
from typing import NamedTuple

from cardref.referee.events import Foul
from cardref.referee.table import Place, Seat, Table


class IllegalCard(NamedTuple):
    foul: Foul
    place: Place


class FoulSheet:
    def __init__(self, table: Table) -> None:
        self._table = table
        self.counts = Counter[Seat]()
        """In this deal."""
        self._lying: dict[tuple[Place, int], Foul] = {}
        """By the pile that has the card, and its size with that card on top."""

    def note(self, foul: Foul, place: Place | None) -> None:
        """`place` is where the foul's card has just landed, if one has."""
        if place and foul.rule.card_goes_back:
            self._lying[place, len(self._table.face_up[place])] = foul

    def lift(self, place: Place) -> None:
        """The top card of a place is about to leave it."""
        self._lying.pop((place, len(self._table.face_up.get(place, ()))), None)

    def owed_by(self, seat: Seat) -> list[IllegalCard]:
        """A player's illegal cards that can still go back, since nothing covers them."""
        owed = []
        for place, pile in self._table.face_up.items():
            foul = self._lying.get((place, len(pile)))
            if foul and foul.seat is seat and foul.card and foul.card.may_be(pile[-1]):
                owed.append(IllegalCard(foul, place))
        return owed

    def forget(self, place: Place) -> None:
        """A whole pile has gone."""
        self._lying = {(at, size): foul for (at, size), foul in self._lying.items() if at != place}
