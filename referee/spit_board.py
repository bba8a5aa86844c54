"""Spit with every card known. The winner of a round takes the smaller pile."""

from itertools import product

from cardref.referee.actions import CallSpit, Deal, Out, Take, TurnUp
from cardref.referee.board import Board, BoardState, Choice
from cardref.referee.cards import DECK
from cardref.referee.events import GameOver
from cardref.referee.racing import CENTRES
from cardref.referee.spit import Spit
from cardref.referee.table import Place, Role, Seat


class SpitBoard(Board):
    referee = Spit
    _game: Spit

    def cards_left(self, seat: Seat) -> int:
        return sum(len(self.pile(place)) for place in {*self._row(seat), *self._refill(seat)})

    def _row(self, seat: Seat) -> list[Place]:
        return [Place(Role.ROW, number + 1, seat) for number in range(self._game.cards.piles)]

    def _stock(self, seat: Seat) -> Place:
        return self._game.cards.stock[seat]

    def _refill(self, seat: Seat) -> list[Place]:
        return [self._stock(seat)] if self._game.cards.refilled else []

    def _deal(self, state: BoardState) -> None:
        deck, share = state.shuffled(DECK), self._game.cards.in_stock(self.seats[0])
        for seat, cards in zip(self.seats, (deck[:share], deck[share:]), strict=True):
            state.piles[self._stock(seat)] = cards
        self._deal_rows(state)

    def _deal_rows(self, state: BoardState) -> None:
        state.shown = frozenset()
        for seat in self.seats:
            stock, row = self._stock(seat), self._row(seat)
            state.piles[stock] = state.shuffled(state.pile(stock))
            for first in range(1 if self._game.cards.refilled else len(row)):
                for place in row[first:]:
                    state.shift(stock, place, 1)
            tops = tuple(filter(None, map(state.top, row)))
            state.shown |= set(tops)
            state.note(Deal(state.t, seat, tops))
        if winner := next((seat for seat in self.seats if not self.cards_left(seat)), None):
            state.note(Out(state.t, winner))
            state.outcome = GameOver(state.t, winner)
        else:
            self._spit(state)

    def _legal_moves(self, state: BoardState) -> list[Choice]:
        plays, fills, stackings = list[Choice](), list[Choice](), list[Choice]()
        for seat in self.seats:
            row = self._row(seat)
            for source, target in product(row, (*CENTRES, *row)):
                card, onto = state.top(source), state.top(target)
                if not card or source == target:
                    continue
                move = Choice(seat, card, source, target)
                if not target.seat:
                    plays += [move] if self._game.fits(card, onto) else []
                elif not onto:  # to move a pile's only card would change nothing
                    fills += [move] if len(state.pile(source)) > 1 else []
                elif self.rules.stack_equal and card.rank is onto.rank:
                    stackings.append(move)
        return [*(plays + fills or [Choice(None)]), *stackings]

    def _make(self, state: BoardState, move: Choice) -> None:
        if not (move.seat and move.card and move.source and move.target):
            self._spit(state)
            return
        state.move(move.seat, move.card, move.source, move.target)
        if not state.pile(move.source):
            for stock in self._refill(move.seat):
                state.shift(stock, move.source, 1)
        if (card := state.top(move.source)) and card not in state.shown:
            state.shown |= {card}
            state.note(TurnUp(state.t, card, move.source))
        if not self.cards_left(move.seat):
            self._end_round(state, move.seat)

    def _spit(self, state: BoardState) -> None:
        if not any(state.pile(self._stock(seat)) for seat in self.seats):
            self._end_round(state, None)
            return
        state.note(CallSpit(state.t))
        for seat, centre in zip(self.seats, CENTRES, strict=True):
            if card := state.top(self._stock(seat)):
                state.move(seat, card, self._stock(seat), centre)

    def _end_round(self, state: BoardState, out: Seat | None) -> None:
        had_no_spit_cards = out and not state.pile(CENTRES[self.seats.index(out)])
        if out and (had_no_spit_cards or self._game.cards.refilled):
            state.outcome = GameOver(state.t, out)
            return
        takers = sorted(self.seats, key=self.cards_left)
        piles = sorted(CENTRES, key=lambda centre: len(state.pile(centre)))
        if len(set(map(self.cards_left, self.seats))) == 1:  # on a tie, each takes their own
            piles = list(CENTRES)
        for seat, centre in zip(takers, piles, strict=True):
            state.note(Take(state.t, seat, centre))
            for place in (centre, *self._row(seat)):
                state.shift(place, self._stock(seat))
        self._deal_rows(state)
