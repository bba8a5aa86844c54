"""The last few seconds of hands and arms: when a spot was covered, and by whom."""

from collections import Counter, deque

import cv2
import numpy as np

from cardref.calibration.layout import Layout
from cardref.referee.table import Seat
from cardref.vision import quads
from cardref.vision.sighting import CoverMap, Scene
from cardref.vision.types import Floats, Quad

REMEMBERED_SECONDS = 4.0
REACH_SECONDS, RESTING_SECONDS = 0.6, 0.7
TOUCHED, BARE = 0.06, 0.12
"""Shares of a place: what a hand covers if it touches it, and too little to be or hide a card."""
AROUND = 1.5
"""Cards can be slid away by their very edge, so the watch is wider than the pile."""
FINGERTIPS = 1.0
"""In cards, from a pile's middle. The detector often finds a hand but not its fingers."""
SHOULDER_MM = 420
"""Beyond a player's row."""
PLAIN_HAND, PLAIN_MAJORITY = 0.4, 0.85
FEWEST_CELLS, FEWEST_FRAMES = 5, 2
WIDEST_ANGLE, LEAST_LEAD = np.radians(60), np.radians(20)


def is_bare(scene: Scene, quad: Quad) -> bool:
    if scene.hands.within(quad) >= BARE or (cards := scene.cards.within(quad)) >= 2 * BARE:
        return False
    # The map is coarse, so a card that lies close by spills over.
    around = quads.enlarged(quad, AROUND)
    return cards < BARE or any(quads.overlap(around, seen.quad) for seen in scene.sightings)


def is_all_card(scene: Scene, quad: Quad) -> bool:
    return scene.hands.within(quad) < TOUCHED and scene.cards.within(quad, outside=0) > 1 - BARE


def is_within_reach(scene: Scene, quad: Quad) -> bool:
    """Whether a hand is so near that its fingers may be on the card."""
    offsets = _points(scene.hands.odds > PLAIN_HAND, scene.hands) - quad.mean(axis=0)
    return bool((np.linalg.norm(offsets, axis=1) < FINGERTIPS * quads.length(quad)).any())


class Arms:
    """All corners here are in the picture's pixels."""

    def __init__(self) -> None:
        self._scenes: deque[Scene] = deque()

    def note(self, scene: Scene) -> None:
        self._scenes.append(scene)
        while scene.t - self._scenes[0].t > REMEMBERED_SECONDS:
            self._scenes.popleft()

    def last_bare(self, quad: Quad) -> float:
        bare = (scene.t for scene in reversed(self._scenes) if is_bare(scene, quad))
        return next(bare, self._scenes[-1].t - REMEMBERED_SECONDS)

    def whose(
        self, layout: Layout, quad: Quad, since: float, fewest: int = FEWEST_FRAMES
    ) -> Seat | None:
        """The one player whose arm has been over a spot since a time."""
        before = self._resting(since - REACH_SECONDS)
        votes = Counter(
            _owner(scene.hands, before, layout, quad)
            for scene in self._scenes
            if scene.t > since and scene.hands.within(quad) > TOUCHED
        )
        del votes[None]
        for seat, frames in votes.most_common(1):
            if frames >= max(fewest, PLAIN_MAJORITY * votes.total()):
                return seat
        return None

    def _resting(self, until: float) -> Floats:
        """What had been there for a while is a resting hand, or no hand at all."""
        late, early = (self._hands_at(t) for t in (until, until - RESTING_SECONDS))
        return np.minimum(late, early) if late.shape == early.shape else late

    def _hands_at(self, t: float) -> Floats:
        earlier = (scene for scene in reversed(self._scenes) if scene.t <= t)
        return next(earlier, self._scenes[0]).hands.odds


def _points(cells: Floats, cover: CoverMap) -> Floats:
    return (np.argwhere(cells)[:, ::-1] + 0.5) * cover.cell


def _owner(hands: CoverMap, before: Floats, layout: Layout, quad: Quad) -> Seat | None:
    """The seat towards which the far end of the arm lies."""
    new = (hands.odds > PLAIN_HAND) & (before < 0.25 if before.shape == hands.odds.shape else True)
    _, blobs = cv2.connectedComponents(new.astype(np.uint8))
    spot = np.zeros(blobs.shape, np.uint8)
    cv2.fillConvexPoly(spot, (quad / hands.cell - 0.5).round().astype(np.int32), 1)
    arm = np.isin(blobs, blobs[(spot > 0) & (blobs > 0)])
    centre = quad.mean(axis=0)
    offsets = (_points(arm, hands) - centre) @ [1, 1j]
    lengths = np.abs(offsets)
    far = offsets[lengths > max(0.7 * quads.length(quad), 0.5 * lengths.max(initial=0))]
    if len(far) < FEWEST_CELLS:
        return None
    # A short step, since a shoulder may be beyond the horizon or behind the camera.
    start = layout.plane.to_table(centre)
    rows = np.array(list(layout.rows.values()))
    shoulders = layout.middle + rows * (1 + SHOULDER_MM / np.linalg.norm(rows, axis=1))[:, None]
    ways = (layout.plane.to_picture(start + 0.1 * (shoulders - start)) - centre) @ [1, 1j]
    angles = np.abs(np.angle(far[:, None] / ways))
    nearest, second = np.sort(angles, axis=1).T[:2]
    clear = (nearest < WIDEST_ANGLE) & (second - nearest > LEAST_LEAD)
    votes = np.bincount(angles.argmin(axis=1)[clear], minlength=len(ways))
    return layout.seats[votes.argmax()] if votes.max() >= PLAIN_MAJORITY * len(far) else None
