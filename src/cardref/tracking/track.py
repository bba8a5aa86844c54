"""A track: one unbroken view of something that stays where it is."""

from collections import deque
from enum import Enum, auto
from math import hypot, inf

import numpy as np

from cardref.vision import quads
from cardref.vision.quads import CARD_MM
from cardref.vision.sighting import NAMED_RANK, Reading, Sighting
from cardref.vision.types import Floats, Quad

ON_TOP = 0.5
OBSTRUCTED = 0.05
"""The weight of a reading that agrees with a plain one but is vaguer, as if through a blur."""
SLANT = 1.5
"""The most by which a slanting view is taken to shorten the way from a card to a hand."""
AIMING_FRAMES, LONGEST_FEINT = 10, 16
"""For which a card is often held over a pile, and the most."""
GRIPPING_MM, CLEAR_MM = 80, 140
"""From a card to a grip that may well be holding it, and to one that cannot be."""
KEPT_READINGS = 8
TOUCHING_MM = 45
"""A card whose middle is nearer than this to another's lies on it."""
LAPPING_MM = 70
"""And one that is nearer than this may lie partly under it."""


class Shows(Enum):
    BARE = auto()
    """The table, where a card was."""
    BACK = auto()
    FACE = auto()


class CardTrack:
    """Its corners are in the steady picture. It gathers evidence for as long as it lasts."""

    def __init__(
        self, t: float, quad: Quad, shows: Shows, previous: "CardTrack | None" = None
    ) -> None:
        """`previous` is the last track at what seems the same thing in the same spot."""
        self.shows = shows
        self.first_seen = self.last_seen = self.last_on_top = t
        self.lain_since: float = previous.lain_since if previous else t
        self.last_plain: float = previous.last_plain if previous else -inf
        """When it last showed on top, and was read beyond doubt."""
        self.previous = previous
        self.first: CardTrack = previous.first if previous else self
        """The earliest track at it there."""
        if previous:
            previous.previous = None  # or a card that lies all evening would keep every track
        self.frames = 0
        self.on_top = 0.0
        """Frames in which no card lay on it. A doubtful frame counts for a fraction."""
        self._untouched = self._free = 0.0
        self.held_at = -inf
        """When a hand was last on it, after it had been let go."""
        self.hands_near: deque[float] = deque(maxlen=300)
        """When a hand may have had its fingers on it. Only backs are so watched."""
        self.reading: Reading | None = None
        self.readings: deque[Reading] = deque(maxlen=KEPT_READINGS)
        """The last few, each from a frame of its own."""
        self.has_dimmed = False
        """It was once plain and is now hard to name, so another card may lie exactly on it."""
        self.hidden_since: float = previous.last_seen if previous else -inf
        """When its spot was last seen as it was before."""
        self.came_by_hand = False
        """A hand was seen near it as it came."""
        self.is_sudden = False
        """Its spot was in view and otherwise a frame before, and no hand has been on it since."""
        self.is_crowded = False
        """Other cards overlapped it when it was first seen."""
        self.is_left: bool = previous is not None and previous.is_left
        """It has stayed put while something moved beside it, or for longer than any feint."""
        self.is_released = False
        """The hand that was at it has drawn back, and it has stayed."""
        self.clearance_mm: float = previous.clearance_mm if previous else 0
        """The farthest that all grips have kept from it at once, for a few frames together."""
        self._weight = 0.0
        self._log_ranks: Floats = np.zeros(1)
        self._log_suits: Floats = np.zeros(1)
        self._place_at(quad)

    def __repr__(self) -> str:
        what = self.reading.likeliest() if self.reading else self.shows.name.lower()
        return f"{what} at {self.x:.0f},{self.y:.0f}"

    @property
    def at(self) -> complex:
        return complex(self.x, self.y)

    @property
    def is_repeat(self) -> bool:
        return self.lain_since < self.first_seen

    @property
    def is_plain(self) -> bool:
        """Whether it shows a face that is read beyond doubt."""
        return self.reading is not None and self.reading.beyond_doubt

    @property
    def may_be_gripped(self) -> float:
        """From 1 to 0, as every grip gets well clear of it, or as it outlasts any feint.

        Unlike `let_go`, a grip's errors seldom fool it.
        """
        is_near = _fading(self.clearance_mm, GRIPPING_MM, CLEAR_MM)
        return is_near * _fading(self.frames, AIMING_FRAMES, LONGEST_FEINT)

    @property
    def seems_gripped(self) -> bool:
        return self.may_be_gripped > 0.5

    @property
    def let_go(self) -> float:
        """The frames in which it lay on top, and no hand held it."""
        if self.is_released:
            return self.on_top
        return self._untouched if self.is_left else self._free

    def see(self, t: float, on_top: float, free: float = 1) -> None:
        """`free` is how far the frame says that no hand holds it."""
        self.last_seen = t
        self.frames += 1
        self.on_top += on_top
        self._untouched += on_top * bool(free)
        self._free += on_top * free
        self.is_left |= self.frames > LONGEST_FEINT
        if not free and self._untouched:
            self.held_at = t
        if on_top >= ON_TOP:
            self.last_on_top = t

    def read(self, quad: Quad, reading: Reading | None, weight: float) -> None:
        """Averages in a fresh reading, since frames of one view are not independent."""
        if reading and reading not in self.readings:
            self.readings.append(reading)
        if reading and self.reading:
            if weight >= ON_TOP:
                was_named = self.reading.rank_probability > NAMED_RANK
                self.has_dimmed = was_named and reading.rank_probability < NAMED_RANK
            agrees = reading.ranks.argmax() == self.reading.ranks.argmax()
            if agrees and self.is_plain and not reading.beyond_doubt:
                weight *= OBSTRUCTED
        self._weight += weight
        share = weight / self._weight
        if share > 0.3:
            self._place_at(quad)
        if reading and share > 0.05:
            self._log_ranks = self._log_ranks + share * (_log(reading.ranks) - self._log_ranks)
            self._log_suits = self._log_suits + share * (_log(reading.suits) - self._log_suits)
            ranks, suits = np.exp(self._log_ranks), np.exp(self._log_suits)
            self.reading = Reading(ranks / ranks.sum(), suits / suits.sum())

    def is_same_card(self, other: "CardTrack") -> bool:
        """Whether both show a face, and more likely than not the same one."""
        return bool(self.reading and other.reading and self.reading.same_card(other.reading) > 0.5)

    def millimetres_to(self, x: float, y: float) -> float:
        """From its middle to a point of the picture, by the card's own size and slant."""
        (a, b), (c, d) = self._to_millimetres
        x, y = x - self.x, y - self.y
        return hypot(a * x + b * y, c * x + d * y)

    def reach_to(self, point: complex) -> float:
        """Millimetres to a point that may be above the table, where the card's slant misleads."""
        upright = abs(point - self.at) * self._least_millimetres
        return min(self.millimetres_to(point.real, point.imag), SLANT * upright)

    def distance(self, other: "CardTrack") -> float:
        """In millimetres."""
        return self.millimetres_to(other.x, other.y)

    def _place_at(self, quad: Quad) -> None:
        self.quad = quad
        self.x, self.y = (quad.sum(axis=0) / 4).tolist()
        (a, c), (b, d) = (quads.sides(quad) / CARD_MM[:, None]).tolist()
        area = a * d - b * c
        self._to_millimetres = (d / area, -b / area), (-c / area, a / area)
        # The smaller singular value of that matrix.
        self._least_millimetres = abs((hypot(a + d, b - c) - hypot(a - d, b + c)) / (2 * area))


def topness(seen: Sighting) -> float:
    """How far one frame says that no card lies on this one. The picture is a weak witness."""
    if seen.buried:
        return 0.1
    if seen.visible < 0.5 and not seen.is_plain:  # most such outlines are of no card
        return 0.1
    return min(seen.score / 0.3, 1) * (0.6 if seen.under_card else 1)


def _fading(value: float, start: float, end: float) -> float:
    return min(max((end - value) / (end - start), 0), 1)


def _log(probabilities: Floats) -> Floats:
    return np.asarray(np.log(probabilities + 1e-7))
