"""How Spite and Malice is shown."""

from collections import Counter
from itertools import accumulate

from cardref.games.display import Display, Position, Tally
from cardref.referee.spite_and_malice import SpiteAndMalice
from cardref.referee.table import Place, Role, Seat
from cardref.umpire.notices import Measure


def buried(position: Position) -> Counter[Seat]:
    """The side-stack cards that lie under a higher one, and so cannot come off in order."""
    counts = Counter[Seat]()
    for place, pile in position.piles.items():
        if place.role is Role.SIDE and place.seat:
            from_the_top = [card.rank for card in reversed(pile) if card.rank]
            with_highest = zip(from_the_top, accumulate(from_the_top, max), strict=True)
            counts[place.seat] += sum(rank < highest for rank, highest in with_highest)
    return counts


class SpiteAndMaliceDisplay(Display):
    game: SpiteAndMalice
    score_title, measure = "Pay-off cards left", Measure.PAYOFF
    tallies = (
        Tally("The pay-off race: cards left", lambda position: position.left),
        Tally("Side-stack cards buried under a higher one", buried),
    )

    def score(self, seat: Seat) -> int:
        return self.game.cards_left(seat)

    def own_places(self, seat: Seat) -> list[Place]:
        sides = self._places(Role.SIDE, seat, fewest=self.game.rules.side_stacks)
        return [Place(Role.PAYOFF, 0, seat), *sides]

    def counted_place(self, seat: Seat) -> Place:
        return Place(Role.PAYOFF, 0, seat)

    def centre_places(self) -> list[Place]:
        return self._places(Role.CENTRE, None, fewest=self.game.rules.centre_stacks or 1)

    @property
    def turn(self) -> Seat | None:
        return self.game.turn
