"""One way to read a table: its game, its seats, and the role of each pile."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from cardref.calibration.plane import Plane
from cardref.referee.rules import GameName
from cardref.referee.table import Place, Seat
from cardref.tracking.track import CardTrack
from cardref.vision.types import Millimetres

BEARINGS = {seat: 45.0 * number for number, seat in enumerate(Seat)}
"""Degrees clockwise from the bottom of the picture."""


class Whereabouts(NamedTuple):
    seat: Seat
    """The player towards whom it lies."""
    depth: float
    """0 in the middle of the table, and 1 in that player's row."""
    aside: float
    """Millimetres along that row, from its middle."""


@dataclass(frozen=True, eq=False)
class Layout:
    game: GameName
    plane: Plane
    middle: Millimetres
    rows: Mapping[Seat, Millimetres]
    """For each seat, in the order of play, the shortest way from the middle to its row of piles."""
    roles: Sequence[Mapping[Place, CardTrack]]
    """The top card of each pile. There are several, where only play can tell which is right."""
    fit: float
    """The log-odds that the cards would lie so in this game, against lying so by chance."""
    prior: float
    """The probability that a table of this game is first seen with these numbers of piles."""
    is_fresh: bool
    """Nothing has been played since the deal."""
    names_the_game: bool = True
    """Another game, or a deal that is half made, seldom looks like it."""

    @property
    def seats(self) -> tuple[Seat, ...]:
        return tuple(self.rows)

    @property
    def score(self) -> float:
        return self.fit + float(np.log(self.prior))

    @property
    def faces(self) -> list[CardTrack]:
        return [track for track in self.roles[0].values() if track.reading]

    def position(self, track: CardTrack) -> Whereabouts:
        offset = complex(*(self.plane.to_table(np.array([track.x, track.y])) - self.middle))
        turned = {seat: offset / complex(*row) for seat, row in self.rows.items()}
        seat = max(turned, key=lambda seat: turned[seat].real)
        row_mm = abs(complex(*self.rows[seat]))
        return Whereabouts(seat, turned[seat].real, turned[seat].imag * row_mm)


def seated(
    plane: Plane, middle: Millimetres, rows: Sequence[Millimetres], *, mirrored: bool = False
) -> dict[Seat, Millimetres]:
    """Names each row by its side of the picture. Corners are used for more than four."""
    pixel = plane.to_picture(middle)
    down = (plane.to_table(pixel + np.array([0, 5])) - middle) @ [1, 1j]
    bearings = np.degrees(np.angle(np.array(rows) @ [1, 1j] / down)) % 360
    order = np.argsort(bearings)
    seats = list(Seat)[:: 2 if len(rows) <= 4 else 1]

    def error(names: Sequence[Seat]) -> float:
        gaps = np.array([BEARINGS[name] for name in names]) - bearings[order]
        return float((((gaps + 180) % 360 - 180) ** 2).sum())

    choices = combinations(seats, len(rows))
    namings = (chosen[turn:] + chosen[:turn] for chosen in choices for turn in range(len(rows)))
    named = dict(zip(min(namings, key=error), order, strict=True))
    first, *others = (seat for seat in Seat if seat in named)
    return {seat: rows[named[seat]] for seat in (first, *others[:: -1 if mirrored else 1])}
