"""Turns scenes into looks, whatever the game."""

from collections import deque
from dataclasses import dataclass
from math import inf

import numpy as np

from cardref.calibration.feed import is_frozen
from cardref.calibration.look import LONGEST_FEINT, ON_TOP, Look, Shows, topness
from cardref.calibration.movement import Steadier
from cardref.tracking.breaks import Breaks
from cardref.tracking.hands import BLINK, HandTracks
from cardref.vision import quads
from cardref.vision.sighting import Scene, Sighting
from cardref.vision.types import Quad

LEAST_CREDIBLE_SCORE = 0.18
SAME_SPOT = 0.09
"""In shares of a card."""
ALIKE = 0.15
"""The probability of being one card, which two cards of a rank and colour do not reach."""
OVERLAP_MM = 48
"""Between the middles of two cards, of which one lies on the other."""
REPEAT_SECONDS, BARE_SECONDS = 2.5, 7.5
"""A spot that stays bare says so this often, for this long, since no hand hides a pile so long."""
TRACE = 0.1
"""The share of a spot that is too little to be a card or a hand."""
FINGERS = 2.6
"""In sizes of a card: how far from it a hand may be found whose fingers are on it."""
PLAINLY_LET_GO, NEAR_A_HAND = 6, 0.05
"""Frames after which a card is known to lie, and what one counts for with a hand nearby."""
FINGERTIPS_MM = 125
"""From a card's middle to the grip of a hand that holds it out by its far edge."""
DRAWN_BACK_MM = 35
"""By which a grip must leave a card, to have let it go. It is more than a grip's error."""
DEEPEST = 5
"""A spot is forgotten when so many later ones lie on it."""


@dataclass(eq=False)
class _Spot:
    look: Look
    is_open: bool = False
    """The look has lasted two frames, and has been handed on."""
    covered_by: Look | None = None
    was_covered_by: Look | None = None
    """Before the present look began."""
    depth: int = 0
    grip_mm: float | None = None
    """The nearest that a grip has been to its card, while one that came with it is still there."""
    gripped_at: float = -inf

    @property
    def is_known(self) -> bool:
        """It is open, or it is bare and an earlier look has said so."""
        return self.is_open or (self.look.shows is Shows.BARE and self.look.is_repeat)

    def look_again(self, t: float) -> Look:
        """Begins a new look at the same thing, which opens only if it lasts."""
        self.look, self.is_open = Look(t, self.look.quad, self.look.shows, self.look), False
        self.covered_by, self.was_covered_by = None, self.covered_by
        return self.look

    def go_back_to(self, previous: Look) -> None:
        """Leaves the spot as it was before a look that did not last."""
        self.look, self.is_open = previous, True
        self.covered_by = self.covered_by or self.was_covered_by


@dataclass(frozen=True)
class _Match:
    spot: _Spot
    on_top: float
    touched: bool


