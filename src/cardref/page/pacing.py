"""Paces the camera's picture on the page, so that it costs a small share of the refereeing."""

import time

SHARE = 0.04
"""Of this process's time on the processor."""
SERVING_SECONDS = 0.002
"""What a request costs besides its picture."""
QUICKEST, SLOWEST = 0.12, 1.5
MEMORY = 0.7


class Pacer:
    def __init__(self) -> None:
        self._clocks = time.monotonic(), time.process_time()
        self._load = 0.5
        """In cores, lately."""

    def rest_after(self, cost: float) -> float:
        """The seconds until the next picture, after one that took `cost` of the processor's."""
        (then, used_then), self._clocks = self._clocks, (time.monotonic(), time.process_time())
        now, used = self._clocks
        load = (used - used_then) / max(now - then, QUICKEST)
        self._load = MEMORY * self._load + (1 - MEMORY) * load
        rest = (cost + SERVING_SECONDS) / (SHARE * max(self._load, 0.01))
        return min(max(rest, QUICKEST), SLOWEST)
