"""Spit with every card known. The winner of a round takes the smaller pile."""

from collections.abc import Mapping
from functools import cache
from typing import TypeAlias

from cardref.referee.actions import CallSpit, Deal, Out, Take, TurnUp
from cardref.referee.board import Board, BoardState, Choice
from cardref.referee.cards import DECK, Card
from cardref.referee.events import GameOver
from cardref.referee.hidden import Hidden
from cardref.referee.racing import CENTRES
from cardref.referee.spit import Spit
from cardref.referee.table import Place, Role, Seat

Piles: TypeAlias = Mapping[Place, tuple[Card, ...]]


class SpitBoard(Board):
    referee = Spit
    _game: Spit

    def cards_left(self, seat: Seat) -> int:
        return sum(len(self.pile(place)) for place in {*self._row(seat), *self._refill(seat)})

    def _row(self, seat: Seat) -> tuple[Place, ...]:
        return _row_of(seat, self._game.cards.piles)

    def _stock(self, seat: Seat) -> Place:
        return self._game.cards.stock[seat]

    def _refill(self, seat: Seat) -> list[Place]:
        return [self._stock(seat)] if self._game.cards.refilled else []

    def _deck(self) -> tuple[Card, ...]:
        return DECK

    def _lay_out(self, state: BoardState, game: Spit, hidden: Hidden) -> None:
        cards, shown = game.cards, dict(state.piles)
        state.piles = self._centres(game, shown)
        for seat in self.seats:
            state.piles[self._stock(seat)] = hidden.draw(cards.in_stock(seat))
            for place, pile in zip(self._row(seat), self._piles(game, seat, shown), strict=True):
                face_down, face_up = pile
                state.piles[place] = hidden.draw(face_down) + face_up
                for stock in self._refill(seat) if not state.piles[place] else ():
                    state.shift(stock, place, 1)
        state.shown = frozenset(filter(None, map(state.top, state.piles)))
        if winner := next((seat for seat in self.seats if not self.cards_left(seat)), None):
            self._end_round(state, winner)

    def _centres(self, game: Spit, shown: Piles) -> dict[Place, tuple[Card, ...]]:
        """A single pile is that of the player who flips onto it."""
        piles = [shown.get(centre, ()) for centre in CENTRES]
        if not all(piles):
            flipper = max(self.seats, key=lambda s: (game.cards.in_stock(s), game.cards.flips[s]))
            piles = [max(piles, key=len) if seat is flipper else () for seat in self.seats]
        return dict(zip(CENTRES, piles, strict=True))

    def _piles(self, game: Spit, seat: Seat, shown: Piles) -> list[tuple[int, tuple[Card, ...]]]:
        """For each pile of a row, how many cards lie face down, and those that lie on them."""
        row, cards = self._row(seat), game.cards
        face_up = [shown.get(place, ()) for place in row]
        for place in shown.keys() - row:  # a camera may give a pile a new number
            if place.seat is seat:
                index = min(range(len(row)), key=lambda n: len(face_up[n]))
                face_up[index] += shown[place]
        face_down = [max(place.number - 1 - cards.turned[place], 0) for place in row]
        surplus = sum(face_down) + sum(map(len, face_up)) - cards.in_layout(seat)
        for _ in range(abs(surplus)):
            face_down[face_down.index(max(face_down))] -= 1 if surplus > 0 else -1
        return [(0 if cards.refilled else n, up) for n, up in zip(face_down, face_up, strict=True)]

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
        fits, centres = self._game.fits, [(centre, state.top(centre)) for centre in CENTRES]
        for seat in self.seats:
            row = {place: state.pile(place) for place in self._row(seat)}
            spaces = [place for place, pile in row.items() if not pile]
            for source, pile in row.items():
                if not pile:
                    continue
                card = pile[-1]
                plays += [Choice(seat, card, source, at) for at, top in centres if fits(card, top)]
                if len(pile) > 1:  # to move a pile's only card would change nothing
                    fills += [Choice(seat, card, source, space) for space in spaces]
                for at, other in row.items() if self.rules.stack_equal else ():
                    if at != source and other and other[-1].rank is card.rank:
                        stackings.append(Choice(seat, card, source, at))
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
        state.deals += 1
        self._deal_rows(state)


@cache
def _row_of(seat: Seat, piles: int) -> tuple[Place, ...]:
    return tuple(Place(Role.ROW, number + 1, seat) for number in range(piles))
