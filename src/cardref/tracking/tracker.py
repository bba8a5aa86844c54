"""Turns scenes into tracks, whatever the game."""

from collections import deque
from dataclasses import dataclass
from math import inf

import numpy as np

from cardref.calibration.movement import Steadier
from cardref.tracking.breaks import Breaks
from cardref.tracking.hands import BLINK, HandTracks
from cardref.tracking.track import LONGEST_FEINT, ON_TOP, CardTrack, Shows, topness
from cardref.vision import quads
from cardref.vision.sighting import Reading, Scene, Sighting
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
GLIMPSE_FRAMES = 2
DEEPEST = 5
"""A spot is forgotten when so many later ones lie on it."""


@dataclass(eq=False)
class _Spot:
    track: CardTrack
    is_open: bool = False
    """The track has lasted two frames, and has been handed on."""
    covered_by: CardTrack | None = None
    was_covered_by: CardTrack | None = None
    """Before the present track began."""
    depth: int = 0
    grip_mm: float | None = None
    """The nearest that a grip has been to its card, while one that came with it is still there."""
    gripped_at: float = -inf

    @property
    def is_known(self) -> bool:
        """It is open, or it is bare and an earlier track has said so."""
        return self.is_open or (self.track.shows is Shows.BARE and self.track.is_repeat)

    @property
    def is_a_top(self) -> bool:
        return self.is_open and not self.covered_by and self.track.shows is not Shows.BARE

    @property
    def is_cleared(self) -> bool:
        return self.covered_by is not None and self.covered_by.shows is Shows.BARE

    @property
    def is_still_held(self) -> bool:
        return self.grip_mm is not None and not self.track.is_left

    def begin_again(self, t: float) -> CardTrack:
        """Begins a new track at the same thing, which opens only if it lasts."""
        self.track = CardTrack(t, self.track.quad, self.track.shows, self.track)
        self.is_open = False
        self.covered_by, self.was_covered_by = None, self.covered_by
        return self.track

    def go_back_to(self, previous: CardTrack) -> None:
        """Leaves the spot as it was before a track that did not last."""
        self.track, self.is_open = previous, True
        self.covered_by = self.covered_by or self.was_covered_by


@dataclass(frozen=True)
class _Association:
    spot: _Spot
    on_top: float
    touched: bool


