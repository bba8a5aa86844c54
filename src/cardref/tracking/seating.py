"""Whose hand a track is, by where its arm comes from."""

from functools import lru_cache

import numpy as np

from cardref.referee.table import Seat
from cardref.tracking.hands import HandPose, HandTrack
from cardref.tracking.layout import Layout
from cardref.vision.types import Floats, in_pixels

BEHIND_THE_ROW_MM, BEHIND_THE_WRIST_MM = 300, 200
"""Where a player's elbows are: at least so far behind each."""
ELBOWS_MM = 240
"""To each side of the player's middle."""
FOREARM_ERROR = np.radians(17)
REACH_MM, STRETCH_MM = 480, 110
"""From a player's elbows to a wrist: what is easy, and the spread of what is more."""
ONLOOKER = 0.02
"""How likely an onlooker's arm is, from any side, beside a player's from the right one."""
BEFORE, AFTER = 0.8, 0.1
"""Seconds around a touch, whose poses tell whose hand it was."""
INDEPENDENT_POSES = 2.5
"""What all those poses count for at most, since they share their errors."""


class Seating:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        rows = np.array(list(layout.rows.values())) @ [1, 1j]
        self._outward, self._depths = rows / np.abs(rows), np.abs(rows)
        self._log_likelihoods = lru_cache(maxsize=1024)(self._of_pose)

    def of(self, hand_track: HandTrack, t: float) -> dict[Seat, float]:
        """The probability of each seat. What is left over is that of an onlooker."""
        poses = hand_track.during(t - BEFORE, t + AFTER)[::-2] or [hand_track.last]
        weights = np.array([pose.score * min(abs(pose.forearm), 1) for pose in poses])
        mean = weights @ [self._log_likelihoods(pose) for pose in poses] / (weights.sum() or 1)
        odds = np.exp(mean * min(1 + weights.sum(), INDEPENDENT_POSES))
        shares = odds / (odds.sum() + ONLOOKER)
        return dict(zip(self._layout.seats, shares.tolist(), strict=True))

    def likeliest(self, hand_track: HandTrack, t: float) -> Seat | None:
        """None for an onlooker's hand, or for one that may be either of two players'."""
        shares = self.of(hand_track, t)
        return next((seat for seat, share in shares.items() if share > 0.5), None)

    def _of_pose(self, pose: HandPose) -> Floats:
        """Angles are taken in the picture, where a raised arm is least distorted."""
        layout = self._layout
        pixel = in_pixels([pose.wrist.real, pose.wrist.imag])
        offset = complex(*(layout.plane.to_table(pixel) - layout.middle))
        # From a low camera, a raised wrist seems to be far across the room.
        offset /= max(abs(offset) / (self._depths.max() + BEHIND_THE_WRIST_MM), 1)
        at = offset / self._outward
        depths = np.maximum(self._depths + BEHIND_THE_ROW_MM, at.real + BEHIND_THE_WRIST_MM)
        to_elbows = (depths - at + [[1j * ELBOWS_MM], [-1j * ELBOWS_MM]]) * self._outward
        # A short step, since an elbow may be beyond the horizon or behind the camera.
        points = offset + np.vstack([0.05 * to_elbows, 0 * at])
        pixels = layout.plane.to_picture(layout.middle + np.dstack([points.real, points.imag]))
        one, other = (pixels[:2] - pixels[2]) @ [1, 1j]
        half = np.angle(other / one) / 2
        off = np.abs(np.angle(pose.forearm / (one * np.exp(1j * half)))) - np.abs(half)
        stretch = depths - at.real - REACH_MM
        errors = np.maximum([off / FOREARM_ERROR, stretch / STRETCH_MM], 0)
        return np.asarray(-2.5 * np.log1p(errors**2 / 4).sum(axis=0))  # Student's t: slips happen
