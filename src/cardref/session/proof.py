"""Tells whether a table can hardly be that of another game, which might have secrets."""

from cardref.games import GAMES
from cardref.session.finding import PLAIN_FIT
from cardref.umpire.findings import AGREED
from cardref.umpire.match import Match
from cardref.umpire.umpire import Umpire

CLEARED_SECONDS = 3.0
"""Without sight of any player's card, after which another game may be dealt."""
FEWEST_TO_PROVE = 3
"""Players' piles that must then show. Two pay-off piles could pass for fewer."""


class Proof:
    def __init__(self) -> None:
        self._proven: Match | None = None
        self._cleared: Umpire | None = None

    def holds_for(self, umpire: Umpire) -> bool:
        return umpire.match is self._proven and umpire is not self._cleared

    def note(self, umpire: Umpire) -> None:
        is_plain_deal = umpire.layout.is_fresh and umpire.layout.fit > PLAIN_FIT
        is_shown = umpire.standing > AGREED and (is_plain_deal or umpire.is_under_way)
        if is_shown or umpire.match.was_resumed:
            self._proven = umpire.match
        if GAMES[umpire.layout.game].has_hidden_hands:
            return
        if not (in_view := _players_piles_in_view(umpire)):
            self._cleared = umpire
        elif in_view >= FEWEST_TO_PROVE:
            self._cleared = None


def _players_piles_in_view(umpire: Umpire) -> int:
    return sum(
        pile.top is not None and umpire.now - pile.look.last_seen < CLEARED_SECONDS
        for place, pile in umpire.belief.best.piles.items()
        if place.role is umpire.moves.own_role
    )
