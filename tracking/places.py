"""Which sighting lies on which place, as piles drift, slide and are begun."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from math import dist, inf

import numpy as np

from cardref.calibration.layout import Layout, pile_tops
from cardref.calibration.movement import camera_shift
from cardref.calibration.stock import STOCK, could_be_stock
from cardref.referee.cards import Rank
from cardref.referee.table import Place, Role, Seat
from cardref.tracking.arms import TOUCHED, is_bare
from cardref.tracking.arrivals import PLAIN_MATCH
from cardref.tracking.look import AT_REST
from cardref.tracking.pile import Pile
from cardref.vision import quads
from cardref.vision.sighting import Reading, Scene, Sighting
from cardref.vision.types import Quad

REACH_MM = 48
"""How far a pile's top card may lie from where the last one lay."""
VACANT_PENALTY_MM = 15
EXPECTED_MM = {Role.CENTRE: 200, Role.ROW: 110}
"""How far from where it was expected a pile may be begun, and be taken at once."""
REST_SECONDS, STOCK_SECONDS = 0.12, 1.0
TOUCHING = 0.12
"""Cards that overlap by this share may be meant as one pile."""
BEHIND_ROW_MM, WIDEST_MM = 150, 420
MOST_PLACES = 9
Zone = tuple[Role, Seat | None] | None
"""The kind of pile that would be begun at a point, and whose; None away from the game."""


