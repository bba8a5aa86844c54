"""Follows each hand from frame to frame, whatever the game."""

from cmath import phase, rect
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from itertools import count, pairwise
from math import dist, inf
from statistics import median
from typing import NamedTuple

import lap
import numpy as np

from cardref.calibration.movement import Steadier
from cardref.tracking.track import TOUCHING_MM, CardTrack
from cardref.vision import quads
from cardref.vision.sighting import HandSighting, Scene, Sighting
from cardref.vision.types import in_pixels

REMEMBERED_SECONDS = 6.0
UNSEEN_SECONDS = 0.5
"""For which a track outlasts a blur, or another arm that crosses it."""
PLAIN_SCORE = 0.15
"""A weaker sighting continues a track, but begins none."""
FARTHEST_STEP = 2.6
"""In lengths of a card, from where a hand was heading to where it is found."""
TURNING = 1.5
"""What it counts for, in the same lengths, that a forearm has turned by a radian."""
HOLDING_MM = 95
"""From a card's middle, within which a grip may be holding it."""
STIRRING = 0.15
"""The share of its length by which a card in a hand moves from one frame to the next."""
FEWEST_IN_A_FAN = 3
FLIGHT_SECONDS = 1.2
BLINK = 0.15
"""Seconds for which a card or a hand may be overlooked, and be where it was still."""
STEADY_POSES = 5
MOMENTUM = 0.5
"""The share of its last step that a hand is expected to repeat."""


class Load(StrEnum):
    """What a hand is seen to hold. A pile shows as its top card."""

    NOTHING = auto()
    FACE = auto()
    BACK = auto()
    FAN = auto()


@dataclass(frozen=True, eq=False)
class HandPose:
    """A hand in one frame. Its points are pixels of the steady picture, as x + yj."""

    t: float
    grip: complex
    wrist: complex
    forearm: complex
    score: float
    load: Load


@dataclass(eq=False)
class HandTrack:
    number: int
    poses: deque[HandPose]

    @property
    def last(self) -> HandPose:
        return self.poses[-1]

    def during(self, start: float, end: float) -> list[HandPose]:
        return [pose for pose in self.poses if start <= pose.t <= end]

    def path(self, since: float) -> list[tuple[float, complex]]:
        """Its times and places, each the median of a few poses, since one pose may be far out."""
        poses = self.during(since, inf)
        ends = reversed(range(len(poses), STEADY_POSES - 1, -STEADY_POSES))
        runs = (poses[end - STEADY_POSES : end] for end in ends)
        return [(median(pose.t for pose in run), _middle(run)) for run in runs]

    def cost_of(self, pose: HandPose, card_length: float) -> float:
        """How unlike this track's next pose another is, in lengths of a card."""
        last, before = self.last, self.poses[max(len(self.poses) - 2, 0)]
        drift = MOMENTUM * (last.wrist - before.wrist)
        gaps = abs(pose.grip - last.grip - drift) + abs(pose.wrist - last.wrist - drift)
        return gaps / 2 / card_length + TURNING * abs(pose.forearm - last.forearm)


class Carry(NamedTuple):
    """A card on its way, from the first sight of it."""

    first: CardTrack
    arrival: CardTrack
    """The first sight of it over the spot where it is now."""
    last_away: float
    """When it was last seen anywhere else."""
    hand: HandTrack | None
    """None for a card that had been thrown by then, or whose hand was not seen."""


