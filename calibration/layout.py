"""A table as it was found: its plane, its seats and its piles."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from cardref.calibration.plane import Plane
from cardref.referee.rules import GameName
from cardref.referee.table import Place, Role, Seat
from cardref.vision import quads
from cardref.vision.sighting import Sighting
from cardref.vision.types import Floats, Quad

SAME_PILE = 0.35
"""Cards that overlap by this share are one pile."""
BEARINGS = {seat: 45.0 * number for number, seat in enumerate(Seat)}
"""Degrees clockwise from the bottom of the picture."""


@dataclass(frozen=True, eq=False)
class Layout:
    game: GameName
    plane: Plane
    middle: Floats
    rows: Mapping[Seat, Floats]
    """For each seat, in the order of play, the shortest way from the middle to its row of piles."""
    spots: Mapping[Place, Quad]
    """Where each place is, or is expected, on the table."""
    piles: int
    """How many piles lay there."""
    fresh_deal: bool = True
    full_deal: bool = True
    """False where a row is short or long, as it also is while it is being dealt; or where no stock
    shows, as when its backs are the colour of the table."""

    @property
    def seats(self) -> tuple[Seat, ...]:
        return tuple(self.rows)

    def is_further_dealt_than(self, earlier: "Layout") -> bool:
        """A row's piles that were not turned yet may have been taken for spit cards."""
        return self.piles > earlier.piles or self._piles_in_rows > earlier._piles_in_rows

    @property
    def _piles_in_rows(self) -> int:
        stocks = sum(place.role is Role.STOCK for place in self.spots)
        return self.piles - stocks if self.game == "spit" else self.piles

    def nearest_row(self, point: Floats) -> tuple[Seat, float]:
        """The seat towards which a point lies, and how far: 0 in the middle and 1 in its row."""
        depths = {
            seat: (point - self.middle) @ row / (row @ row) for seat, row in self.rows.items()
        }
        seat = max(depths, key=depths.__getitem__)
        return seat, float(depths[seat])


def seated(
    plane: Plane, middle: Floats, rows: Sequence[Floats], *, mirrored: bool = False
) -> dict[Seat, Floats]:
    """Names each row by its side of the picture. Corners are used for more than four."""
    pixel = plane.to_picture(middle)
    down = (plane.to_table(pixel + np.array([0, 5])) - middle) @ [1, 1j]
    bearings = np.degrees(np.angle(np.array(rows) @ [1, 1j] / down)) % 360
    order = np.argsort(bearings)
    seats = list(Seat)[:: 2 if len(rows) <= 4 else 1]

    def error(names: Sequence[Seat]) -> float:
        gaps = np.array([BEARINGS[name] for name in names]) - bearings[order]
        return float((((gaps + 180) % 360 - 180) ** 2).sum())

    namings = (
        chosen[turn:] + chosen[:turn]
        for chosen in combinations(seats, len(rows))
        for turn in range(len(rows))
    )
    named = dict(zip(min(namings, key=error), order, strict=True))
    first, *others = (seat for seat in Seat if seat in named)
    return {seat: rows[named[seat]] for seat in (first, *others[:: -1 if mirrored else 1])}


def pile_tops(sightings: Sequence[Sighting]) -> list[Sighting]:
    """The top card of each pile."""
    tops: list[Sighting] = []
    for seen in sorted(sightings, key=lambda seen: (seen.buried, seen.under_card, -seen.score)):
        if all(quads.overlap(seen.quad, top.quad) < SAME_PILE for top in tops if seen.near(top)):
            tops.append(seen)
    return tops
