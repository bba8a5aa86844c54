"""Tells when a hand has been at a stock, and whose."""

from collections.abc import Iterator
from math import inf

from cardref.calibration.layout import Layout
from cardref.referee.table import Place
from cardref.tracking.arms import AROUND, TOUCHED, Arms, is_within_reach
from cardref.tracking.observations import Reach
from cardref.vision import quads
from cardref.vision.sighting import Scene
from cardref.vision.types import Quad


class StockWatch:
    def __init__(self, place: Place, arms: Arms, *, draws_excuse: bool) -> None:
        """Where a draw excuses a player, any chance of one counts."""
        self._place, self._arms, self._draws_excuse = place, arms, draws_excuse
        self._clear_at = inf
        self._reached_at: float | None = None
        self._was_over = False

    @property
    def is_reached(self) -> bool:
        return self._reached_at is not None

    def see(self, scene: Scene, layout: Layout, quad: Quad, *, is_plain: bool) -> Iterator[Reach]:
        """A reach is told once the hand has left. `quad` is in the picture's pixels."""
        around = quads.enlarged(quad, AROUND)
        is_over = not is_plain or scene.hands.within(around, outside=0) > TOUCHED / 2
        if is_over or (self._draws_excuse and is_within_reach(scene, quad)):
            self._reached_at = scene.t
            self._was_over |= is_over
            return
        if self._reached_at is not None and (began := self._clear_at) < inf:
            by = self._arms.whose(layout, around, began)
            yield Reach(self._reached_at, self._place, by, began, only_near=not self._was_over)
        self._clear_at, self._reached_at, self._was_over = scene.t, None, False