class HandTracks:
    def __init__(self, camera: Steadier) -> None:
        self._camera = camera
        self._tracks: list[HandTrack] = []
        self._numbers = count(1)
        self._card_length = 0.0
        self._faces: deque[tuple[CardTrack, HandTrack | None]] = deque(maxlen=60)
        self._sightings: list[Sighting] = []
        self._held: set[Sighting] = set()
        self._found: deque[bool] = deque(maxlen=100)
        self.now = 0.0

    def __iter__(self) -> Iterator[HandTrack]:
        """Those of the last few seconds."""
        return iter(self._tracks)

    @property
    def in_view(self) -> list[HandTrack]:
        return [hand for hand in self._tracks if hand.last.t == self.now]

    @property
    def missed(self) -> float:
        """How often no hand has lately been found near a card that a finger was on."""
        return (self._found.count(False) + 0.001) / (len(self._found) + 3)

    def nearest(self, track: CardTrack, within: float = HOLDING_MM) -> HandTrack | None:
        """The hand whose grip is at a card now."""
        present = (hand for hand in self._tracks if self.now - hand.last.t < BLINK)
        gaps = {hand: track.reach_to(hand.last.grip) for hand in present}
        hand = min(gaps, key=gaps.__getitem__, default=None)
        return hand if hand and gaps[hand] < within else None

    def nearest_approach(self, track: CardTrack, start: float, end: float) -> float:
        """The fewest millimetres from any grip to a spot."""
        poses = (pose for hand_track in self._tracks for pose in hand_track.during(start, end))
        return min((track.reach_to(pose.grip) for pose in poses), default=inf)

    def clearance(self, track: CardTrack) -> float:
        """The same in the last few frames. A hand that is lost is taken to be where it was."""
        poses = (pose for hand in self._alive() for pose in hand.during(hand.last.t - BLINK, inf))
        return min((track.reach_to(pose.grip) for pose in poses), default=inf)

    def top_speed(self, since: float) -> float:
        """Of any hand, in millimetres a second."""
        steps = (step for hand_track in self._tracks for step in pairwise(hand_track.path(since)))
        speeds = (abs(end - start) / (later - t) for (t, start), (later, end) in steps)
        return self._millimetres(max(speeds, default=0))

    def way_of(self, hand_track: HandTrack, since: float) -> float:
        """The most millimetres from where a hand has been to where it is."""
        path = hand_track.path(since)
        return self._millimetres(max((abs(at - path[-1][1]) for _, at in path), default=0))

    def note_face(self, track: CardTrack) -> None:
        """A face shows where it did not before, so it may be in a hand."""
        self._faces.append((track, self.nearest(track)))

    def carry_of(self, track: CardTrack) -> Carry | None:
        """How a card came to where it is seen. One that still shows elsewhere is its twin."""
        earlier = {
            face: hand
            for face, hand in self._faces
            if 0 < track.first_seen - face.last_seen < FLIGHT_SECONDS and face.is_same_card(track)
        }
        if not earlier:
            return None
        over_it = [face for face in earlier if track.distance(face) < TOUCHING_MM]
        return Carry(
            first=next(iter(earlier)),
            arrival=over_it[0] if over_it else track,
            last_away=max((e.last_seen for e in earlier if e not in over_it), default=-inf),
            hand=next(filter(None, earlier.values()), None),
        )

    def update(self, scene: Scene) -> None:
        self.now = scene.t
        if scene.sightings:
            self._card_length = median(quads.length(seen.quad) for seen in scene.sightings[:5])
        aloft = [seen for seen in scene.sightings if self._is_aloft(seen)]
        poses = [self._pose(hand, _load(hand, aloft, scene)) for hand in scene.hands]
        self._sightings = scene.sightings
        for pose, hand_track in zip(poses, self._assigned(poses, scene), strict=True):
            if hand_track:
                hand_track.poses.append(pose)
            elif pose.score >= PLAIN_SCORE:
                self._tracks.append(HandTrack(next(self._numbers), deque([pose])))
        forgotten = self.now - REMEMBERED_SECONDS
        self._tracks = [hand_track for hand_track in self._tracks if hand_track.last.t > forgotten]
        for hand_track in self._tracks:
            while hand_track.poses[0].t <= forgotten:
                hand_track.poses.popleft()
        held = {seen for seen in scene.sightings if seen.under_hand and not seen.under_card}
        self._found.extend(_has_a_hand(seen, scene) for seen in held - self._held)
        self._held = held

    def _millimetres(self, pixels: float) -> float:
        return float(pixels * quads.CARD_MM.max() / (self._card_length or inf))

    def _alive(self) -> list[HandTrack]:
        return [hand for hand in self._tracks if self.now - hand.last.t <= UNSEEN_SECONDS]

    def _assigned(self, poses: Sequence[HandPose], scene: Scene) -> list[HandTrack | None]:
        alive = self._alive()
        if not poses or not alive:
            return [None] * len(poses)
        length = self._card_length or max(scene.size) / 10
        costs = np.array([[hand.cost_of(pose, length) for hand in alive] for pose in poses])
        _, chosen, _ = lap.lapjv(costs, extend_cost=True, cost_limit=FARTHEST_STEP)
        return [alive[number] if number >= 0 else None for number in chosen]

    def _is_aloft(self, seen: Sighting) -> bool:
        """The reader says so, or it has a finger on it and is not where any card just was."""
        if seen.lifted or not seen.under_hand:
            return seen.lifted
        shift = STIRRING * quads.length(seen.quad)
        return all(dist(seen.centre, old.centre) > shift for old in self._sightings)

    def _pose(self, seen: HandSighting, load: Load) -> HandPose:
        points = [[at.real, at.imag] for at in (seen.grip, seen.wrist, seen.wrist + seen.forearm)]
        grip, wrist, arm = (
            complex(*at) for at in self._camera.steadied(in_pixels(points)).tolist()
        )
        forearm = rect(abs(seen.forearm), phase(arm - wrist))
        return HandPose(self.now, grip, wrist, forearm, seen.score, load)


def _middle(poses: Sequence[HandPose]) -> complex:
    palms = [(pose.grip + pose.wrist) / 2 for pose in poses]
    return complex(median(at.real for at in palms), median(at.imag for at in palms))


def _load(hand: HandSighting, aloft: Sequence[Sighting], scene: Scene) -> Load:
    """A card is in the nearest grip, if that is within its own length."""

    def is_held(seen: Sighting) -> bool:
        centre = complex(*seen.centre)
        gap = abs(hand.grip - centre)
        others = (abs(other.grip - centre) for other in scene.hands)
        return gap < quads.length(seen.quad) and gap <= min(others)

    held = list(filter(is_held, aloft))
    if len(held) >= FEWEST_IN_A_FAN:
        return Load.FAN
    if not held:
        return Load.NOTHING
    return Load.FACE if held[0].reading else Load.BACK


def _has_a_hand(seen: Sighting, scene: Scene) -> bool:
    """Whether a hand or its forearm is at a card. At the edge, it may be out of the picture."""
    reach, centre = 2 * quads.length(seen.quad), complex(*seen.centre)
    is_at_the_edge = min(*seen.centre, *(scene.size - seen.centre)) < reach / 2
    return is_at_the_edge or any(
        abs(hand.grip - centre) < reach or _pixels_to_arm(hand, centre) < reach / 2
        for hand in scene.hands
    )


def _pixels_to_arm(hand: HandSighting, point: complex) -> float:
    way = hand.forearm / (abs(hand.forearm) or 1)
    along = max(((point - hand.wrist) * way.conjugate()).real, 0)
    return abs(hand.wrist + along * way - point)
