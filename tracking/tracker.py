"""Follows every place of a layout through a stream of scenes."""

from collections.abc import Iterator
from dataclasses import replace
from math import inf

from cardref.calibration.layout import Layout
from cardref.referee.cards import JOKER, Card
from cardref.referee.table import Place, Role
from cardref.tracking.arms import AROUND, FEWEST_FRAMES, TOUCHED, Arms, is_all_card, is_bare
from cardref.tracking.arrivals import WITHDRAWAL, Arrival, Habits
from cardref.tracking.centre import CentrePile
from cardref.tracking.look import Glimpse, Look
from cardref.tracking.observations import Blank, Happening, Landing, Nudge, Survey
from cardref.tracking.origins import Origin, Origins
from cardref.tracking.own import OwnPile
from cardref.tracking.pile import Change, Pile
from cardref.tracking.places import Places
from cardref.tracking.stock import StockWatch
from cardref.vision import quads
from cardref.vision.sighting import Reading, Scene, Sighting

LOST_FRAMES = 0.45
"""Seconds between two frames in which a card can be played."""
MANY_PILES = 6
"""If one of so many is all that shows, the lens is covered, and the table is not empty."""
PLAIN_BACK = 0.25
"""The squares of a tablecloth score less than this, as the backs of cards."""
HIDING_GLARE = 0.6
"""The share of a place that glare must cover to hide its card."""
PARKED_SECONDS = 3.0
"""After which something on an empty place, such as a mug, no longer holds up the game."""


