"""Finds a game of Spit: two facing rows, with the spit cards anywhere or nowhere."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import fmean

import numpy as np

from cardref.calibration.advice import Advice, why_unreadable
from cardref.calibration.layout import Layout, pile_tops
from cardref.calibration.plane import CARD_MM, Plane, card_at
from cardref.referee.spit import CENTRES, PILES
from cardref.referee.table import Place, Role, Seat
from cardref.vision.sighting import Scene, Sighting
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


def find_spit(scene: Scene) -> Layout | Advice:
    tops = [top for top in pile_tops(scene.sightings) if not top.buried]
    lying = [top.quad for top in tops if not top.under_hand]
    problem = why_unreadable(scene, tops)
    if problem is not Advice.TOO_SMALL and len(lying) >= 2 * FEWEST_TO_JOIN + len(CENTRES):
        plane = Plane.fit(np.array(lying))
        for degrees in ROW_ANGLES:
            if found := _match(plane.turned(np.radians(degrees)), tops):
                return found
    return problem or Advice.NOT_A_DEAL


def _match(plane: Plane, tops: list[Sighting]) -> Layout | Advice | None:
    """The game whose rows run along the plane's x axis, if there is one."""
    piles = [_Pile(plane.to_table(top.quad), top.reading is not None) for top in tops]
    if not (rows := _facing_rows(piles)):
        return None
    near, far = rows
    x, y = _x(near + far), (_y(near) + _y(far)) / 2
    others = [pile for pile in piles if pile not in near + far]
    faces = [pile for pile in others if pile.face_up]
    centre = [p for p in faces if abs(p.x - x) < 3 * WIDTH_MM and abs(p.y - y) < (_y(near) - y) / 2]
    dealt = len(near) == len(far) == PILES and len(centre) < len(CENTRES)
    begun = len(centre) == len(CENTRES) and all(FEWEST_TO_JOIN <= len(r) <= PILES for r in rows)
    if not (dealt or begun) or len(faces) - len(centre) > MOST_STRAYS:
        return None
    if not all(pile.face_up for pile in near + far):
        return Advice.FACE_DOWN  # until it is turned, a pile could be the spit cards

    if dealt:
        centre = [_Pile(card_at(x + side * CENTRE_PITCH_MM / 2, y)) for side in (-1, 1)]
    near_row, middle = plane.to_picture(np.array([[x, _y(near)], [x, y]]))
    seats = _seats(*(near_row - middle))
    groups: list[tuple[Role, Seat | None, list[_Pile]]] = [
        (Role.CENTRE, None, sorted(centre, key=lambda pile: pile.x)),
        (Role.LAYOUT, seats[0], _with_spaces(near, x)),
        (Role.LAYOUT, seats[1], _with_spaces(far, x)[::-1]),
        (Role.STOCK, None, [pile for pile in others if not pile.face_up]),
    ]
    spots = {
        Place(role, index, seat): pile.spot
        for role, seat, group in groups
        for index, pile in enumerate(group)
    }
    return Layout(plane, seats, spots, fresh_deal=dealt)


def _facing_rows(piles: list[_Pile]) -> tuple[list[_Pile], list[_Pile]] | None:
    """The row at +y, then the row opposite."""
    faces = [pile for pile in piles if pile.face_up]
    first = _fullest_row(faces)
    second = _fullest_row([pile for pile in faces if abs(pile.y - _y(first)) > LEAST_GAP_MM])
    if len(second) < 2:
        return None
    far, near = (_with_unturned(row, piles) for row in sorted((first, second), key=_y))
    facing = abs(_x(near) - _x(far)) < 3 * WIDTH_MM and _y(near) - _y(far) < MOST_GAP_MM
    return (near, far) if facing else None


def _fullest_row(piles: list[_Pile]) -> list[_Pile]:
    """The most piles that lie in one band across the table; of equal bands, the outermost."""
    bands = ([pile for pile in piles if 0 <= pile.y - edge.y < ROW_DEPTH_MM] for edge in piles)
    return max(bands, key=lambda band: (len(band), abs(_y(band) - _y(piles))), default=[])


def _with_unturned(row: list[_Pile], piles: list[_Pile]) -> list[_Pile]:
    """A pile whose top is not turned yet belongs to the row. Spit cards at its end do not."""
    in_line = [p for p in piles if not p.face_up and abs(p.y - _y(row)) < ROW_DEPTH_MM / 2]
    row = list(row)
    for pile in sorted(in_line, key=lambda pile: abs(pile.x - _x(row))):
        if len(row) < PILES and min(abs(pile.x - other.x) for other in row) < 1.5 * WIDTH_MM:
            row.append(pile)
    return row


def _with_spaces(row: list[_Pile], middle: float) -> list[_Pile]:
    """The row in order of x, with a spot for each space: in its gaps first, then at its ends."""
    row = sorted(row, key=lambda pile: pile.x)
    if len(row) >= PILES:
        return row
    pitch = 1.2 * WIDTH_MM
    gaps = [left.x + pitch for left, right in pairwise(row) if right.x - left.x > 2 * WIDTH_MM]
    end = row[0].x - pitch if _x(row) > middle else row[-1].x + pitch
    return _with_spaces([*row, _Pile(card_at(gaps[0] if gaps else end, _y(row)))], middle)


def _seats(across: float, down: float) -> tuple[Seat, Seat]:
    """The first row's seat and the other's, from the way to that row in the picture."""
    if abs(across) > abs(down):
        return (Seat.RIGHT, Seat.LEFT) if across > 0 else (Seat.LEFT, Seat.RIGHT)
    return (Seat.BOTTOM, Seat.TOP) if down > 0 else (Seat.TOP, Seat.BOTTOM)


def _x(piles: list[_Pile]) -> float:
    return fmean(pile.x for pile in piles)


def _y(piles: list[_Pile]) -> float:
    return fmean(pile.y for pile in piles)