class Looks:
    def __init__(self, start: float) -> None:
        self.camera = Steadier()
        self.hands = HandTracks(self.camera)
        self.recent: deque[Look] = deque(maxlen=40)
        """The last that were opened."""
        self.now = self.saw_cards_at = start
        self.breaks = Breaks(self.hands)
        self._spots: list[_Spot] = []
        self._matches: dict[Sighting, _Match | None] = {}
        self._opened_at = -inf
        self._last_scene: Scene | None = None

    def update(self, scene: Scene) -> list[Look]:
        """The looks that open with this scene, with those that show a card gone first."""
        before, self.now = self.now, scene.t
        sightings = [seen for seen in scene.sightings if _is_credible(seen)]
        known = [spot.look for spot in self._spots if self._is_a_top(spot)]
        is_blind = len(sightings) <= len(known) // 6 or is_frozen(scene)
        self.breaks.note_frame(scene, scene.t - before, is_blind=is_blind)
        if is_blind:
            self._matches = {}
            self.hands.update(scene)
            return []
        self.saw_cards_at = scene.t
        self._follow_camera(known, sightings)
        self.hands.update(scene)
        self._matches = {
            seen: self._matches[seen] if seen in self._matches else self._match(seen, scene)
            for seen in sightings
        }
        for seen, match in self._matches.items():
            if match:
                self._see(match, seen, before)
        self._see_what_is_not_read(scene)
        self._last_scene = scene
        opened = self._open()
        self.recent.extend(opened)
        self.breaks.note_looks(opened, [spot.look for spot in self._spots], scene.t)
        return opened

    def tops(self, seconds: float) -> list[Look]:
        """The cards that have lain on top in the last few seconds, and may do still."""
        return [
            spot.look
            for spot in self._spots
            if self._is_a_top(spot) and self.now - spot.look.last_seen <= seconds
        ]

    def glares(self, look: Look) -> bool:
        scene = self._last_scene
        return bool(scene and scene.glare.within(self.camera.in_picture(look.quad), 0) > 0.5)

    def forget_the_past(self) -> None:
        """Forgets the cards that were cleared away: a new deal may put one back just there."""
        self._spots = [
            spot
            for spot in self._spots
            if not (spot.covered_by and spot.covered_by.shows is Shows.BARE)
        ]
        self._forget_lost_matches()

    def _forget_lost_matches(self) -> None:
        kept = set(self._spots)
        self._matches = {s: m for s, m in self._matches.items() if not m or m.spot in kept}

    @staticmethod
    def _is_a_top(spot: _Spot) -> bool:
        look = spot.look
        return spot.is_open and not spot.covered_by and look.shows is not Shows.BARE

    def _follow_camera(self, known: list[Look], sightings: list[Sighting]) -> None:
        if 3 * sum(seen in self._matches for seen in sightings) > len(sightings):
            return
        landmarks = [(look.reading, look.quad) for look in known if look.reading and look.let_go]
        if self.camera.follow(landmarks, sightings):
            self._matches = {}

    def _match(self, seen: Sighting, scene: Scene) -> _Match | None:
        """The spot of a fresh sighting, which begins one if it is worth it."""
        quad, on_top = self.camera.steadied(seen.quad), topness(seen)
        spot = self._spot_of(seen, quad)
        if not spot:
            if on_top <= 0.1 and not self._may_be_the_top(seen, scene):
                return None
            spot = _Spot(Look(self.now, quad, Shows.FACE if seen.reading else Shows.BACK))
            spot.look.is_crowded = any(
                other.reading and other is not seen and _overlap(seen, other)
                for other in scene.sightings
            )
            spot.look.came_by_hand = _has_hand_near(seen.quad, self._last_scene or scene)
            if seen.reading and (holder := self.hands.nearest(spot.look, FINGERTIPS_MM)):
                spot.grip_mm, spot.gripped_at = spot.look.reach_to(holder.last.grip), self.now
            self._add(spot)
            spot.look.is_sudden = self._was_in_view(spot.look, seen.quad)
        if spot.look.is_plain and seen.under_card and not _is_plain(seen):
            on_top = min(on_top, ON_TOP / 2)  # a card that has not been found lies on it
        touched = seen.is_handled or scene.arms.within(seen.quad, outside=0) > TRACE
        spot.look.is_sudden &= not touched
        # The eye looks again only where the picture has changed.
        if (
            spot.look.frames > 2
            and not (touched or _is_still_held(spot))
            and quads.distance(spot.look.quad, quad) < SAME_SPOT / 2
        ):
            spot.look.is_left = True
        spot.look.read(quad, seen.reading, on_top * (0.05 if touched else 1))
        return _Match(spot, on_top, touched)

    def _was_in_view(self, look: Look, quad: Quad) -> bool:
        """Whether the last frame showed the spot of a new look, too lately for a card to come."""
        last = self._last_scene
        if not last or self.now - last.t > BLINK or last.arms.within(quad) > TRACE:
            return False
        return look.hidden_since in {last.t, -inf}

    def _add(self, new: _Spot) -> None:
        beneath = (s.look for s in self._spots if new.look.distance(s.look) < OVERLAP_MM)
        lasting = (look.last_on_top for look in beneath if look.on_top > 1)
        new.look.hidden_since = max(lasting, default=-inf)
        self._spots.append(new)

    def _spot_of(self, seen: Sighting, quad: Quad) -> _Spot | None:
        x, y = (quad.sum(axis=0) / 4).tolist()
        shows = Shows.FACE if seen.reading else Shows.BACK
        for spot in reversed(self._spots):
            look = spot.look
            if look.shows is not shows or look.millimetres_to(x, y) > 10:
                continue
            shift = quads.distance(look.quad, quad)
            same = seen.reading.same_card(look.reading) if seen.reading and look.reading else 1
            is_vague = seen.reading is not None and not seen.reading.named.rank and not seen.lifted
            is_vague &= not spot.covered_by  # it may confirm a card, but not bring one back
            if shift < SAME_SPOT * (1 if same > ALIKE else 0.5 * (is_vague and same > ALIKE / 20)):
                return spot
        return None

    @staticmethod
    def _may_be_the_top(seen: Sighting, scene: Scene) -> bool:
        """Whether a card that seems buried is named, and nothing better was found on it."""
        return bool(seen.reading and seen.reading.rank_probability > 0.99) and not any(
            other.score > seen.score and _overlap(seen, other) for other in scene.sightings
        )

    def _see(self, match: _Match, seen: Sighting, before: float) -> None:
        spot, look = match.spot, match.spot.look
        # A back that a hand has been on may be another back.
        is_handled = look.shows is Shows.BACK and -inf < look.held_at < before
        was_away = look.last_seen < before and (
            self._opened_at > look.last_seen or before - look.last_seen > BLINK
        )
        if spot.covered_by:
            is_new = match.on_top >= ON_TOP and not self._is_in_view(spot.covered_by)
        else:
            is_new = was_away or (is_handled and not match.touched)
        if is_new and spot.is_open:
            weight = match.on_top * (0.05 if match.touched else 1)
            spot.look_again(self.now).read(look.quad, seen.reading, weight)
        if _is_plain(seen) and match.on_top >= ON_TOP:
            spot.look.last_plain = self.now
        self._watch_holder(spot, seen)
        if seen.reading and spot.look.frames < LONGEST_FEINT:
            spot.look.clearance_mm = max(spot.look.clearance_mm, self.hands.clearance(spot.look))
        spot.look.see(self.now, match.on_top, 0 if match.touched else _freedom(spot))

    def _watch_holder(self, spot: _Spot, seen: Sighting) -> None:
        """A card that stays while its hand draws back has been let go."""
        look = spot.look
        if spot.grip_mm is None or look.is_left:
            return
        limit, hands = spot.grip_mm + DRAWN_BACK_MM, self.hands.in_view
        gap = min((look.reach_to(hand.last.grip) for hand in hands), default=inf)
        were_at_it = (pose for hand in hands for pose in hand.during(spot.gripped_at, self.now))
        if gap <= limit:
            spot.grip_mm, spot.gripped_at = min(spot.grip_mm, gap), self.now
        elif any(look.reach_to(pose.grip) <= limit for pose in were_at_it) and not seen.lifted:
            look.is_released = look.is_left = True
        elif self.now - spot.gripped_at > BLINK:
            spot.grip_mm = None

    def _is_in_view(self, look: Look) -> bool:
        return any(match and match.spot.look is look for match in self._matches.values())

    def _see_what_is_not_read(self, scene: Scene) -> None:
        """Asks the detector's maps about bare spots, backs, and hands near them."""
        for spot in list(self._spots):
            look = spot.look
            if look.shows is Shows.BACK and self._is_a_top(spot):
                self._watch_back(look, scene)
            if look.last_seen == self.now or (spot.covered_by and not look.let_go):
                continue
            if look.shows is Shows.BARE and look.last_seen - look.lain_since > BARE_SECONDS:
                continue
            cover = spot.covered_by
            if cover and (cover.shows is Shows.BARE or cover.last_seen == self.now):
                continue
            if not self._is_bare(look, scene) or (cover and look.shows is Shows.BARE):
                continue
            if look.shows is not Shows.BARE and spot.is_open and not self._bare_near(look):
                look = Look(self.now, look.quad, Shows.BARE)
                self._add(_Spot(look))
            elif look.shows is Shows.BARE and look.last_seen - look.first_seen > REPEAT_SECONDS:
                look = spot.look_again(self.now)
            if look.shows is Shows.BARE:
                quad = self.camera.in_picture(look.quad)
                look.see(self.now, 1, not _has_hand_near(quad, scene))

    def _watch_back(self, look: Look, scene: Scene) -> None:
        quad = self.camera.in_picture(look.quad)
        is_near = self.hands.nearest(look) or _has_hand_near(quad, scene)
        is_unread = 0 < self.now - look.last_seen < BLINK
        if not is_near and is_unread and scene.cards.within(quad, 0) > 1 - TRACE:
            is_clear = not any(quads.overlap(quad, seen.quad) > TRACE for seen in scene.sightings)
            if is_clear:  # the reader refuses some bold backs
                look.see(self.now, 1)
        if is_near or look.last_seen < self.now:  # what hides it may be a hand that was missed
            look.hands_near.append(self.now)

    def _is_bare(self, look: Look, scene: Scene) -> bool:
        quad = self.camera.in_picture(look.quad)
        # The maps are coarse, so a card that lies close by spills over.
        return (
            scene.cards.within(quad) < 2.5 * TRACE
            and scene.arms.within(quad) < TRACE
            and scene.glare.within(quad) < 0.5
        )

    def _bare_near(self, look: Look) -> bool:
        return any(
            spot.look.shows is Shows.BARE
            and not spot.covered_by
            and spot.look.distance(look) < OVERLAP_MM / 2
            for spot in self._spots
        )

    def _open(self) -> list[Look]:
        """Hands on the looks that have lasted, and lets go of those that have not."""
        opened = []
        for spot in [spot for spot in self._spots if not spot.is_open]:
            look = spot.look
            if look.frames > 1:
                spot.is_open, self._opened_at = True, self.now
                self._cover_with(spot)
                opened.append(look)
            elif self.now - look.last_seen > BLINK and look.previous:
                spot.go_back_to(look.previous)
            elif self.now - look.last_seen > BLINK:
                self._spots.remove(spot)
                self._forget_lost_matches()
                opened += [look] if self._was_only_sight(look) else []
            elif look.first_seen == self.now and look.reading and not look.is_repeat:
                self.hands.note_face(look)
        return sorted(opened, key=lambda look: look.shows is Shows.FACE)

    def _was_only_sight(self, flash: Look) -> bool:
        """Whether a card showed plainly for one frame, and has not shown since."""
        later = (spot.look for spot in self._spots if spot.look.last_seen >= flash.last_seen)
        return flash.is_plain and flash.on_top >= ON_TOP and not any(map(flash.is_same_card, later))

    def _cover_with(self, top: _Spot) -> None:
        top.depth = 0
        under = [
            spot
            for spot in self._spots
            if spot is not top and spot.is_known and top.look.distance(spot.look) < OVERLAP_MM
        ]
        # A card that was in the pile before may only have been uncovered.
        is_new_card = top.look.reading is not None and not (
            top.look.is_repeat or any(top.look.is_same_card(spot.look) for spot in under)
        )
        lies_on_top = top.look.on_top >= ON_TOP * top.look.frames
        for spot in under:
            is_built_on = is_new_card and lies_on_top and self.now - spot.look.last_seen < 0.5
            spot.look.is_left |= is_built_on and spot.look.frames > 3
            spot.covered_by = top.look
            spot.depth += DEEPEST if spot.look.shows is Shows.BARE else not top.look.is_repeat
        self._spots = [
            spot
            for spot in self._spots
            if spot.depth < DEEPEST or (spot.look.reading and spot.look.last_seen == self.now)
        ]
        self._forget_lost_matches()