class Tracker:
    def __init__(self, layout: Layout, habits: Habits, t: float) -> None:
        self.places = Places(layout, has_hands=habits.has_hands)
        self._habits = habits
        self._piles: dict[Place, Pile] = {}
        self._origins = Origins(self._piles, one_deck=not habits.has_hands)
        self._centres: dict[Place, CentrePile] = {}
        self._own: dict[Place, OwnPile] = {}
        self._stocks: dict[Place, StockWatch] = {}
        self._arms = Arms()
        self._now = self._still_since = self.saw_table_at = t
        self._interrupted_at = -inf
        self._clear_since: float | None = None
        for place, spot in layout.spots.items():
            pile = self._add(place)
            if place.role is Role.CENTRE and layout.fresh_deal:  # even if it never looks bare
                pile.begin_empty(t - PARKED_SECONDS, spot)

    def update(self, scene: Scene) -> tuple[list[Happening], Survey]:
        """What can now be told, and a survey of the table."""
        if scene.t - self._now > LOST_FRAMES:
            self._interrupt(scene.t)
        self._now = now = scene.t
        self._arms.note(scene)
        told: list[Happening] = []
        for place, glimpse in self._glimpses(scene).items():
            pile = self._piles[place]
            if change := pile.see(now, glimpse):
                told += self._note(scene, place, change)
            is_let_go = pile.in_plain_view or (change and change.after.plain_frames)
            if pile.top and is_let_go and pile.moved_at < now and not pile.vacant:
                self.places.spots[place] = pile.top.quad
            if place.role is Role.SIDE and pile.nudged:
                told.append(Nudge(now - WITHDRAWAL, place, pile.nudged.named))
                self._origins.nudged.append(Origin(place, pile.nudged, now, now, lay_there=True))
            if stock := self._stocks.get(place):
                quad = self.places.in_picture(self.places.spots[place])
                told += stock.see(scene, self.places.layout, quad, is_plain=pile.in_plain_view)
        looks = (arrival.look for centre in self._centres.values() for arrival in centre.waiting)
        spoken_for = [look.reading for look in looks if look.reading]
        for centre in self._centres.values():
            told += centre.happenings(now, spoken_for)
        for own in self._own.values():
            told += own.landings(now)
        if landed := [happening.t for happening in told if isinstance(happening, Landing)]:
            self._origins.landed_at = max(landed)
        return told, self._survey(scene)

    def correct(self, place: Place, card: Card) -> None:
        """The players name the top card of a place. The name stays with the card as it moves."""
        look = self._piles[place].top if place in self._piles else None
        if look and look.reading:
            look.shows = replace(look.reading, corrected=card)

    def _add(self, place: Place) -> Pile:
        pile = self._piles[place] = Pile(is_shared=not place.seat)
        if place.role is Role.CENTRE:
            self._centres[place] = CentrePile(place, self._origins, self._witness, self._habits)
        elif place.role is Role.STOCK:
            self._stocks[place] = StockWatch(place, self._arms, draws_excuse=self._habits.has_hands)
        elif place.seat:
            is_extra = place not in self.places.layout.spots
            self._own[place] = OwnPile(
                place, self._origins, self._witness, self._on_a_centre, is_extra=is_extra
            )
        return pile

    def _witness(self, place: Place, t: float) -> bool:
        others = {at: pile for at, pile in self._piles.items() if at != place and not pile.vacant}
        if place.seat and any(centre.waiting for centre in self._centres.values()):
            return False
        return all(
            pile.seen_at >= t
            for at, pile in others.items()
            if at.role is Role.CENTRE or (at.seat and at.seat is place.seat)
        )

    def _on_a_centre(self, reading: Reading) -> bool:
        return any(centre.has_on_top(reading) for centre in self._centres.values())

    def _interrupt(self, t: float) -> None:
        self._interrupted_at = self._still_since = t
        self._clear_since = None
        for pile in self._piles.values():
            pile.see(t, None)

    def _glimpses(self, scene: Scene) -> dict[Place, Glimpse | None]:
        placed = self.places.assign(scene, self._piles)
        for place in placed.keys() - self._piles.keys():
            self._add(place).begin_empty(scene.t, placed[place].quad)
        expected = sum(not pile.vacant for pile in self._piles.values())
        is_covered = len(placed) <= (expected >= MANY_PILES)
        if is_covered or self.places.strays > max(len(placed), 2):
            self._interrupted_at = scene.t
            return dict.fromkeys(self._piles)
        self.saw_table_at = scene.t
        return {place: self._glimpse(scene, place, placed.get(place)) for place in self._piles}

    def _glimpse(self, scene: Scene, place: Place, seen: Sighting | None) -> Glimpse | None:
        quad = seen.quad if seen else self.places.spots[place]
        in_picture = self.places.in_picture(quad)
        top = self._piles[place].top
        if not seen:
            is_stock = place.role is Role.STOCK and top and top.shows is Blank.FACE_DOWN
            if is_stock and is_all_card(scene, in_picture):  # the reader refuses some bold backs
                return Glimpse(Blank.FACE_DOWN, quad)
            return Glimpse(Blank.EMPTY, quad) if is_bare(scene, in_picture) else None
        touched = seen.under_hand or seen.buried or scene.hands.within(in_picture) > TOUCHED
        if not seen.reading and place.role in {Role.CENTRE, Role.SIDE}:
            # A finished stack is turned over, or a player's hand is laid down.
            covers_a_card = place.seat and top and top.reading and seen.score > PLAIN_BACK
            return None if touched or covers_a_card else Glimpse(Blank.EMPTY, quad)
        if touched and seen.reading and seen.reading.likeliest() == JOKER:
            return None  # more likely a bold back, with a hand over it
        if touched and seen.reading and place.role in {Role.SIDE, Role.PAYOFF}:
            is_known = top and top.could_be(seen.reading, quad)
            if not is_known:
                return None  # a player who is thinking holds a card still
        return Glimpse(seen.reading or Blank.FACE_DOWN, quad, touched, seen.buried, seen.under_card)

    def _note(self, scene: Scene, place: Place, change: Change) -> Iterator[Happening]:
        before, after, since = change.before, change.after, change.hidden_since
        if since == -inf:  # the first look
            if after.reading and place in self._centres:
                self._centres[place].begin_with(after)
            return
        quad = self.places.in_picture(after.quad)
        begins_pile = before is not None and before.shows is Blank.EMPTY
        if begins_pile:  # perhaps not quite where the place was
            since = min(self._arms.last_bare(quad), after.first_seen)
        needs_arm = place.role in {Role.CENTRE, Role.SIDE} or (
            after.reading and place.role is Role.PAYOFF
        )
        reached = quad, since, FEWEST_FRAMES
        if after.shows is Blank.EMPTY:  # the hand left with the pile, and a slap is quick
            reached = quads.enlarged(quad, AROUND), since - WITHDRAWAL, 1
        arrival = Arrival(
            after,
            since,
            self._interrupted_at >= since,
            self._origins.unwatched(after.first_seen),
            self._arms.whose(self.places.layout, *reached) if needs_arm else None,
            begins_pile and self.places.is_crowded(place, after.quad, self._piles),
            change.muddled or (after.shows is Blank.EMPTY and self._glares(scene, after)),
            change.may_be_a_better_look,
        )
        if place in self._own:
            yield from self._own[place].note(before, arrival, self._now)
        elif place in self._centres:
            self._centres[place].waiting.append(arrival)

    def _glares(self, scene: Scene, look: Look) -> bool:
        return scene.glare.within(self.places.in_picture(look.quad)) > HIDING_GLARE

    def _survey(self, scene: Scene) -> Survey:
        now, piles = self._now, self._piles
        moved = (pile.moved_at for place, pile in piles.items() if place.role is not Role.STOCK)
        self._still_since = max(self._still_since, self._interrupted_at, *moved)
        explainers: dict[Place, CentrePile | OwnPile] = {**self._centres, **self._own}
        pending = frozenset(place for place, pile in explainers.items() if pile.waiting)
        hidden = pending | {
            place
            for place, pile in piles.items()
            if not pile.in_plain_view
            and not (pile.top and pile.vacant and now - pile.seen_at > PARKED_SECONDS)
        }
        hidden |= {place for place, stock in self._stocks.items() if stock.is_reached}
        in_flight = self._origins.any_in_flight(now)
        if in_flight or any(place.role is not Role.STOCK for place in hidden):
            self._clear_since = None
        elif self._clear_since is None:
            self._clear_since = now
        looks = {place: pile.top for place, pile in piles.items() if pile.top}
        doubtful = {
            at: look
            for at, look in looks.items()
            if look.reading
            and not (
                self._centres[at].is_sure if at in self._centres else look.reading.beyond_doubt
            )
        }
        return Survey(
            now,
            tops={
                at: self._centres[at].name_of(look) if at in self._centres else look.top
                for at, look in looks.items()
            },
            still_since=self._still_since,
            since={place: look.first_seen for place, look in looks.items()},
            hidden=hidden,
            pending=pending,
            doubtful=frozenset(doubtful),
            glaring=frozenset(at for at, look in doubtful.items() if self._glares(scene, look)),
            in_flight=in_flight,
            clear_since=self._clear_since,
            interrupted_at=self._interrupted_at,
            untidy=frozenset(self.places.untidy),
            candidates={
                place: look.reading.candidates
                for place, look in doubtful.items()
                if look.reading and not look.reading.named.rank
            },
        )
