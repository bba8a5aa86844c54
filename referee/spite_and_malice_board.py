"""Spite and Malice with every card known. The highest pay-off card starts."""

from itertools import count

from cardref.referee import spite_and_malice
from cardref.referee.actions import Deal, Out, SetTurn, Take, TurnUp
from cardref.referee.board import Board, BoardState, Choice
from cardref.referee.cards import Card
from cardref.referee.events import GameOver
from cardref.referee.hidden import Hidden
from cardref.referee.spite_and_malice import FINISHED, STOCK, SpiteAndMalice
from cardref.referee.table import Place, Role, Seat, hand_of


class SpiteAndMaliceBoard(Board):
    referee = SpiteAndMalice
    _game: SpiteAndMalice

    def cards_left(self, seat: Seat) -> int:
        return len(self.pile(_payoff(seat)))

    def _deck(self) -> tuple[Card, ...]:
        return spite_and_malice.deck_of(self.rules) * self._game.decks

    def _lay_out(self, state: BoardState, game: SpiteAndMalice, hidden: Hidden) -> None:
        shown, state.piles = state.piles, {}
        stacks = [(at, game.height(at)) for at in shown if at.role is Role.CENTRE]
        for centre, height in stacks:
            if height:  # on a board, a stack is as high as it has cards
                state.piles[centre] = (
                    hidden.draw(height - len(shown[centre])) + shown[centre][-height:]
                )
        for seat in self.seats:
            top = shown.get(_payoff(seat), ())
            left = game.cards_left(seat) or (not game.partner(seat))
            state.piles[_payoff(seat)] = hidden.draw(left - len(top)) + top
            state.piles[hand_of(seat)] = hidden.draw(game.table.face_down[hand_of(seat)])
            sides = (e for at, e in shown.items() if e and (at.role, at.seat) == (Role.SIDE, seat))
            state.piles |= dict(zip(self._sides(seat), sides, strict=False))
        state.piles[STOCK] = hidden.draw(min(game.table.face_down[STOCK], len(hidden)))
        state.piles[FINISHED] = hidden.draw(len(hidden))
        state.turn = game.turn or self._starter(state)
        if not state.pile(hand_of(state.turn)):
            self._draw(state, state.turn)

    def _starter(self, state: BoardState) -> Seat:
        tops = {seat: state.top(_payoff(seat)) for seat in self.seats}
        return max(tops, key=lambda seat: ((top := tops[seat]) and top.rank) or 0)

    def _deal(self, state: BoardState) -> None:
        state.piles[STOCK] = state.shuffled(self._deck())
        for seat in self.seats:
            state.shift(STOCK, _payoff(seat), self._game.cards_left(seat))
            state.shift(STOCK, hand_of(seat), self.rules.hand_size)
            state.note(Deal(state.t, seat, state.pile(_payoff(seat))[-1:]))
        state.turn = self._starter(state)

    def _legal_moves(self, state: BoardState) -> list[Choice]:
        seat = state.turn or self.seats[0]
        plays, sides = self._plays(state, seat), self._sides(seat)
        owed = spite_and_malice.MUST_PLAY[self.rules.must_play] - self.rules.wild_ranks
        due = [play for play in plays if play.card and play.card.rank in owed]
        if any(play.source in (_payoff(seat), *sides) for play in due):
            return plays
        # A hand is hidden, so only the card that is discarded from it can be a missed play.
        spare = set(state.pile(hand_of(seat))) - {p.card for p in due if p.source == hand_of(seat)}
        discards = [
            Choice(seat, card, hand_of(seat), side)
            for card in dict.fromkeys(state.pile(hand_of(seat)))
            for side in sides
            if card in spare
            and (not (onto := state.top(side)) or self._game.may_discard(card, onto))
        ]
        return [*plays, *discards] or [Choice(seat)]

    def _plays(self, state: BoardState, seat: Seat) -> list[Choice]:
        piles = [*map(_payoff, self._game.side(seat)), *self._sides(seat)]
        cards = [(place, card) for place in piles if (card := state.top(place))]
        cards += [(hand_of(seat), card) for card in dict.fromkeys(state.pile(hand_of(seat)))]
        wanted = [(centre, len(state.pile(centre)) + 1) for centre in self._centres(state)]
        is_wild = self._game.is_wild
        return [
            Choice(seat, card, source, centre)
            for source, card in cards
            for centre, rank in wanted
            if card.rank == rank or is_wild(card)
        ]

    def _sides(self, seat: Seat) -> list[Place]:
        return [Place(Role.SIDE, number + 1, seat) for number in range(self.rules.side_stacks)]

    def _centres(self, state: BoardState) -> list[Place]:
        """The stacks, and the first free place if there may be one more."""
        stacks = [at for at, pile in state.piles.items() if pile and at.role is Role.CENTRE]
        if len(stacks) < spite_and_malice.most_centres(self.rules):
            places = (Place(Role.CENTRE, number) for number in count(1))
            stacks.append(next(place for place in places if place not in stacks))
        return sorted(stacks)

    def _make(self, state: BoardState, move: Choice) -> None:
        seat = move.seat or self.seats[0]
        if not (move.card and move.source and move.target):
            self._pass(state, seat)
            return
        state.move(seat, move.card, move.source, move.target)
        side = self._game.side(seat)
        if not any(map(self.cards_left, side)):
            state.outcome = GameOver(state.t, seat, side if len(side) > 1 else ())
            return
        if move.source.role is Role.PAYOFF and (card := state.top(move.source)):
            state.note(TurnUp(state.t, card, move.source))
        if move.target.seat:
            self._hand_on(state, seat)
            return
        if len(state.pile(move.target)) == self._game.last_rank:
            state.shift(move.target, FINISHED)
            state.note(Take(state.t, None, move.target))
        if not state.pile(hand_of(seat)):
            self._draw(state, seat)

    def _pass(self, state: BoardState, seat: Seat) -> None:
        """The game is drawn once every player has had to pass, with a full hand."""
        earlier, passes = state.before, 1
        while earlier and earlier.choice and not earlier.choice.card:
            earlier, passes = earlier.before, passes + 1
        if passes > len(self.seats):
            state.note(Out(state.t, None))
            state.outcome = GameOver(state.t, None)
        else:
            state.note(SetTurn(state.t, self._game.after(seat)))
            self._hand_on(state, seat)

    def _hand_on(self, state: BoardState, seat: Seat) -> None:
        state.turn = self._game.after(seat)
        self._draw(state, state.turn)

    def _draw(self, state: BoardState, seat: Seat) -> None:
        hand, full = hand_of(seat), self.rules.hand_size
        state.shift(STOCK, hand, full - len(state.pile(hand)))
        if len(state.pile(hand)) == full:
            return
        if not state.pile(FINISHED):
            state.outcome = GameOver(state.t, None)
            return
        state.piles[STOCK] = state.shuffled(state.piles.pop(FINISHED))
        self._draw(state, seat)


def _payoff(seat: Seat) -> Place:
    return Place(Role.PAYOFF, 0, seat)
