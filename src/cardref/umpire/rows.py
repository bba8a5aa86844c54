"""The two rows of Spit as they are seen to lie, helped by the game's counts."""

from dataclasses import dataclass
from itertools import product

from cardref.referee.spit import Spit
from cardref.referee.spit_cards import CENTRES
from cardref.referee.table import Place, Seat
from cardref.tracking.observations import Blank, Survey, Top
from cardref.umpire.notices import Chore


@dataclass(frozen=True)
class Rows:
    game: Spit
    survey: Survey
    in_play: bool
    """The game's counts are of these rows, and not of the last round's."""

    def of(self, seat: Seat) -> dict[Place, Top]:
        """With no card left, what looks like a back is a square of the tablecloth."""
        cards = self.game.cards
        is_spent = self.in_play and not cards.refilled and not cards.in_layout(seat)
        return {
            place: Blank.EMPTY if top is Blank.FACE_DOWN and is_spent else top
            for place, top in self.survey.tops.items()
            if place.seat is seat
        }

    def piles(self, seat: Seat) -> int:
        return sum(top is not Blank.EMPTY for top in self.of(seat).values())

    def has_space(self, seat: Seat) -> bool:
        """One that the player could fill, as far as the count tells."""
        piles, cards = self.piles(seat), self.game.cards
        return (piles > 0 or cards.refilled) and piles < min(cards.piles, cards.in_layout(seat))

    def chore(self, seat: Seat) -> Chore | None:
        if Blank.FACE_DOWN in self.of(seat).values():
            return Chore.TURN_CARD
        is_counted = self.in_play and self.game.cards.layout_is_counted(seat)
        return Chore.FILL_SPACE if is_counted and self.has_space(seat) else None

    def plays(self, seat: Seat, *, fits: bool | None = True) -> list[tuple[Place, Place]]:
        """Each of a player's piles in plain view, with each centre pile that its card fits.

        With `fits` None, those of which that cannot be told.
        """
        in_view = [at for at in (*self.of(seat), *CENTRES) if at not in self.survey.hidden]
        return [
            (own, centre)
            for own, centre in product(in_view, CENTRES)
            if own.seat and centre in in_view and self._fits(own, centre) is fits
        ]

    def _fits(self, own: Place, centre: Place) -> bool | None:
        pairs = product(self.survey.may_be(own), self.survey.may_be(centre))
        answers = {self.game.fits(card, onto) if card else False for card, onto in pairs}
        return answers.pop() if len(answers) == 1 else None
