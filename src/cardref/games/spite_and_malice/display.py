"""How Spite and Malice is shown."""

from collections import Counter

from cardref.games.display import Display, Position, Tally
from cardref.referee.spite_and_malice import MOST_CENTRES, MOST_SIDES, SpiteAndMalice
from cardref.referee.table import Place, Role, Seat


def buried(position: Position) -> Counter[Seat]:
    """The side-stack cards that lie under a higher one, and so cannot come off in order."""
    counts = Counter[Seat]()
    for place, pile in position.piles.items():
        if place.role is Role.SIDE and place.seat:
            ranks = [card.rank or 0 for card in pile]
            counts[place.seat] += sum(0 < rank < max(ranks[n:]) for n, rank in enumerate(ranks))
    return counts


class SpiteAndMaliceDisplay(Display):
    game: SpiteAndMalice
    score_title = "Pay-off cards left"
    tallies = (
        Tally("The pay-off race: cards left", lambda position: position.left),
        Tally("Side-stack cards buried under a higher one", buried),
    )

    def score(self, seat: Seat) -> int:
        return self.game.cards_left(seat)

    def own_places(self, seat: Seat) -> list[Place]:
        return [Place(Role.PAYOFF, 0, seat), *self._places(Role.SIDE, seat, fewest=MOST_SIDES)]

    def centre_places(self) -> list[Place]:
        return self._places(Role.CENTRE, None, fewest=MOST_CENTRES)

    @property
    def turn(self) -> Seat | None:
        return self.game.turn
