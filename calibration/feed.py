"""Whether the frames come often enough to follow a game, and show it as it goes on."""

from collections import deque
from itertools import pairwise

from cardref.vision.sighting import Scene

FEWEST_A_SECOND = 4.5
"""With fewer, a card is played between one frame and the next but one."""
WATCHED_SECONDS = 4.0
FROZEN_SECONDS = 2.0
STAND_BY_SECONDS = 1.5
BLACK = 0.05
"""A picture as dark as this is a covered lens."""


class FrameRate:
    def __init__(self) -> None:
        self._times: deque[float] = deque()

    def note(self, t: float) -> None:
        self._times.append(t)
        while len(self._times) > 4 and t - self._times[1] >= WATCHED_SECONDS:
            self._times.popleft()

    @property
    def is_too_low(self) -> bool:
        """Most of the latest frames have come too far apart. One break is no low rate."""
        times = list(self._times)
        if not times or times[-1] - times[0] < WATCHED_SECONDS:
            return False
        late = sum(later - t > 1 / FEWEST_A_SECOND for t, later in pairwise(times))
        return late >= 3 and 2 * late >= len(times)


def is_frozen(scene: Scene, seconds: float = FROZEN_SECONDS) -> bool:
    return scene.has_grain and scene.unchanged_for >= seconds and scene.brightness > BLACK


def is_stand_by(scene: Scene) -> bool:
    """Whether it is a fixed picture with no cards, as a virtual camera shows when it is idle."""
    has_faces = any(seen.reading and seen.reading.named.rank for seen in scene.sightings)
    is_fixed = scene.unchanged_for >= STAND_BY_SECONDS and not scene.has_moved
    return is_fixed and scene.brightness > BLACK and not has_faces
