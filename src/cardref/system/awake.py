"""Keeps a laptop awake, though nobody touches it during a game."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from wakepy import keep


@contextmanager
def staying_awake() -> Iterator[None]:
    """The screen stays on too, since it shows the calls. A system that refuses is logged."""
    with keep.presenting(on_fail="pass") as mode:
        if not mode.active:
            logging.getLogger(__name__).info("Nothing here can keep the computer awake.")
        yield
