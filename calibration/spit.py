"""Finds a game of Spit: two facing rows, with the spit cards anywhere or nowhere."""

import numpy as np

from cardref.calibration.advice import Advice
from cardref.calibration.layout import Layout, pile_tops
from cardref.calibration.plane import CARD_MM, Plane, card_at
from cardref.referee.spit import CENTRES, PILES
from cardref.referee.table import Place, Role, Seat
from cardref.vision import quads
from cardref.vision.sighting import Scene, Sighting
from cardref.vision.types import Floats, Quad

DARK = 0.12
LEAST_THICKNESS = 14
"""Pixels across the thinnest card that can still be read."""
ROW_DEPTH_MM = 62
ROW_GAP_MM = (150, 650)
CENTRE_PITCH_MM = 96
FEWEST_TO_JOIN = 3
"""Piles in each row of a round that has already begun."""


def find_spit(scene: Scene) -> Layout | Advice:
    tops = [top for top in pile_tops(scene.sightings) if not top.under_card]
    lying = [top for top in tops if not top.under_hand]
    if not tops:
        return Advice.TOO_DARK if scene.brightness < DARK else Advice.NO_CARDS
    if min(quads.thickness(top.quad) for top in tops if top.score >= tops[0].score / 2) < LEAST_THICKNESS:
        return Advice.TOO_SMALL
    found: Layout | Advice = Advice.NOT_A_DEAL
    if len(lying) >= 2 * FEWEST_TO_JOIN + len(CENTRES):
        plane = Plane.fit(np.array([top.quad for top in lying]))
        # Cards mostly point at their player, but a row may be dealt askew or sideways.
        for degrees in (0, 8, -8, 16, -16, 90):
            found = _match(plane.turned(np.radians(degrees)), tops)
            if found is not Advice.NOT_A_DEAL:
                return found
    height, width = np.multiply(scene.cards.odds.shape, scene.cards.cell)
    corners = np.concatenate([top.quad for top in tops])
    cut_off = (corners < 0).any() or (corners > (width, height)).any()
    return Advice.CUT_OFF if cut_off else found


def _match(plane: Plane, sightings: list[Sighting]) -> Layout | Advice:
    spots = plane.to_table(np.array([seen.quad for seen in sightings]))
    face_up = np.array([seen.reading is not None for seen in sightings])
    x, y = spots.mean(axis=1).T
    first = _fullest_row(y, face_up)
    second = _fullest_row(y, face_up & (abs(y - y[first].mean()) > ROW_GAP_MM[0])) if first.any() else first
    if min(first.sum(), second.sum()) < 2:
        return Advice.NOT_A_DEAL
    near, far = sorted((first, second), key=lambda row: -y[row].mean())
    middle = np.array([x[near | far].mean(), (y[near].mean() + y[far].mean()) / 2])
    gap = y[near].mean() - y[far].mean()
    centre = face_up & ~near & ~far & (abs(y - middle[1]) < gap / 4) & (abs(x - middle[0]) < 3 * CARD_MM[0])
    rows = [_with_face_down_piles(row, x, abs(y - y[row].mean()) < ROW_DEPTH_MM / 2) for row in (near, far)]
    sizes = [int(row.sum()) for row in rows]
    facing = abs(x[rows[0]].mean() - x[rows[1]].mean()) < 3 * CARD_MM[0] and gap < ROW_GAP_MM[1]
    dealt = sizes == [PILES, PILES] and centre.sum() < len(CENTRES)
    begun = centre.sum() == len(CENTRES) and FEWEST_TO_JOIN <= min(sizes) <= max(sizes) <= PILES
    if not facing or not (dealt or begun) or (face_up & ~near & ~far & ~centre).sum() > 2:
        return Advice.NOT_A_DEAL
    if dealt and not face_up[rows[0] | rows[1]].all():
        return Advice.FACE_DOWN

    seats = _seats(*plane.to_picture(np.array([[middle[0], y[row].mean()] for row in rows])))
    places = dict(zip(CENTRES, _filled_out(spots[centre], middle), strict=True))
    for seat, row, leftwards in zip(seats, rows, (1, -1), strict=True):
        piles = _with_spaces(spots[row], middle[0])[::leftwards]
        places |= {Place(Role.LAYOUT, index, seat): spot for index, spot in enumerate(piles)}
    stocks = spots[~face_up & ~rows[0] & ~rows[1]]
    places |= {Place(Role.STOCK, index): spot for index, spot in enumerate(stocks)}
    return Layout(plane, seats, places, fresh_deal=bool(dealt))


def _fullest_row(y: Floats, among: Floats) -> Floats:
    """The most cards that lie in one band across the table."""
    bands = (y >= y[:, None]) & (y < y[:, None] + ROW_DEPTH_MM) & among
    return np.asarray(bands[bands.sum(axis=1).argmax()])


def _with_face_down_piles(row: Floats, x: Floats, in_line: Floats) -> Floats:
    """Piles whose top is not turned yet belong to the row. Spit cards at its end do not."""
    row = row.copy()
    for candidate in sorted(np.flatnonzero(in_line & ~row), key=lambda n: abs(x[n] - x[row].mean())):
        if row.sum() < PILES and abs(x[row] - x[candidate]).min() < 1.5 * CARD_MM[0]:
            row[candidate] = True
    return row


def _with_spaces(piles: Quad, middle: float) -> list[Quad]:
    """A row in order of x, with a spot for each space: in its gaps first, then at its ends."""
    row = sorted(piles, key=lambda spot: float(spot[:, 0].mean()))
    pitch = np.array([CARD_MM[0] * 1.2, 0])
    while len(row) < PILES:
        centres = np.mean(row, axis=1)
        gaps = np.diff(centres[:, 0])
        widest = int(gaps.argmax())
        if gaps[widest] > 2 * CARD_MM[0]:
            row.insert(widest + 1, card_at(centres[widest] + pitch))
        elif centres[:, 0].mean() > middle:
            row.insert(0, card_at(centres[0] - pitch))
        else:
            row.append(card_at(centres[-1] + pitch))
    return row


def _filled_out(piles: Quad, middle: Floats) -> list[Quad]:
    if len(piles) == len(CENTRES):
        return sorted(piles, key=lambda spot: float(spot[:, 0].mean()))
    return [card_at(middle + np.array([side * CENTRE_PITCH_MM / 2, 0])) for side in (-1, 1)]


def _seats(near: Floats, far: Floats) -> tuple[Seat, Seat]:
    """From the rows' positions in the picture."""
    across, down = near - far
    if abs(across) > abs(down):
        return (Seat.RIGHT, Seat.LEFT) if across > 0 else (Seat.LEFT, Seat.RIGHT)
    return (Seat.BOTTOM, Seat.TOP) if down > 0 else (Seat.TOP, Seat.BOTTOM)