class CardTracker:
    def __init__(self, start: float) -> None:
        self.camera = Steadier()
        self.hands = HandTracks(self.camera)
        self.recent: deque[CardTrack] = deque(maxlen=40)
        """The last that were opened."""
        self.now = self.saw_cards_at = start
        self.breaks = Breaks(self.hands)
        self._spots: list[_Spot] = []
        self._associations: dict[Sighting, _Association | None] = {}
        self._opened_at = -inf
        self._last_scene: Scene | None = None

    def update(self, scene: Scene) -> list[CardTrack]:
        """The tracks that open with this scene, with those that show a card gone first."""
        before, self.now = self.now, scene.t
        sightings = [seen for seen in scene.sightings if _is_credible(seen)]
        known = [spot.track for spot in self._spots if spot.is_a_top]
        is_blind = len(sightings) <= len(known) // 6 or scene.is_frozen()
        self.breaks.note_frame(scene, scene.t - before, is_blind=is_blind)
        if is_blind:
            self._associations = {}
            self.hands.update(scene)
            return []
        self.saw_cards_at = scene.t
        self._follow_camera(known, sightings)
        self.hands.update(scene)
        old = self._associations
        self._associations = {
            seen: old[seen] if seen in old else self._associate(seen, scene) for seen in sightings
        }
        for seen, association in self._associations.items():
            if association:
                self._see(association, seen, before)
        self._see_what_is_not_read(scene)
        self._last_scene = scene
        opened = self._open()
        self.recent.extend(opened)
        self.breaks.note_tracks(opened, [spot.track for spot in self._spots], scene.t)
        return opened

    def tops(self, seconds: float) -> list[CardTrack]:
        """The cards that have lain on top in the last few seconds, and may do still."""
        tops = (spot.track for spot in self._spots if spot.is_a_top)
        return [track for track in tops if self.now - track.last_seen <= seconds]

    def glares(self, track: CardTrack) -> bool:
        scene = self._last_scene
        return bool(scene and scene.glare.within(self.camera.in_picture(track.quad), 0) > 0.5)

    def forget_the_past(self) -> None:
        """Forgets the cards that were cleared away: a new deal may put one back just there."""
        self._forget({spot for spot in self._spots if spot.is_cleared})

    def _forget(self, lost: set[_Spot]) -> None:
        self._spots = [spot for spot in self._spots if spot not in lost]
        pairs = self._associations.items()
        self._associations = {seen: it for seen, it in pairs if not (it and it.spot in lost)}

    def _follow_camera(self, known: list[CardTrack], sightings: list[Sighting]) -> None:
        if 3 * sum(seen in self._associations for seen in sightings) > len(sightings):
            return
        landmarks = [(top.reading, top.quad) for top in known if top.reading and top.let_go]
        if self.camera.follow(landmarks, sightings):
            self._associations = {}

    def _associate(self, seen: Sighting, scene: Scene) -> _Association | None:
        """The spot of a fresh sighting, which begins one if it is worth it."""
        quad, on_top = self.camera.steadied(seen.quad), topness(seen)
        spot = self._spot_of(seen, quad)
        if not spot:
            if on_top <= 0.1 and not self._may_be_the_top(seen, scene):
                return None
            spot = _Spot(CardTrack(self.now, quad, Shows.FACE if seen.reading else Shows.BACK))
            faces = (other for other in scene.sightings if other.reading and other is not seen)
            spot.track.is_crowded = any(_overlap(seen, other) for other in faces)
            spot.track.came_by_hand = _has_hand_near(seen.quad, self._last_scene or scene)
            if seen.reading and (holder := self.hands.nearest(spot.track, FINGERTIPS_MM)):
                spot.grip_mm, spot.gripped_at = spot.track.reach_to(holder.last.grip), self.now
            self._add(spot, seen.reading)
            spot.track.is_sudden = self._was_in_view(spot.track, seen.quad)
        if spot.track.is_plain and seen.under_card and not seen.is_plain:
            on_top = min(on_top, ON_TOP / 2)  # a card that has not been found lies on it
        touched = seen.is_handled or scene.arms.within(seen.quad, outside=0) > TRACE
        spot.track.is_sudden &= not touched
        # The eye looks again only where the picture has changed.
        is_free = spot.track.frames > 2 and not (touched or spot.is_still_held)
        if is_free and quads.distance(spot.track.quad, quad) < SAME_SPOT / 2:
            spot.track.is_left = True
        spot.track.read(quad, seen.reading, on_top * (0.05 if touched else 1))
        return _Association(spot, on_top, touched)

    def _was_in_view(self, track: CardTrack, quad: Quad) -> bool:
        """Whether the last frame showed the spot of a new track, too lately for a card to come."""
        last = self._last_scene
        if not last or self.now - last.t > BLINK or last.arms.within(quad) > TRACE:
            return False
        return track.hidden_since in {last.t, -inf}

    def _add(self, new: _Spot, reading: Reading | None = None) -> None:
        beneath = (s.track for s in self._spots if new.track.distance(s.track) < OVERLAP_MM)
        earlier = (track.last_on_top for track in beneath if _came_before(track, reading))
        new.track.hidden_since = max(earlier, default=-inf)
        self._spots.append(new)

    def _spot_of(self, seen: Sighting, quad: Quad) -> _Spot | None:
        x, y = (quad.sum(axis=0) / 4).tolist()
        shows = Shows.FACE if seen.reading else Shows.BACK
        for spot in reversed(self._spots):
            track = spot.track
            if track.shows is not shows or track.millimetres_to(x, y) > 10:
                continue
            shift = quads.distance(track.quad, quad)
            same = seen.reading.same_card(track.reading) if seen.reading and track.reading else 1
            is_vague = seen.reading is not None and not seen.rank and not seen.lifted
            is_vague &= not spot.covered_by  # it may confirm a card, but not bring one back
            if shift < SAME_SPOT * (1 if same > ALIKE else 0.5 * (is_vague and same > ALIKE / 20)):
                return spot
        return None

    @staticmethod
    def _may_be_the_top(seen: Sighting, scene: Scene) -> bool:
        """Whether a card that seems buried is named, and nothing better was found on it."""
        is_named = seen.reading is not None and seen.reading.rank_probability > 0.99
        better = (other for other in scene.sightings if other.score > seen.score)
        return is_named and not any(_overlap(seen, other) for other in better)

    def _see(self, association: _Association, seen: Sighting, before: float) -> None:
        spot, track = association.spot, association.spot.track
        # A back that a hand has been on may be another back.
        is_handled = track.shows is Shows.BACK and -inf < track.held_at < before
        was_overtaken = track.last_seen < min(before, self._opened_at)
        was_away = was_overtaken or before - track.last_seen > BLINK
        if spot.covered_by:
            is_new = association.on_top >= ON_TOP and not self._is_in_view(spot.covered_by)
        else:
            is_new = was_away or (is_handled and not association.touched)
        if is_new and spot.is_open:
            weight = association.on_top * (0.05 if association.touched else 1)
            spot.begin_again(self.now).read(track.quad, seen.reading, weight)
        if seen.is_plain and association.on_top >= ON_TOP:
            spot.track.last_plain = self.now
        self._watch_holder(spot, seen)
        if seen.reading and spot.track.frames < LONGEST_FEINT:
            spot.track.clearance_mm = max(spot.track.clearance_mm, self.hands.clearance(spot.track))
        # Fingers get missed, so a frame with none in it says little while a grip is still near.
        free = NEAR_A_HAND if spot.is_still_held and spot.track.let_go <= PLAINLY_LET_GO else 1
        spot.track.see(self.now, association.on_top, 0 if association.touched else free)

    def _watch_holder(self, spot: _Spot, seen: Sighting) -> None:
        """A card that stays while its hand draws back has been let go."""
        track = spot.track
        if spot.grip_mm is None or track.is_left:
            return
        limit, hands = spot.grip_mm + DRAWN_BACK_MM, self.hands.in_view
        gap = min((track.reach_to(hand.last.grip) for hand in hands), default=inf)
        were_at_it = (pose for hand in hands for pose in hand.during(spot.gripped_at, self.now))
        if gap <= limit:
            spot.grip_mm, spot.gripped_at = min(spot.grip_mm, gap), self.now
        elif any(track.reach_to(pose.grip) <= limit for pose in were_at_it) and not seen.lifted:
            track.is_released = track.is_left = True
        elif self.now - spot.gripped_at > BLINK:
            spot.grip_mm = None

    def _is_in_view(self, track: CardTrack) -> bool:
        return any(each and each.spot.track is track for each in self._associations.values())

    def _see_what_is_not_read(self, scene: Scene) -> None:
        """Asks the detector's maps about bare spots, backs, and hands near them."""
        for spot in list(self._spots):
            track = spot.track
            if track.shows is Shows.BACK and spot.is_a_top:
                self._watch_back(track, scene)
            if track.last_seen == self.now or (spot.covered_by and not track.let_go):
                continue
            if track.shows is Shows.BARE and track.last_seen - track.lain_since > BARE_SECONDS:
                continue
            cover = spot.covered_by
            if spot.is_cleared or (cover and cover.last_seen == self.now):
                continue
            if not self._is_bare(track, scene) or (cover and track.shows is Shows.BARE):
                continue
            if track.shows is not Shows.BARE and spot.is_open and not self._bare_near(track):
                track = CardTrack(self.now, track.quad, Shows.BARE)
                self._add(_Spot(track))
            elif track.shows is Shows.BARE and track.last_seen - track.first_seen > REPEAT_SECONDS:
                track = spot.begin_again(self.now)
            if track.shows is Shows.BARE:
                quad = self.camera.in_picture(track.quad)
                track.see(self.now, 1, not _has_hand_near(quad, scene))

    def _watch_back(self, track: CardTrack, scene: Scene) -> None:
        quad = self.camera.in_picture(track.quad)
        is_near = self.hands.nearest(track) or _has_hand_near(quad, scene)
        is_unread = 0 < self.now - track.last_seen < BLINK
        if not is_near and is_unread and scene.cards.within(quad, 0) > 1 - TRACE:
            is_clear = not any(quads.overlap(quad, seen.quad) > TRACE for seen in scene.sightings)
            if is_clear:  # the reader refuses some bold backs
                track.see(self.now, 1)
        if is_near or track.last_seen < self.now:  # what hides it may be a hand that was missed
            track.hands_near.append(self.now)

    def _is_bare(self, track: CardTrack, scene: Scene) -> bool:
        quad = self.camera.in_picture(track.quad)
        # The maps are coarse, so a card that lies close by spills over.
        return (
            scene.cards.within(quad) < 2.5 * TRACE
            and scene.arms.within(quad) < TRACE
            and scene.glare.within(quad) < 0.5
        )

    def _bare_near(self, track: CardTrack) -> bool:
        bare = (s.track for s in self._spots if s.track.shows is Shows.BARE and not s.covered_by)
        return any(each.distance(track) < OVERLAP_MM / 2 for each in bare)

    def _open(self) -> list[CardTrack]:
        """Hands on the tracks that have lasted, and lets go of those that have not."""
        opened = []
        for spot in [spot for spot in self._spots if not spot.is_open]:
            track = spot.track
            if track.frames > 1:
                spot.is_open, self._opened_at = True, self.now
                self._cover_with(spot)
                opened.append(track)
            elif self.now - track.last_seen > BLINK and track.previous:
                spot.go_back_to(track.previous)
            elif self.now - track.last_seen > BLINK:
                self._forget({spot})
                opened += [track] if self._was_only_sight(track) else []
            elif track.first_seen == self.now and track.reading and not track.is_repeat:
                self.hands.note_face(track)
        return sorted(opened, key=lambda track: track.shows is Shows.FACE)

    def _was_only_sight(self, flash: CardTrack) -> bool:
        """Whether a card showed plainly for one frame, and has not shown since."""
        later = (spot.track for spot in self._spots if spot.track.last_seen >= flash.last_seen)
        return flash.is_plain and flash.on_top >= ON_TOP and not any(map(flash.is_same_card, later))

    def _cover_with(self, top: _Spot) -> None:
        top.depth = 0
        known = (spot for spot in self._spots if spot is not top and spot.is_known)
        under = [spot for spot in known if top.track.distance(spot.track) < OVERLAP_MM]
        # A card that was in the pile before may only have been uncovered.
        was_there = top.track.is_repeat or any(top.track.is_same_card(spot.track) for spot in under)
        is_new_card = top.track.reading is not None and not was_there
        lies_on_top = top.track.on_top >= ON_TOP * top.track.frames
        for spot in under:
            is_built_on = is_new_card and lies_on_top and self.now - spot.track.last_seen < 0.5
            spot.track.is_left |= is_built_on and spot.track.frames > 3
            spot.covered_by = top.track
            spot.depth += DEEPEST if spot.track.shows is Shows.BARE else not top.track.is_repeat
        deep = (spot for spot in self._spots if spot.depth >= DEEPEST)
        self._forget({s for s in deep if not (s.track.reading and s.track.last_seen == self.now)})


def _is_credible(seen: Sighting) -> bool:
    """The detector is faint on a white heap, where the reader may still be sure of the top card."""
    return seen.score >= LEAST_CREDIBLE_SCORE or (seen.is_plain and not seen.under_card)


def _overlap(seen: Sighting, other: Sighting) -> bool:
    return seen.near(other) and quads.overlap(seen.quad, other.quad) > 0.3


def _has_hand_near(quad: Quad, scene: Scene) -> bool:
    reach = quads.enlarged(quad, FINGERS) / scene.arms.cell
    corners = np.maximum([reach.min(axis=0), reach.max(axis=0) + 1], 0).astype(int)
    (left, top), (right, bottom) = corners
    return bool(np.count_nonzero(scene.arms.shares[top:bottom, left:right] > 0.4) > 2)


def _came_before(track: CardTrack, reading: Reading | None) -> bool:
    """Whether a track shows its spot as it was before a card that is read so came there.

    A glimpse is mostly of that card as it lands, unless it is plainly of another.
    """
    if not (reading and track.reading) or track.frames > GLIMPSE_FRAMES:
        return track.on_top > 1
    return track.is_plain and reading.same_card(track.reading) < ALIKE
