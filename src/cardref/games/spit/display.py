"""How Spit is shown."""

from cardref.games.display import Display, Tally
from cardref.referee.racing import CENTRES
from cardref.referee.spit import Spit
from cardref.referee.table import Place, Role, Seat
from cardref.umpire.notices import Measure


class SpitDisplay(Display):
    game: Spit
    score_title, measure = "Rounds won", Measure.ROUNDS
    tallies = (Tally("Cards left in each layout", lambda position: position.left),)

    def score(self, seat: Seat) -> int:
        return self.game.rounds_won[seat]

    def own_places(self, seat: Seat) -> list[Place]:
        return self._places(Role.ROW, seat, fewest=self.game.cards.piles)

    def counted_place(self, seat: Seat) -> Place:
        return self.game.cards.covered[seat]

    def centre_places(self) -> list[Place]:
        return self._places(Role.CENTRE, None, fewest=len(CENTRES))
