"""The last few seconds of hands and arms: whose was over a spot, and how often one is missed."""

from collections import Counter, deque
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import cv2
import numpy as np

from cardref.calibration.layout import Layout
from cardref.calibration.look import Look, Shows
from cardref.calibration.movement import Steadier
from cardref.referee.table import Seat
from cardref.tracking import parameters
from cardref.vision import quads
from cardref.vision.sighting import CoverMap, Scene, Sighting
from cardref.vision.types import Floats, Quad

REMEMBERED_SECONDS = 4.0
REACH_SECONDS, RESTING_SECONDS = 0.7, 0.7
TOUCHED, AROUND = 0.04, 1.5
"""The share of a spot that a hand covers if it is there, and the spot's size in cards."""
SHOULDER_MM = 420
"""Beyond a player's row."""
PLAIN_HAND, PLAIN_MAJORITY = 0.4, 0.85
FEWEST_CELLS = 5
WIDEST_ANGLE, LEAST_LEAD = np.radians(60), np.radians(20)
SLAPPED, SLAP_SECONDS = 0.3, 0.8
"""The share of a pile that a slap covers, and for how long. Laying a card is quicker."""
FIRST_FRAMES = 2
"""In which a hand must be alone on a pile, to have plainly been the first."""


class Touch(NamedTuple):
    t: float
    seat: Seat | None
    """None if two hands came together."""


class Arms:
    def __init__(self, camera: Steadier) -> None:
        self._camera = camera
        self._scenes: deque[Scene] = deque()
        self._held: set[Sighting] = set()
        self._found: deque[bool] = deque(maxlen=100)
        self.likelihoods = lru_cache(maxsize=64)(self._likelihoods)

    @property
    def missed(self) -> float:
        """How often the detector has lately found no hand near a card that a finger was on."""
        return (self._found.count(False) + 0.001) / (len(self._found) + 3)

    def note(self, scene: Scene) -> None:
        self._scenes.append(scene)
        while scene.t - self._scenes[0].t > REMEMBERED_SECONDS:
            self._scenes.popleft()
        held = {seen for seen in scene.sightings if seen.under_hand and not seen.under_card}
        for seen in held - self._held:
            self._found.append(scene.hands.within(quads.enlarged(seen.quad, 3), 0) > TOUCHED / 2)
        self._held = held

    def glares(self, look: Look) -> bool:
        return self._scenes[-1].glare.within(self._camera.in_picture(look.quad), 0) > 0.5

    def first_hand_on(self, layout: Layout, look: Look, since: float) -> Touch | None:
        """The first hand to come to rest on a pile."""
        quad, resting = self._camera.in_picture(look.quad), self._resting(since - REACH_SECONDS)
        later = (scene for scene in self._scenes if scene.t > since)
        for is_covered, group in groupby(later, lambda s: s.hands.within(quad, 0) > SLAPPED):
            run = list(group)
            if is_covered and run[-1].t - run[0].t >= SLAP_SECONDS:
                owners = {self._owner(s.hands, resting, layout, quad) for s in run[:FIRST_FRAMES]}
                return Touch(run[0].t, owners.pop() if len(owners) == 1 else None)
        return None

    def _likelihoods(
        self, layout: Layout, look: Look, seconds: float = REACH_SECONDS
    ) -> dict[Seat, float]:
        """For each player, how likely the arms are in a look's last `seconds`, if they made it."""
        quad = self._camera.in_picture(look.quad)
        quad = quads.enlarged(quad, AROUND) if look.shows is Shows.BARE else quad
        since = look.first_seen - seconds
        resting = self._resting(look.first_seen - 1.5 * REACH_SECONDS)
        votes = Counter(
            self._owner(scene.hands, resting, layout, quad)
            for scene in self._scenes
            if since < scene.t <= look.first_seen + 0.1 and scene.hands.within(quad, 0) > TOUCHED
        )
        del votes[None]
        least = max(self.missed**2 * parameters.WRONG_ARM, parameters.UNKNOWN)
        most = max(votes.values(), default=0)
        return {
            seat: max(parameters.WRONG_ARM ** (most / (1 + votes[seat])), least)
            if votes[seat] < most
            else 1
            for seat in layout.seats
        }

    def _resting(self, until: float) -> Floats:
        """What had been there for a while is a resting hand, or no hand at all."""
        late, early = (self._hands_at(t) for t in (until, until - RESTING_SECONDS))
        return np.minimum(late, early) if late.shape == early.shape else late

    def _hands_at(self, t: float) -> Floats:
        earlier = (scene for scene in reversed(self._scenes) if scene.t <= t)
        return next(earlier, self._scenes[0]).hands.shares

    def _owner(self, hands: CoverMap, resting: Floats, layout: Layout, quad: Quad) -> Seat | None:
        """The seat towards which the far end of the arm lies."""
        new = hands.shares > PLAIN_HAND
        if resting.shape == new.shape:
            new &= resting < 0.25
        _, blobs = cv2.connectedComponents(new.astype(np.uint8))
        spot = np.zeros(blobs.shape, np.uint8)
        cv2.fillConvexPoly(spot, (quad / hands.cell - 0.5).round().astype(np.int32), 1)
        arm = np.isin(blobs, blobs[(spot > 0) & (blobs > 0)])
        centre = quad.mean(axis=0)
        offsets = ((np.argwhere(arm)[:, ::-1] + 0.5) * hands.cell - centre) @ [1, 1j]
        lengths = np.abs(offsets)
        far = offsets[lengths > max(0.7 * quads.length(quad), 0.5 * lengths.max(initial=0))]
        if len(far) < FEWEST_CELLS:
            return None
        # A short step, since a shoulder may be beyond the horizon or behind the camera.
        start = layout.plane.to_table(self._camera.steadied(centre))
        rows = np.array(list(layout.rows.values()))
        shoulders = layout.middle + rows * (1 + SHOULDER_MM / np.linalg.norm(rows, axis=1))[:, None]
        steps = layout.plane.to_picture(start + 0.1 * (shoulders - start))
        ways = (self._camera.in_picture(steps) - centre) @ [1, 1j]
        angles = np.abs(np.angle(far[:, None] / ways))
        nearest, second = np.sort(angles, axis=1).T[:2]
        clear = (nearest < WIDEST_ANGLE) & (second - nearest > LEAST_LEAD)
        votes = np.bincount(angles.argmin(axis=1)[clear], minlength=len(ways))
        return layout.seats[votes.argmax()] if votes.max() >= PLAIN_MAJORITY * len(far) else None
