"""Who has been at the stock of Spite and Malice, and who surely has not."""

from collections import deque
from dataclasses import replace

from cardref.referee.spite_and_malice import STOCK, SpiteAndMalice
from cardref.referee.table import Seat
from cardref.tracking.observations import Blank, Landing, Reach, Survey

GESTURE = 0.5
"""Seconds around a move in which its own hand may brush another pile."""


class Draws:
    def __init__(self, game: SpiteAndMalice) -> None:
        self._game = game
        self._reaches: deque[Reach] = deque(maxlen=40)
        self._guessed: Reach | None = None
        """An unknown hand that was taken for that of the player whose turn had begun."""
        self.discarded_at: dict[Seat, float] = {}

    def reached(self, reach: Reach, last: Landing | None, moved_at: float) -> None:
        """An unknown hand is named by when it came. One that was only near needs a name."""
        owners = [reach.by]
        is_first = not any(earlier.t > moved_at for earlier in self._reaches)
        if not reach.by and self._game.must_draw and is_first:
            self._reaches.append(self._guess(reach, self._game.turn))
            return
        if not reach.by and last and last.by and reach.began < last.t < reach.t:
            # It laid that card, unless the player before is drawing early.
            owners = [last.by, *self._last_to_discard]
        self._reaches += (replace(reach, by=by) for by in owners if by or not reach.only_near)

    def landed(self, landing: Landing) -> None:
        while self._reaches and is_in_passing(self._reaches[-1], landing):
            self._reaches.pop()
        guessed, self._guessed = self._guessed, None
        if guessed and self._reaches and self._reaches[-1].t > guessed.t:
            # Another hand came after it, so it may have been the last player's, drawing early.
            self._reaches += (replace(guessed, by=by) for by in self._last_to_discard)

    def discarded(self, seat: Seat, t: float) -> None:
        """A discard may be told only after the next player has drawn."""
        self.discarded_at[seat] = t
        first = next((n for n, reach in enumerate(self._reaches) if reach.t > t), None)
        if first is not None and not self._reaches[first].by:
            self._reaches[first] = self._guess(self._reaches[first], self._game.after(seat))

    def was_drawing(self, seat: Seat, t: float) -> bool:
        own = (reach for reach in self._reaches if reach.by is seat)
        return any(reach.began - GESTURE / 2 < t < reach.t + GESTURE for reach in own)

    def drawers(self, since: float, survey: Survey) -> set[Seat | None]:
        """Who has been at the stock since a time. None stands for anybody."""
        in_view = survey.tops.get(STOCK) is Blank.FACE_DOWN and STOCK not in survey.hidden
        seen = {reach.by for reach in self._reaches if reach.t > since}
        return seen if in_view and survey.interrupted_at <= since else seen | {None}

    def is_undrawn(self, seat: Seat, survey: Survey) -> bool:
        """Some players draw as soon as they have discarded, and some are dealt to."""
        since = self.discarded_at.get(seat)
        if since is None or not self._game.must_draw:
            return False
        drawers = self.drawers(since, survey)
        if not drawers or {seat, None} & drawers:  # if no draw at all was seen, they may not show
            return False
        return not self.drawers(max(self.discarded_at.values()), survey)

    @property
    def _last_to_discard(self) -> list[Seat]:
        return sorted(self.discarded_at, key=self.discarded_at.__getitem__)[-1:]

    def _guess(self, reach: Reach, seat: Seat | None) -> Reach:
        self._guessed = replace(reach, by=seat)
        return self._guessed


def is_in_passing(reach: Reach, landing: Landing | None) -> bool:
    """The arm that lays a card may cross the stock. A draw leaves time to look at the cards."""
    if not landing or (reach.by and landing.by and reach.by is not landing.by):
        return False
    return -GESTURE < reach.began - landing.t < GESTURE / 4 and reach.t - landing.t < GESTURE
