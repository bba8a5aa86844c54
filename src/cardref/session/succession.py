"""What a table that has been found is to the last: the same, its next round, or another game."""

from cardref.games import GAMES
from cardref.games.umpire import Phase, Umpire
from cardref.referee import Game
from cardref.referee.scoresheet import Scoresheet
from cardref.session.finding import PLAIN_FIT
from cardref.session.resuming import ABANDONED_SECONDS
from cardref.tracking.decisions import AGREED
from cardref.tracking.layout import Layout
from cardref.tracking.track import TOUCHING_MM

BETTER = 1.5
"""The log-odds by which another reading of the same cards must fit better, to replace a deal."""
MOST_OF_A_ROW = 3
"""Other cards than a deal had, which show that a player has dealt again."""


def is_another_table(found: Layout, last: Umpire) -> bool:
    followed = last.layout
    since = last.played_at if last.phase is not Phase.DEALT else last.began_at
    has_new_cards = is_laid_since(found, since)
    if last.phase is Phase.OVER:
        is_being_gathered = last.is_watching and _has_the_cards_of(found, last.sheet.game)
        return has_new_cards and not (last.is_following or is_being_gathered)
    if last.decisions.is_lost or (has_new_cards and last.breaks.at > since):
        return True
    may_be_unfinished = not last.has_seen_play or found.game != followed.game
    margin = -BETTER if _has_dealt_on(found, followed) else BETTER
    is_better = found.score > followed.score + margin or _is_put_right(found, last)
    return may_be_unfinished and found.is_fresh and is_better


def is_next_round(found: Layout, last: Umpire) -> bool:
    game = last.sheet.game
    return (game.name, game.seats) == (found.game, found.seats) and _has_more_rounds(last)


def is_evident(found: Layout, last: Umpire | None) -> bool:
    """Whether a table is believed at sight. Between two rounds, the game is known."""
    if not last or not last.has_shown_its_game or _is_abandoned(last):
        return found.names_the_game
    if _has_more_rounds(last):
        return is_next_round(found, last)
    return found.names_the_game and (found.game == last.layout.game or found.fit > PLAIN_FIT)


def is_laid_since(layout: Layout, t: float) -> bool:
    """Whether most of its cards have come since then."""
    return 2 * sum(track.lain_since > t for track in layout.faces) > len(layout.faces)


def _has_more_rounds(last: Umpire) -> bool:
    game = last.sheet.game
    is_on = game.history and not game.outcome and not _is_abandoned(last)
    return bool(is_on and GAMES[game.name].has_rounds)


def _has_dealt_on(found: Layout, followed: Layout) -> bool:
    """Whether a card has since been turned up where none was.

    Where only the deal tells the piles apart, that may as well be the first discard.
    """
    is_same_game = found.game == followed.game and not GAMES[found.game].deal_tells_piles
    finished_at = max(face.lain_since for face in followed.faces)
    return is_same_game and any(
        face.lain_since > finished_at and min(map(face.distance, followed.faces)) > TOUCHING_MM
        for face in found.faces
    )


def _is_put_right(found: Layout, last: Umpire) -> bool:
    """Whether a row has been dealt again, or a pile too many has been taken away."""
    followed, air = last.layout, last.belief.best.air
    others = sum(not any(map(face.is_same_card, followed.faces)) for face in found.faces)
    is_more_usual = found.seats == followed.seats and found.prior > followed.prior
    has_lost_a_pile = is_more_usual and any(flight.source for flight in air)
    return found.game == followed.game and (others >= MOST_OF_A_ROW or has_lost_a_pile)


def _is_abandoned(last: Umpire) -> bool:
    return last.now - last.played_at >= ABANDONED_SECONDS


def _has_the_cards_of(layout: Layout, game: Game) -> bool:
    """Whether most of its cards are those that a game was left with, wherever they lie now."""
    left = game.table.tops().values()
    cards = [track.reading.likeliest() for track in layout.faces if track.reading]
    return 2 * sum(card in left for card in cards) > len(cards)


CLEARED_SECONDS = 3.0
"""Without sight of any player's card, after which another game may be dealt."""
FEWEST_TO_PROVE = 3
"""Players' piles that must then show. Two pay-off piles could pass for fewer."""


class GameIdentity:
    """Tells whether a table can hardly be that of another game, which might have secrets."""

    def __init__(self) -> None:
        self._proven: Scoresheet | None = None
        self._cleared: Umpire | None = None

    def holds_for(self, umpire: Umpire) -> bool:
        return umpire.sheet is self._proven and umpire is not self._cleared

    def note(self, umpire: Umpire) -> None:
        is_plain_deal = umpire.layout.is_fresh and umpire.layout.fit > PLAIN_FIT
        is_shown = umpire.standing > AGREED and (is_plain_deal or umpire.is_under_way)
        if is_shown or umpire.sheet.was_resumed:
            self._proven = umpire.sheet
        if GAMES[umpire.layout.game].has_hidden_hands:
            return
        if not (in_view := _players_piles_in_view(umpire)):
            self._cleared = umpire
        elif in_view >= FEWEST_TO_PROVE:
            self._cleared = None


def _players_piles_in_view(umpire: Umpire) -> int:
    return sum(
        pile.top is not None and umpire.now - pile.track.last_seen < CLEARED_SECONDS
        for place, pile in umpire.belief.best.piles.items()
        if place.role is umpire.moves.own_role
    )
