"""Thins a stream of frames by their timestamps."""

from math import floor


class Sampler:
    """Takes the first frame of each interval, so that every source yields the same moments."""

    def __init__(self, per_second: float) -> None:
        self._per_second = per_second
        self._interval = -1

    def wants(self, t: float) -> bool:
        interval = floor(t * self._per_second + 0.05)  # timestamps are rounded in the file
        wanted = interval > self._interval
        self._interval = max(interval, self._interval)
        return wanted
