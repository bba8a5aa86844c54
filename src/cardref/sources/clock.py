"""Turns a file's timestamps into seconds from its first frame, which never go back."""

from math import inf

LONGEST_REORDERING = 1.0
"""Seconds by which frames are stored out of order. A clock that goes back by more was reset."""
LONGEST_GAP = 300.0
"""In a format whose clock may leap, such as MPEG-TS. In any other, a gap is a real pause."""


class Clock:
    def __init__(self, interval: float, *, may_leap: bool) -> None:
        """`interval` is the usual time between frames."""
        self.interval, self._may_leap = interval, may_leap
        self.zero = 0.0
        """The timestamp that stands for 0 s."""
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
            self.zero = stamp
        elif has_jumped:
            if not was_just_reset:
                self._former_zero = self.zero
            self.zero, self._reset_at, self.is_steady = stamp - due, due, False
        self._now = max(stamp - self.zero, self._now or 0)
        return self._now

    def set_to(self, stamp: float) -> float:
        """After a seek."""
        self._now, self._reset_at = stamp - self.zero, -inf
        return self._now
