"""Spit."""

from random import Random

from cardref.events import Advice, Custom, Measure
from cardref.games.description import Description, Display
from cardref.games.racing import leniency_for
from cardref.games.spit.auditing import SpitAuditor
from cardref.games.spit.dealing import SpitDealing
from cardref.games.spit.hints import SpitHinter
from cardref.games.spit.layouts import layouts
from cardref.games.spit.umpire import SpitUmpire
from cardref.games.tactics import Tactics
from cardref.referee import Board, Choice, HouseRules, Place, Role, Seat, SpitBoard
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


class SpitTactics(Tactics):
    board, lead_counts, horizon = SpitBoard, 1.2, 200

    def choose(self, board: Board, chance: Random) -> Choice:
        """Nobody stacks equal cards for its own sake."""
        moves = board.legal_moves()
        useful = [e for e in moves if not (e.target and e.target.seat and board.top(e.target))]
        return chance.choice(useful)

    def cards_left(self, board: Board) -> dict[Seat, int]:
        """A round has just been dealt, and each player who could has flipped a card."""
        flipped = {s: len(board.pile(at)) for s, at in zip(board.seats, CENTRES, strict=True)}
        stocks = {seat: len(board.pile(Place(Role.STOCK, 0, seat))) for seat in board.seats}
        return {seat: board.cards_left(seat) + stocks[seat] + flipped[seat] for seat in board.seats}


def _custom_in(foul: Foul, _: HouseRules) -> Custom | None:
    is_equal = foul.card and foul.onto and foul.card.rank and foul.card.rank is foul.onto.rank
    return Custom.STACK_EQUAL if foul.rule is Rule.LAYOUT_STACK and is_equal else None


DESCRIPTION = Description(
    name="spit",
    layouts=layouts,
    umpire=SpitUmpire,
    auditor=SpitAuditor,
    display=SpitDisplay,
    tactics=SpitTactics,
    dealing=SpitDealing,
    hinter=SpitHinter,
    figures=(
        "plays",
        "fouls",
        "plays_a_minute",
        "reaction",
        "longest_run",
        "races_won",
        "missed_chances",
    ),
    no_deal=Advice.NOT_SPIT,
    has_hidden_hands=False,
    has_rounds=True,
    deal_tells_piles=False,
    custom_in=_custom_in,
    leniency_for=leniency_for,
)
