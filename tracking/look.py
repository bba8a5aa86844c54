"""One thing on top of a place: a glimpse of it in one frame, and a look at it over many."""

from dataclasses import dataclass

from cardref.tracking.observations import Blank, Top
from cardref.vision import quads
from cardref.vision.sighting import Reading
from cardref.vision.types import Quad

AT_REST, UNMOVED, NUDGED = 0.08, 0.04, 0.015
"""In shares of a card: a step between frames, the same spot, and more than the corners' noise."""
ALIKE = 0.15
"""Odds of being one card, which two of a rank and colour do not reach."""
MEMORY_FRAMES = 15
"""A reading is the mean of about this many glimpses."""
VAGUE_SECONDS = 0.5
"""How long a card that cannot be named must lie before it counts as a new one."""


@dataclass(frozen=True)
class Glimpse:
    """One frame's view of a place."""

    shows: Reading | Blank
    quad: Quad
    touched: bool = False
    """Something covers a part of it."""
    buried: bool = False
    """It may be peeping out from under a card that was not found."""
    overlapped: bool = False
    """It is mostly in view. Even so, the name may be that of an index that peeps out beside it."""


class Look:
    """One thing on top of a place, seen over many frames."""

    def __init__(self, t: float, glimpse: Glimpse) -> None:
        self.shows = self._latest = glimpse.shows
        self.quad = glimpse.quad
        self.first_seen = self.last_seen = t
        self.frames = self.plain_frames = self.topmost_frames = 0
        self._blended = 0
        self.add(t, glimpse)

    def add(self, t: float, glimpse: Glimpse) -> None:
        is_news, self._latest = glimpse.shows is not self._latest, glimpse.shows
        self.last_seen = t
        self.frames += 1
        if not glimpse.touched:
            self.plain_frames += 1
            self.topmost_frames += not glimpse.overlapped
            self.quad = glimpse.quad
        if not isinstance(self.shows, Reading) or not isinstance(glimpse.shows, Reading):
            return
        # A plain view overrides those that were partly covered.
        if glimpse.touched and self.plain_frames:
            return
        if self.plain_frames == 1:
            self._blended = 0
        if is_news or self._blended < MEMORY_FRAMES:  # later, the same reading again adds nothing
            self._blended = min(self._blended + 1, MEMORY_FRAMES)
            self.shows = self.shows.blended(glimpse.shows, 1 / self._blended)

    @property
    def reading(self) -> Reading | None:
        return self.shows if isinstance(self.shows, Reading) else None

    @property
    def top(self) -> Top:
        return self.shows.named if isinstance(self.shows, Reading) else self.shows

    @property
    def stays_vague(self) -> bool:
        had_time = self.last_seen - self.first_seen >= VAGUE_SECONDS
        return had_time and self.reading is not None and not self.reading.named.rank

    def distance(self, quad: Quad) -> float:
        return quads.distance(self.quad, quad)

    def could_be(self, shows: Reading | Blank, quad: Quad) -> bool:
        if isinstance(self.shows, Blank) or isinstance(shows, Blank):
            return self.shows is shows
        odds = self.shows.same_card(shows)
        return odds > ALIKE or (odds > ALIKE / 5 and self.distance(quad) < UNMOVED)

    def altered(self, glimpse: Glimpse) -> Reading | None:
        if not self.reading or isinstance(glimpse.shows, Blank):
            return None
        other_suit = self.reading.same_card(glimpse.shows) < ALIKE
        return glimpse.shows if other_suit or self.distance(glimpse.quad) > NUDGED else None
