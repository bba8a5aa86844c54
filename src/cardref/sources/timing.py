"""Turns a file's timestamps into seconds that never go back, and thins frames by them."""

from collections import deque
from math import floor, inf

FRAMES_PER_SECOND = 15
"""That are looked at."""
LONGEST_REORDERING = 1.0
"""Seconds by which frames are stored out of order. A clock that goes back by more was reset."""
LONGEST_GAP = 300.0
"""In a format whose clock may leap, such as MPEG-TS. In any other, a gap is a real pause."""


class Clock:
    def __init__(self, interval: float, zero: float | None = None, *, may_leap: bool) -> None:
        """`interval` is the usual time between frames. `zero` is given after a seek."""
        self.interval, self._may_leap = interval, may_leap
        self.zero = zero or 0.0
        """The timestamp that stands for 0 s."""
        self._is_set = zero is not None
        self.is_steady = True
        """Every frame so far has had a timestamp, and none has jumped."""
        self._now: float | None = None
        self._former_zero, self._reset_at = 0.0, -inf

    def tick(self, stamp: float | None) -> float:
        """The next frame's time."""
        due = 0.0 if self._now is None else self._now + self.interval
        if stamp is None:
            self.is_steady = False
            stamp = self.zero + due
        was_just_reset = due - self._reset_at <= LONGEST_REORDERING
        if was_just_reset:
            # After damage, a decoder lets out stale frames. They look like a reset, at first.
            self.zero = min(self.zero, self._former_zero, key=lambda zero: abs(stamp - zero - due))
        drift = stamp - self.zero - due
        has_jumped = drift < -LONGEST_REORDERING - self.interval or (
            self._may_leap and drift > LONGEST_GAP
        )
        if self._now is None:
            self.zero = self.zero if self._is_set else stamp
        elif has_jumped:
            if not was_just_reset:
                self._former_zero = self.zero
            self.zero, self._reset_at, self.is_steady = stamp - due, due, False
        self._now = max(stamp - self.zero, self._now or 0)
        return self._now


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
