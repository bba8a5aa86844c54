"""Follows every place of a layout through a stream of scenes."""

from collections.abc import Iterator
from dataclasses import replace
from math import inf

from cardref.calibration.layout import Layout
from cardref.calibration.movement import camera_shift
from cardref.referee.observations import Move, Observation, Survey
from cardref.referee.table import Blank, Place, Role
from cardref.tracking.centre import PLAIN_MATCH, Arrival, CentrePile, Fits
from cardref.tracking.origins import Origin, Origins
from cardref.tracking.pile import Change, Glimpse, Pile
from cardref.vision.sighting import Reading, Scene, Sighting

LOST_FRAMES = 0.45
"""Seconds between two frames in which a card can be played."""
TOUCHED, BARE = 0.06, 0.12
"""The shares of a place that hands, and cards, may cover without its counting."""
FEWEST_IN_SIGHT = 2
"""With fewer piles, the lens may be covered, which must not pass for an empty table."""


class Tracker:
    def __init__(self, layout: Layout, fits: Fits, t: float) -> None:
        self.layout = layout
        self._piles = {place: Pile() for place in layout.spots if place.role is not Role.STOCK}
        self._origins = Origins(self._piles)
        self._centres = {
            place: CentrePile(place, self._origins, fits)
            for place in self._piles
            if place.role is Role.CENTRE
        }
        self._now = self._still_since = self.saw_cards_at = t
        self._interrupted_at = -inf
        self._clear_since: float | None = None

    def update(self, scene: Scene) -> list[Observation]:
        """The moves that can now be told, and then a survey of the table."""
        if scene.t - self._now > LOST_FRAMES:
            self._interrupt(scene.t)
        self._now = scene.t
        observations: list[Observation] = []
        for place, glimpse in self._glimpses(scene).items():
            if change := self._piles[place].see(scene.t, glimpse):
                observations += self._note(place, change)
        waiting = [
            arrival.reading for centre in self._centres.values() for arrival in centre.waiting
        ]
        for centre in self._centres.values():
            observations += centre.moves(scene.t, waiting)
        self._follow_drift()
        return [*observations, self._survey()]

    def _interrupt(self, t: float) -> None:
        self._interrupted_at = self._still_since = t
        self._clear_since = None
        for pile in self._piles.values():
            pile.see(t, None)

    def _glimpses(self, scene: Scene) -> dict[Place, Glimpse | None]:
        sightings = self.layout.on_table(scene.sightings)
        looks = [pile.top for pile in self._piles.values() if pile.top]
        shift = camera_shift(
            ((look.reading, look.quad) for look in looks if look.reading), sightings
        )
        if shift is not None:
            self.layout = replace(self.layout, plane=self.layout.plane.then(shift))
            sightings = self.layout.on_table(scene.sightings)
        vacant = [
            place
            for place, pile in self._piles.items()
            if not pile.top or pile.top.shows is Blank.EMPTY
        ]
        placed = self.layout.assign(sightings, vacant)
        if len(placed) < FEWEST_IN_SIGHT:
            self._interrupted_at = scene.t
            return dict.fromkeys(self._piles)
        self.saw_cards_at = scene.t
        return {place: self._glimpse(scene, place, placed.get(place)) for place in self._piles}

    def _glimpse(self, scene: Scene, place: Place, seen: Sighting | None) -> Glimpse | None:
        quad = seen.quad if seen else self.layout.spots[place]
        in_picture = self.layout.plane.to_picture(quad)
        touched = scene.hands.within(in_picture) > TOUCHED
        if not seen:
            bare = not touched and scene.cards.within(in_picture) < BARE
            return Glimpse(Blank.EMPTY, quad) if bare else None
        touched = touched or seen.under_hand or seen.buried
        return Glimpse(seen.reading or Blank.FACE_DOWN, quad, touched, seen.buried)

    def _note(self, place: Place, change: Change) -> Iterator[Move]:
        first_look = change.hidden_since == -inf
        if place.role is Role.LAYOUT:
            if not first_look:
                yield from self._layout_change(place, change)
        elif change.after.reading and first_look:
            self._centres[place].begin_with(change.after)
        elif change.after.reading:
            interrupted = self._interrupted_at >= change.hidden_since
            unturned = self._origins.unwatched(change.after.first_seen)
            arrival = Arrival(change.after, change.hidden_since, interrupted, unturned)
            self._centres[place].waiting.append(arrival)

    def _layout_change(self, place: Place, change: Change) -> Iterator[Move]:
        before, after = change.before, change.after
        origin = after.reading and self._origins.best_for(
            after.reading, after.first_seen, PLAIN_MATCH
        )
        if origin:
            self._origins.claim(origin)
            if origin.place == place:  # it was pulled back, and covers whatever showed meanwhile
                return
        if before and before.reading:
            self._origins.gone.append(Origin(place, before.reading, change.hidden_since, self._now))
        if after.reading and not self._is_put_back(after.reading):
            yield Move(
                after.first_seen, after.reading.card(), origin.place if origin else None, place
            )

    def _is_put_back(self, reading: Reading) -> bool:
        """Its centre pile tells that move, once it is seen without the card."""
        return any(centre.has_on_top(reading) for centre in self._centres.values())

    def _follow_drift(self) -> None:
        seen = {
            place: pile.top.quad
            for place, pile in self._piles.items()
            if pile.top and pile.in_plain_view
        }
        self.layout = replace(self.layout, spots={**self.layout.spots, **seen})

    def _survey(self) -> Survey:
        piles = self._piles
        self._still_since = max(
            self._still_since, self._interrupted_at, *(pile.moved_at for pile in piles.values())
        )
        hidden = {place for place, pile in piles.items() if not pile.in_plain_view}
        hidden |= {place for place, centre in self._centres.items() if centre.waiting}
        if hidden or any(origin.in_flight(self._now) for origin in self._origins.gone):
            self._clear_since = None
        elif self._clear_since is None:
            self._clear_since = self._now
        looks = {place: pile.top for place, pile in piles.items() if pile.top}
        return Survey(
            {place: look.top for place, look in looks.items()},
            self._still_since,
            hidden=frozenset(hidden),
            doubtful=frozenset(
                place
                for place, look in looks.items()
                if look.reading and not look.reading.beyond_doubt
            ),
            clear_since=self._clear_since,
            missing=self._origins.missing(),
        )
