"""How Spite and Malice is played well."""

from collections.abc import Sequence
from random import Random

from cardref.games.tactics import Tactics
from cardref.referee import Board, Card, Choice, Place, Rank, Role, Seat, SpiteAndMaliceBoard
from cardref.referee.spite_and_malice import SpiteAndMalice

SOONEST = (Role.PAYOFF, Role.SIDE, Role.HAND)
"""From where a player would rather play."""
PAYOFF_WORTH = 3
"""In other cards: it is what wins the game."""
NEW_STACKS = 3
"""The most that one turn is searched for, where there may be any number."""


class SpiteAndMaliceTactics(Tactics):
    game: SpiteAndMalice
    board, lead_counts, horizon = SpiteAndMaliceBoard, 2.8, 20
    least_cost = PAYOFF_WORTH  # the hidden hand may well justify a smaller sacrifice

    def may_play_from(self, seat: Seat, place: Place) -> bool:
        is_partners = place.role is Role.PAYOFF and place.seat is self.game.partner(seat)
        return place.seat is seat or is_partners

    def worth(self, source: Place | None) -> int:
        return PAYOFF_WORTH if source and source.role is Role.PAYOFF else 1

    def tops(self, centres: Sequence[Sequence[Card]]) -> tuple[Card | None, ...]:
        tops = (self._standing_for(pile[-1], self.game.worth(pile)) for pile in centres)
        stacks = [top for top in tops if top]
        most = self.game.rules.centre_stacks or len(stacks) + NEW_STACKS
        return (*stacks, *[None] * (most - len(stacks)))

    def top_after(self, card: Card, onto: Card | None) -> Card | None:
        return self._standing_for(card, (onto.rank or 0) + 1 if onto else 1)

    def choose(self, board: Board, chance: Random) -> Choice:
        """A play if there is one, and otherwise the discard that buries least."""

        def reluctance(move: Choice) -> tuple[bool, float, float]:
            if move.source and move.target and not move.target.seat:
                return False, SOONEST.index(move.source.role), chance.random()
            return True, _gap(move.card, move.target and board.top(move.target)), chance.random()

        return min(board.legal_moves(), key=reluctance)

    def _standing_for(self, card: Card, height: int | None) -> Card | None:
        """A wild card stands for the rank that it fills, and a finished stack for nothing."""
        if height is None:
            return Card()
        if height % self.game.last_rank == 0:
            return None
        return Card(Rank(height)) if self.game.is_wild(card) else card


def _gap(card: Card | None, onto: Card | None) -> float:
    """How far a discard is from following its side stack down. An empty place is nearly best."""
    return ((onto.rank or 0) - (card.rank or 0)) % Rank.KING if card and onto else 1.5