class Places:
    def __init__(self, layout: Layout, *, has_hands: bool) -> None:
        self.layout = layout
        self.spots = dict(layout.spots)
        self.strays = 0
        """The face-up piles in the last frame that lay on no place."""
        self.untidy: set[Seat] = set()
        """The players before whom such a pile lay."""
        self._has_hands = has_hands
        self._flat: dict[Sighting, Sighting | None] = {}
        self._resting: list[tuple[Quad, float]] = []
        self._stock_since = inf

    def in_picture(self, quad: Quad) -> Quad:
        return self.layout.plane.to_picture(quad)

    def assign(self, scene: Scene, piles: Mapping[Place, Pile]) -> dict[Place, Sighting]:
        """The top card of each place that shows one, with its corners in millimetres.

        A place that is not in `piles` is a new one.
        """
        tops = pile_tops(self._follow_camera(scene, piles))
        placed = self._on_known_spots(tops, piles)
        unplaced = [top for top in tops if top not in placed.values()]
        if self._has_hands and STOCK not in self.spots:
            placed |= self._late_stock(scene.t, [top for top in unplaced if not top.reading])
        strays = [top for top in unplaced if top.reading]
        resting, self._resting = self._resting, []
        self.strays, self.untidy = 0, set()
        for seen in (stray for stray in strays if not stray.buried):
            times = (t for quad, t in resting if quads.distance(quad, seen.quad) < AT_REST / 2)
            since = next(times, scene.t)
            is_held = seen.under_hand or scene.hands.within(self.in_picture(seen.quad)) > TOUCHED
            if not is_held:
                self._resting.append((seen.quad, since))
            free = {place: pile for place, pile in piles.items() if place not in placed}
            zone = self._zone(seen)
            if slid := self._slid_from(seen, zone, free):
                bare = is_bare(scene, self.in_picture(self.spots[slid]))
                place = slid if bare or free[slid].vacant or self._touches(seen, slid) else None
            else:
                place = self._home_for(seen, zone, free, at_rest=scene.t - since >= REST_SECONDS)
                if place in free and is_held and _shows(seen, free[place].last_face):
                    place = None  # it was lifted from there, and is still in the air
            if place:
                placed[place] = seen
                self.spots.setdefault(place, seen.quad)
            else:
                self.strays += 1
                if zone and zone[1] and not seen.under_hand:
                    self.untidy.add(zone[1])
        return placed

    def is_crowded(self, place: Place, quad: Quad, piles: Mapping[Place, Pile]) -> bool:
        others = (pile.top for other, pile in piles.items() if other != place and not pile.vacant)
        return any(top and quads.overlap(quad, top.quad) > TOUCHING for top in others)

    def _late_stock(self, t: float, backs: list[Sighting]) -> dict[Place, Sighting]:
        """A stock that was overlooked at the deal, once it has lain in plain view for a while."""
        stocks = [back for back in backs if could_be_stock(self.layout, back)]
        in_view = len(stocks) == 1 and not stocks[0].under_hand
        self._stock_since = min(self._stock_since, t) if in_view else inf
        if t - self._stock_since < STOCK_SECONDS:
            return {}
        self.spots[STOCK] = stocks[0].quad
        return {STOCK: stocks[0]}

    def _follow_camera(self, scene: Scene, piles: Mapping[Place, Pile]) -> list[Sighting]:
        sightings = self._on_table(scene)
        looks = (pile.top for pile in piles.values() if pile.top)
        known = ((look.reading, look.quad) for look in looks if look.reading)
        if (shift := camera_shift(known, sightings)) is None:
            return sightings
        self.layout, self._flat = replace(self.layout, plane=self.layout.plane.then(shift)), {}
        return self._on_table(scene)

    def _on_table(self, scene: Scene) -> list[Sighting]:
        """Those that have a card's size. A card that lies still keeps its sighting."""
        self._flat = {
            seen: self._flat[seen] if seen in self._flat else self._flattened(seen)
            for seen in scene.sightings
        }
        return [flat for flat in self._flat.values() if flat]

    def _flattened(self, seen: Sighting) -> Sighting | None:
        quad = self.layout.plane.to_table(seen.quad)
        size = quads.area(quad) / quads.CARD_MM.prod()
        return replace(seen, quad=quad) if 0.55 < size < 1.8 else None

    def _on_known_spots(
        self, tops: list[Sighting], piles: Mapping[Place, Pile]
    ) -> dict[Place, Sighting]:
        places = list(piles)
        spots = np.array([self.spots[place] for place in places]).mean(axis=1)
        gaps = np.linalg.norm(
            np.array([top.centre for top in tops]).reshape(-1, 1, 2) - spots, axis=2
        )
        pairs = sorted(
            (tops[n].buried, gaps[n, m] + VACANT_PENALTY_MM * piles[places[m]].vacant, n, m)
            for n, m in np.argwhere(gaps < REACH_MM).tolist()
        )
        placed: dict[Place, Sighting] = {}
        for *_, n, m in pairs:
            if places[m] not in placed and tops[n] not in placed.values():
                placed[places[m]] = tops[n]
        return placed

    def _slid_from(self, seen: Sighting, zone: Zone, free: Mapping[Place, Pile]) -> Place | None:
        """The place of a pile that was moved whole, or whose new card landed crooked."""
        if seen.under_hand:
            return None
        for place, pile in free.items():
            if not pile.vacant and self._touches(seen, place):
                return place
        for place, pile in free.items():
            face = pile.top.reading if pile.top and not pile.vacant else pile.last_face
            at_home = zone and zone[1] is place.seat and (self._has_hands or not place.seat)
            if at_home and _shows(seen, face):
                return place
        return None

    def _touches(self, seen: Sighting, place: Place) -> bool:
        return quads.overlap(seen.quad, self.spots[place]) > TOUCHING

    def _home_for(
        self, seen: Sighting, zone: Zone, free: Mapping[Place, Pile], *, at_rest: bool
    ) -> Place | None:
        if not zone or seen.under_hand:
            return None
        role, seat = zone

        def gap(place: Place) -> float:
            return dist(seen.centre, self.spots[place].mean(axis=0))

        vacant = (p for p, pile in free.items() if pile.vacant and (p.role, p.seat) == zone)
        nearest = min(vacant, key=gap, default=None)
        if nearest and not self._has_hands and gap(nearest) < EXPECTED_MM[role]:
            return nearest
        if not at_rest or not _lies_flat(seen.quad):
            return None
        if nearest or not (seat or self._has_hands):
            return nearest
        if not seat and not (seen.reading and seen.reading.named.rank):
            return None  # the side of a thick stock can pass for a card that is hard to read
        new = next(p for n in count(1) if (p := Place(role, n, seat)) not in self.spots)
        return new if new.number <= MOST_PLACES else None

    def _zone(self, seen: Sighting) -> Zone:
        seat, depth = self.layout.nearest_row(seen.centre)
        row_mm = float(np.linalg.norm(self.layout.rows[seat]))
        too_wide = dist(seen.centre, self.layout.middle) > np.hypot(row_mm, WIDEST_MM)
        if too_wide or (depth - 1) * row_mm > BEHIND_ROW_MM:
            return None
        if not self._has_hands:
            return (Role.ROW, seat) if depth > 0.55 else (Role.CENTRE, None)
        # Between the middle and a row, the card itself tells which was meant.
        rank = seen.reading.likeliest().rank if seen.reading else None
        border = 0.7 if rank is Rank.ACE else 0.4
        return (Role.SIDE, seat) if depth > border else (Role.CENTRE, None)


def _shows(seen: Sighting, face: Reading | None) -> bool:
    return bool(face and seen.reading and face.same_card(seen.reading) > PLAIN_MATCH)


def _lies_flat(quad: Quad) -> bool:
    """Cards that are held up are foreshortened otherwise than the table is."""
    across, along = np.linalg.norm(quads.sides(quad), axis=1)
    is_square = quads.area(quad) > 0.96 * across * along
    return bool(is_square and 0.55 < across / along < 0.88)
