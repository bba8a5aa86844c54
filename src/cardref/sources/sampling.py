"""Thins a stream of frames by their timestamps."""

from collections import deque
from math import floor

MOST_REORDERED = 16
"""The frames by which a file's order can differ from the order of showing."""


class Sampler:
    """Takes the first frame of each interval, so that every source yields the same moments."""

    def __init__(self, per_second: float, start: float = 0) -> None:
        self._per_second, self._start = per_second, start
        self._interval = -1
        self._foreseen: deque[float] = deque(maxlen=MOST_REORDERED)

    def wants(self, t: float) -> bool:
        if t < self._start:
            return False
        interval = self._interval_of(t)
        wanted = interval > self._interval
        self._interval = max(interval, self._interval)
        return wanted

    def may_want(self, t: float) -> bool:
        """The same question of a frame that is not decoded yet. Those come out of order."""
        if t < self._start:
            return False
        earlier = {self._interval_of(other) for other in self._foreseen if other < t}
        self._foreseen.append(t)
        return self._interval_of(t) not in earlier

    def _interval_of(self, t: float) -> int:
        return floor(t * self._per_second + 0.05)  # timestamps are rounded in the file
