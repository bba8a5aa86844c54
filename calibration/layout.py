"""The places on a table, and which sighting lies on which."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from math import dist

from cardref.calibration.plane import CARD_MM, Plane
from cardref.referee.table import Place, Role, Seat
from cardref.vision import quads
from cardref.vision.sighting import Sighting
from cardref.vision.types import Quad

REACH_MM = 48
"""How far a pile's top card may lie from where the last one lay."""
NEW_PILE_MM = {Role.CENTRE: (200, 70), Role.LAYOUT: (110, 55)}
"""How far from where it was expected a pile may be started: along the row, and across it."""
SAME_PILE = 0.35
"""Cards that overlap by this share are one pile."""


@dataclass(frozen=True)
class Layout:
    plane: Plane
    seats: tuple[Seat, Seat]
    spots: Mapping[Place, Quad]
    """Where each place's top card lay last, on the table. Rows run along x."""
    fresh_deal: bool = True

    def on_table(self, sightings: list[Sighting]) -> list[Sighting]:
        """The sightings that have a card's size, with their corners in millimetres."""
        flat = [replace(seen, quad=self.plane.to_table(seen.quad)) for seen in sightings]
        return [seen for seen in flat if 0.6 < quads.area(seen.quad) / CARD_MM.prod() < 1.7]

    def assign(self, sightings: list[Sighting], vacant: Collection[Place]) -> dict[Place, Sighting]:
        """The top card of each place that shows one, from sightings that are `on_table`."""
        free = {place: spot.mean(axis=0) for place, spot in self.spots.items()}
        placed, strays = {}, []
        for seen in pile_tops(sightings):
            gaps = {place: dist(seen.centre, at) for place, at in free.items()}
            nearest = min(gaps, key=gaps.__getitem__, default=None)
            if nearest and gaps[nearest] < REACH_MM:
                placed[nearest] = seen
                del free[nearest]
            elif seen.reading and not seen.under_hand and not seen.buried:
                strays.append(seen)
        for seen in strays:
            gaps = {
                place: dist(seen.centre, at)
                for place, at in free.items()
                if place in vacant
                and (abs(seen.centre - at) < NEW_PILE_MM.get(place.role, 0)).all()
            }
            if nearest := min(gaps, key=gaps.__getitem__, default=None):
                placed[nearest] = seen
                del free[nearest]
        return placed


def pile_tops(sightings: list[Sighting]) -> list[Sighting]:
    """The top card of each pile."""
    tops: list[Sighting] = []
    for seen in sorted(sightings, key=lambda seen: (seen.buried, seen.under_card, -seen.score)):
        if all(quads.overlap(seen.quad, top.quad) < SAME_PILE for top in tops):
            tops.append(seen)
    return tops
