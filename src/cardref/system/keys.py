"""The keys that are pressed in the terminal, read without waiting and without Enter."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

if sys.platform == "win32":
    import msvcrt

    @contextmanager
    def _terminal() -> Iterator[Callable[[], str]]:
        def pressed() -> str:
            keys = ""
            while msvcrt.kbhit():
                keys += msvcrt.getwch()
            # An arrow or a function key is one of these, and then a letter. The second is also à.
            return "" if keys[-2:-1] in {"\0", "\xe0"} else keys[-1:]

        yield pressed

else:
    import select
    import termios
    import tty

    @contextmanager
    def _terminal() -> Iterator[Callable[[], str]]:
        terminal = sys.stdin.fileno()

        def is_ours() -> bool:
            """A job in the background would be stopped for touching it."""
            try:
                return os.tcgetpgrp(terminal) == os.getpgrp()
            except OSError:  # it has been closed, or is not this process's own
                return False

        def pressed() -> str:
            if not (is_ours() and select.select([terminal], [], [], 0)[0]):
                return ""
            keys = os.read(terminal, 64).decode(errors="ignore")
            return "" if keys.startswith("\x1b") else keys[:1]  # the code of F1 has an O in it

        before = termios.tcgetattr(terminal)
        if is_ours():
            tty.setcbreak(terminal)
        try:
            yield pressed
        finally:
            if is_ours():
                termios.tcsetattr(terminal, termios.TCSAFLUSH, before)


def no_key() -> str:
    return ""


@contextmanager
def keyboard() -> Iterator[Callable[[], str]]:
    """Gives a function that returns the key which has been pressed, or else nothing."""
    if sys.stdin and sys.stdin.isatty():
        with _terminal() as pressed:
            yield pressed
    else:
        yield no_key
