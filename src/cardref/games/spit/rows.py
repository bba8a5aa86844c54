"""The two rows of Spit as an explanation has them, helped by the referee's counts."""

from dataclasses import dataclass

from cardref.events import Chore
from cardref.referee import Place, Role, Seat
from cardref.referee.actions import Deal
from cardref.referee.racing import CENTRES
from cardref.referee.spit import Spit
from cardref.tracking.state import LONGEST_FLIGHT, Beneath, State


@dataclass
class Rows:
    game: Spit
    unsourced: int = 0
    """The cards that have come to the centre, and may have left either layout uncounted."""

    def deals(self, state: State, *, joined: bool) -> list[Deal]:
        spare = len(state.standing(Role.STOCK)) == len(self.game.seats)
        deals = []
        for seat in self.game.seats:
            last = max([self.game.cards.piles, *(p.number for p in state.standing(Role.ROW, seat))])
            tops = (state.top(Place(Role.ROW, number + 1, seat)) for number in range(last))
            cards = tuple(top.card if top else None for top in tops)
            deals.append(Deal(round(state.moved_at, 2), seat, cards, joined, spare))
        return deals

    def is_short(self, deal: Deal) -> bool:
        return sum(map(bool, deal.tops)) < self.game.cards.piles

    def has_space(self, state: State, seat: Seat) -> bool:
        """One that the player could fill, as far as the count tells."""
        piles, cards = len(state.standing(Role.ROW, seat)), self.game.cards
        least = cards.in_layout(seat) - self.unsourced
        return (piles > 0 or cards.refilled) and piles < min(cards.piles, least)

    def chores(self, state: State, now: float, *, in_play: bool) -> dict[Seat, Chore]:
        """What each player must do before anybody can be stuck. The counts hold only `in_play`."""
        cards, chores = self.game.cards, {}
        is_counted = in_play and not cards.joined
        is_counted &= cards.counted or all(map(self.game.table.top, CENTRES))
        for seat in self.game.seats:
            row = state.standing(Role.ROW, seat).values()
            blanks = {pile.beneath for pile in row if not pile.top}
            has_more = not in_play or cards.in_layout(seat) > sum(len(pile.cards) for pile in row)
            if _holds_a_card(state, seat, now):
                chores[seat] = Chore.PUT_DOWN
            elif Beneath.BACKS in blanks:
                chores[seat] = Chore.TURN_CARD
            elif blanks and has_more:
                chores[seat] = Chore.SHOW_PILE
            elif is_counted and self.has_space(state, seat):
                chores[seat] = Chore.FILL_SPACE
        return chores

    def is_out(self, state: State, seat: Seat, now: float) -> bool:
        return self.is_bare(state, seat) and not _holds_a_card(state, seat, now)

    def is_bare(self, state: State, seat: Seat) -> bool:
        """Where the count says so, a place need not have been seen bare."""
        is_spent = self.game.cards_left(seat) <= 0
        row = state.standing(Role.ROW, seat).values()
        return all(is_spent and not p.top and p.beneath is Beneath.UNKNOWN for p in row)


def _holds_a_card(state: State, seat: Seat, now: float) -> bool:
    return any(
        flight.source and (flight.source.seat or flight.cards[0].by) is seat
        for flight in state.air
        if len(flight.cards) == 1 and now - flight.since < LONGEST_FLIGHT
    )
