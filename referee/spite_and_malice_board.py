"""Spite and Malice with every card known. The highest pay-off card starts."""

from itertools import count, islice

from cardref.referee.actions import Deal, Out, SetTurn, Take, TurnUp
from cardref.referee.board import Board, Choice, Position
from cardref.referee.cards import DECK, JOKER, Card
from cardref.referee.events import GameOver
from cardref.referee.spite_and_malice import (
    FINISHED,
    JOKERS_IN_DECK,
    MUST_PLAY,
    STOCK,
    SpiteAndMalice,
)
from cardref.referee.table import Place, Role, Seat


class SpiteAndMaliceBoard(Board):
    referee = SpiteAndMalice
    _game: SpiteAndMalice

    def cards_left(self, seat: Seat) -> int:
        return len(self.pile(_payoff(seat)))

    def _deal(self, position: Position) -> None:
        deck = DECK + (JOKER,) * JOKERS_IN_DECK * self.rules.has_jokers
        position.piles[STOCK] = position.shuffled(deck * self._game.decks)
        for seat in self.seats:
            position.shift(STOCK, _payoff(seat), self._game.cards_left(seat))
            position.shift(STOCK, _hand(seat), self.rules.hand_size)
            position.note(Deal(position.t, seat, position.pile(_payoff(seat))[-1:]))
        position.turn = max(self.seats, key=lambda seat: position.pile(_payoff(seat))[-1].rank or 0)

    def _legal_moves(self, position: Position) -> list[Choice]:
        seat = position.turn or self.seats[0]
        plays, sides = self._plays(position, seat), self._sides(seat)
        owed = MUST_PLAY[self.rules.must_play] - self.rules.wild_ranks
        due = [play for play in plays if play.card and play.card.rank in owed]
        if any(play.source in (_payoff(seat), *sides) for play in due):
            return plays
        # A hand is hidden, so only the card that is discarded from it can be a missed play.
        spare = set(position.pile(_hand(seat))) - {p.card for p in due if p.source == _hand(seat)}
        discards = [
            Choice(seat, card, _hand(seat), side)
            for card in dict.fromkeys(position.pile(_hand(seat)))
            for side in sides
            if card in spare
            and (not (onto := position.top(side)) or self._game.may_discard(card, onto))
        ]
        return [*plays, *discards] or [Choice(seat)]

    def _plays(self, position: Position, seat: Seat) -> list[Choice]:
        piles = [*map(_payoff, self._game.side(seat)), *self._sides(seat)]
        cards = [(place, card) for place in piles if (card := position.top(place))]
        cards += [(_hand(seat), card) for card in dict.fromkeys(position.pile(_hand(seat)))]
        centres = self._centres(position)
        return [
            Choice(seat, card, source, centre)
            for source, card in cards
            for centre in centres
            if self._fits(card, position.pile(centre))
        ]

    def _fits(self, card: Card, stack: tuple[Card, ...]) -> bool:
        return self._game.is_wild(card) or card.rank == len(stack) + 1

    def _sides(self, seat: Seat) -> list[Place]:
        return [Place(Role.SIDE, number + 1, seat) for number in range(self.rules.side_stacks)]

    def _centres(self, position: Position) -> list[Place]:
        """The stacks, and the first free place if there may be one more."""
        stacks = [at for at, pile in position.piles.items() if pile and at.role is Role.CENTRE]
        free = (at for n in count(1) if (at := Place(Role.CENTRE, n)) not in stacks)
        has_room = len(stacks) != self.rules.centre_stacks or not self.rules.centre_stacks
        return sorted([*stacks, *islice(free, int(has_room))])

    def _make(self, position: Position, move: Choice) -> None:
        seat = move.seat or self.seats[0]
        if not (move.card and move.source and move.target):
            self._pass(position, seat)
            return
        position.move(seat, move.card, move.source, move.target)
        side = self._game.side(seat)
        if not any(map(self.cards_left, side)):
            position.outcome = GameOver(position.t, seat, side if len(side) > 1 else ())
            return
        if move.source.role is Role.PAYOFF and (card := position.top(move.source)):
            position.note(TurnUp(position.t, card, move.source))
        if move.target.seat:
            self._hand_on(position, seat)
            return
        if len(position.pile(move.target)) == self._game.last_rank:
            position.shift(move.target, FINISHED)
            position.note(Take(position.t, None, move.target))
        if not position.pile(_hand(seat)):
            self._draw(position, seat)

    def _pass(self, position: Position, seat: Seat) -> None:
        """The game is drawn once every player has had to pass, with a full hand."""
        earlier, passes = position.before, 1
        while earlier and earlier.choice and not earlier.choice.card:
            earlier, passes = earlier.before, passes + 1
        if passes > len(self.seats):
            position.note(Out(position.t, None))
            position.outcome = GameOver(position.t, None)
        else:
            position.note(SetTurn(position.t, self._game.after(seat)))
            self._hand_on(position, seat)

    def _hand_on(self, position: Position, seat: Seat) -> None:
        position.turn = self._game.after(seat)
        self._draw(position, position.turn)

    def _draw(self, position: Position, seat: Seat) -> None:
        hand, full = _hand(seat), self.rules.hand_size
        position.shift(STOCK, hand, full - len(position.pile(hand)))
        if len(position.pile(hand)) == full:
            return
        if not position.pile(FINISHED):
            position.outcome = GameOver(position.t, None)
            return
        position.piles[STOCK] = position.shuffled(position.piles.pop(FINISHED))
        self._draw(position, seat)


def _hand(seat: Seat) -> Place:
    return Place(Role.HAND, 0, seat)


def _payoff(seat: Seat) -> Place:
    return Place(Role.PAYOFF, 0, seat)
