"""Finds a game of Spit: two facing rows, with the spit cards anywhere or nowhere."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import fmean

import numpy as np

from cardref.calibration.advice import Advice
from cardref.calibration.layout import Layout, seated
from cardref.calibration.plane import Plane, card_at
from cardref.referee.spit_cards import CENTRES
from cardref.referee.table import Place, Role, Seat
from cardref.vision.quads import CARD_MM
from cardref.vision.sighting import Sighting
from cardref.vision.types import Quad

WIDTH_MM = CARD_MM[0]
ROW_DEPTH_MM = 62
LEAST_GAP_MM, MOST_GAP_MM = 150, 650
CENTRE_PITCH_MM = 96
FEWEST_TO_JOIN = 3
"""Piles in each row of a round that has already begun."""
MOST_STRAYS = 2
ROW_ANGLES = (0, 8, -8, 16, -16, 90)
"""Cards mostly point at their player, but a row may be dealt askew or sideways."""


@dataclass(frozen=True, eq=False)
class _Pile:
    spot: Quad
    face_up: bool = False

    @cached_property
    def x(self) -> float:
        return float(self.spot[:, 0].sum() / 4)

    @cached_property
    def y(self) -> float:
        return float(self.spot[:, 1].sum() / 4)


def find_spit(tops: list[Sighting], full_row: int, *, mirrored: bool) -> Layout | Advice | None:
    lying = [top.quad for top in tops if not top.under_hand]
    if len(lying) <= full_row:
        return None
    plane = Plane.fit(np.array(lying))
    tops, partial = [top for top in tops if top.under_hand or plane.holds(top.quad)], None
    for degrees in ROW_ANGLES:
        found = _match(plane.turned(np.radians(degrees)), tops, full_row, mirrored=mirrored)
        if isinstance(found, Layout) and (found.full_deal or not found.fresh_deal):
            return found
        partial = partial or found
    return partial


def _match(
    plane: Plane, tops: list[Sighting], full_row: int, *, mirrored: bool
) -> Layout | Advice | None:
    """The game whose rows run along the plane's x axis, if there is one."""
    piles = [_Pile(plane.to_table(top.quad), top.reading is not None) for top in tops]
    if not (rows := _facing_rows(piles, full_row)):
        return None
    near, far = rows
    x, y = _x(near + far), (_y(near) + _y(far)) / 2
    others = [pile for pile in piles if pile not in near + far]
    faces = [pile for pile in others if pile.face_up]
    centre = [p for p in faces if abs(p.x - x) < 3 * WIDTH_MM and abs(p.y - y) < (_y(near) - y) / 2]
    shorter, longer = sorted(map(len, rows))
    full = shorter == longer == full_row
    # One player has half the deck or more, and so a full row.
    dealt = not centre and full_row in {shorter, longer} and longer <= full_row + 1
    begun = 0 < len(centre) <= len(CENTRES) and FEWEST_TO_JOIN <= shorter <= longer <= full_row
    if not (dealt or begun) or len(faces) - len(centre) > MOST_STRAYS * (full or begun):
        return None
    if not all(pile.face_up for pile in near + far):
        return Advice.FACE_DOWN  # until it is turned, a pile could be the spit cards

    middle, outward = np.array([x, y]), np.array([0, _y(near) - y])
    seats = seated(plane, middle, [outward, -outward])
    backs = [pile for pile in others if not pile.face_up]
    centres = _both_centres(centre, x, y)
    left_to_right = {seat: 1 if (way[1] > 0) != mirrored else -1 for seat, way in seats.items()}
    groups: list[tuple[Role, Seat | None, list[_Pile]]] = [
        (Role.CENTRE, None, centres[:: next(iter(left_to_right.values()))]),
        (Role.STOCK, None, backs),
    ]
    for seat, way in seats.items():
        row = _with_spaces(near if way[1] > 0 else far, x, full_row)
        groups.append((Role.ROW, seat, row[:: left_to_right[seat]]))
    spots = {
        Place(role, number, seat): pile.spot
        for role, seat, group in groups
        for number, pile in enumerate(group, 1)
    }
    return Layout("spit", plane, middle, seats, spots, len(near + far + backs), dealt, full)


def _both_centres(seen: list[_Pile], x: float, y: float) -> list[_Pile]:
    """The centre piles in order of x, with a spot for each that is yet to come."""
    first = seen or [_Pile(card_at(x - CENTRE_PITCH_MM / 2, y))]
    beside = first[0].x + (CENTRE_PITCH_MM if first[0].x < x else -CENTRE_PITCH_MM)
    return sorted([*first, _Pile(card_at(beside, y))][: len(CENTRES)], key=lambda pile: pile.x)


def _facing_rows(piles: list[_Pile], full_row: int) -> tuple[list[_Pile], list[_Pile]] | None:
    """The row at +y, then the row opposite."""
    faces = [pile for pile in piles if pile.face_up]
    first = _fullest_row(faces)
    second = _fullest_row([pile for pile in faces if abs(pile.y - _y(first)) > LEAST_GAP_MM])
    if not second:
        return None
    far, near = (_with_unturned(row, piles, full_row) for row in sorted((first, second), key=_y))
    facing = abs(_x(near) - _x(far)) < 3 * WIDTH_MM and _y(near) - _y(far) < MOST_GAP_MM
    return (near, far) if facing else None


def _fullest_row(piles: list[_Pile]) -> list[_Pile]:
    """The most piles that lie in one band across the table; of equal bands, the outermost."""
    bands = ([pile for pile in piles if 0 <= pile.y - edge.y < ROW_DEPTH_MM] for edge in piles)
    return max(bands, key=lambda band: (len(band), abs(_y(band) - _y(piles))), default=[])


def _with_unturned(row: list[_Pile], piles: list[_Pile], full_row: int) -> list[_Pile]:
    """A pile whose top is not turned yet belongs to the row. Spit cards at its end do not."""
    in_line = [p for p in piles if not p.face_up and abs(p.y - _y(row)) < ROW_DEPTH_MM / 2]
    row = list(row)
    for pile in sorted(in_line, key=lambda pile: abs(pile.x - _x(row))):
        if len(row) < full_row and min(abs(pile.x - other.x) for other in row) < 1.5 * WIDTH_MM:
            row.append(pile)
    return row


def _with_spaces(row: list[_Pile], middle: float, full_row: int) -> list[_Pile]:
    """The row in order of x, with a spot for each space: in its gaps first, then at its ends."""
    row = sorted(row, key=lambda pile: pile.x)
    if len(row) >= full_row:
        return row
    pitch = 1.2 * WIDTH_MM
    gaps = [left.x + pitch for left, right in pairwise(row) if right.x - left.x > 2 * WIDTH_MM]
    end = row[0].x - pitch if _x(row) > middle else row[-1].x + pitch
    return _with_spaces([*row, _Pile(card_at(gaps[0] if gaps else end, _y(row)))], middle, full_row)


def _x(piles: list[_Pile]) -> float:
    return fmean(pile.x for pile in piles)


def _y(piles: list[_Pile]) -> float:
    return fmean(pile.y for pile in piles)
