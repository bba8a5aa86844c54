"""Turns a file's timestamps into seconds from its first frame, which never go back."""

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

    def tick(self, stamp: float | None) -> float:
        """The next frame's time."""
        due = 0.0 if self._now is None else self._now + self.interval
        if stamp is None:
            self.is_steady = False
            stamp = self.zero + due
        drift = stamp - self.zero - due
        has_jumped = drift < -LONGEST_REORDERING - self.interval or (
            self._may_leap and drift > LONGEST_GAP
        )
        if self._now is None or has_jumped:
            self.is_steady &= self._now is None
            self.zero = stamp - due
        self._now = max(stamp - self.zero, self._now or 0)
        return self._now

    def set_to(self, stamp: float) -> float:
        """After a seek."""
        self._now = stamp - self.zero
        return self._now
