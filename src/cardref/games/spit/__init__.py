"""Spit."""

from cardref.events import Advice, Custom, Measure
from cardref.games.description import Description, Display
from cardref.games.racing import leniency_for
from cardref.games.spit.layouts import layouts
from cardref.games.spit.umpire import SpitUmpire
from cardref.referee import HouseRules, Place, Role, Seat
from cardref.referee.events import Foul, Rule
from cardref.referee.racing import CENTRES
from cardref.referee.spit import Spit


class SpitDisplay(Display):
    game: Spit
    measure = Measure.ROUNDS

    def score(self, seat: Seat) -> int:
        return self.game.rounds_won[seat]

    def own_places(self, seat: Seat) -> list[Place]:
        return self._places(Role.ROW, seat, fewest=self.game.cards.piles)

    def counted_place(self, seat: Seat) -> Place:
        return self.game.cards.covered[seat]

    def centre_places(self) -> list[Place]:
        return self._places(Role.CENTRE, None, fewest=len(CENTRES))


def _custom_in(foul: Foul, _: HouseRules) -> Custom | None:
    is_equal = foul.card and foul.onto and foul.card.rank and foul.card.rank is foul.onto.rank
    return Custom.STACK_EQUAL if foul.rule is Rule.LAYOUT_STACK and is_equal else None


DESCRIPTION = Description(
    name="spit",
    layouts=layouts,
    umpire=SpitUmpire,
    display=SpitDisplay,
    no_deal=Advice.NOT_SPIT,
    has_hidden_hands=False,
    has_rounds=True,
    deal_tells_piles=False,
    custom_in=_custom_in,
    leniency_for=leniency_for,
)
