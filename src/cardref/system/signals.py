"""The signals that ask a program to stop."""

import signal
from collections.abc import Callable
from types import FrameType

HANG_UP = getattr(signal, "SIGHUP", None) or signal.Signals["SIGBREAK"]
"""What a terminal that is closed sends. The second is Windows'."""


def on_stop(handler: Callable[[int, FrameType | None], object]) -> None:
    """For Ctrl-C, `kill` and a closed terminal. Under `nohup`, that last stays ignored."""
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, handler)
    if signal.getsignal(HANG_UP) is not signal.SIG_IGN:
        signal.signal(HANG_UP, handler)
