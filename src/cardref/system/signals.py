"""The signals that ask a program to stop."""

import signal
from collections.abc import Callable
from types import FrameType

from cardref.system.traits import this_system


def on_stop(handler: Callable[[int, FrameType | None], object]) -> None:
    """For Ctrl-C, `kill` and a closed terminal. Under `nohup`, that last stays ignored."""
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, handler)
    hang_up = signal.Signals[this_system().hang_up]
    if signal.getsignal(hang_up) is not signal.SIG_IGN:
        signal.signal(hang_up, handler)