def _is_credible(seen: Sighting) -> bool:
    """The detector is faint on a white heap, where the reader may still be sure of the top card."""
    return seen.score >= LEAST_CREDIBLE_SCORE or (_is_plain(seen) and not seen.under_card)


def _is_plain(seen: Sighting) -> bool:
    return seen.reading is not None and seen.reading.beyond_doubt


def _overlap(seen: Sighting, other: Sighting) -> bool:
    return seen.near(other) and quads.overlap(seen.quad, other.quad) > 0.3


def _freedom(spot: _Spot) -> float:
    """How far a frame with no finger in it says that the card is free. Fingers get missed."""
    return NEAR_A_HAND if _is_still_held(spot) and spot.look.let_go <= PLAINLY_LET_GO else 1


def _is_still_held(spot: _Spot) -> bool:
    return spot.grip_mm is not None and not spot.look.is_left


def _has_hand_near(quad: Quad, scene: Scene) -> bool:
    reach = quads.enlarged(quad, FINGERS) / scene.arms.cell
    corners = np.maximum([reach.min(axis=0), reach.max(axis=0) + 1], 0).astype(int)
    (left, top), (right, bottom) = corners
    return bool(np.count_nonzero(scene.arms.shares[top:bottom, left:right] > 0.4) > 2)
