"""How a game is played well: what a play is worth, and who is likely to win."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import ClassVar

from cardref.referee import Board, Card, Choice, Game, Place, Seat


class Tactics:
    """As they stand, these suit a game with no partners, in which every card is worth the same."""

    board: ClassVar[type[Board]]
    lead_counts: ClassVar[float]
    """The power of the cards left by which a chance falls: see `benchmarks.chances --fit`."""
    horizon: ClassVar[int]
    """The moves for which a game is played out, before the rest is judged by the cards left."""
    least_cost: ClassVar[int] = 1
    """The worth that a play must throw away before it is questioned."""

    def __init__(self, game: Game) -> None:
        self.game = game

    def may_play_from(self, seat: Seat, place: Place) -> bool:
        return place.seat is seat

    def worth(self, source: Place | None) -> int:  # noqa: ARG002
        """Of playing a card from this place. An ordinary card is worth 1."""
        return 1

    def tops(self, centres: Sequence[Sequence[Card]]) -> tuple[Card | None, ...]:
        """What a card can be played on, given the centre piles. None is room to begin one."""
        return tuple(pile[-1] for pile in centres)

    def top_after(self, card: Card, onto: Card | None) -> Card | None:  # noqa: ARG002
        """What takes the place of one of the `tops` when a card is played on it."""
        return card

    def choose(self, board: Board, chance: Random) -> Choice:
        """A fair player's move. In a race, each legal play is as likely as any to come first."""
        return chance.choice(board.legal_moves())

    def cards_left(self, board: Board) -> dict[Seat, int]:
        """What each player must get rid of to win the game."""
        return {seat: board.cards_left(seat) for seat in board.seats}

    def chances(self, cards: Mapping[Seat, int]) -> dict[Seat, float]:
        """Of winning, by the cards left alone. Partners have the same."""
        side = self.game.side
        odds = {s: (sum(map(cards.__getitem__, side(s))) + 1) ** -self.lead_counts for s in cards}
        total = sum(each / len(side(seat)) for seat, each in odds.items())
        return {seat: each / total for seat, each in odds.items()}
