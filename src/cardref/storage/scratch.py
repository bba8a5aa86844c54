"""Folders for unblurred video that is needed only for a while. None outlasts the next start."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex

from cardref.messages.errors import blamed_on
from cardref.storage.home import cache_folder
from cardref.storage.locks import InUseError, Lock

PREFIX = "video-"
VIDEO, CLIP = "video", "clip.mkv"
"""All that such a folder ever holds."""


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """In the cache, since the system's temporary folder may be in memory."""
    folder = cache_folder() / f"{PREFIX}{token_hex(4)}"
    with Lock(folder):
        with blamed_on(folder.parent, "written"):
            folder.mkdir(mode=0o700, parents=True)
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def sweep_scratch() -> None:
    """Deletes those that a cardref left when it was killed."""
    with suppress(OSError):
        for folder in cache_folder().glob(f"{PREFIX}{'?' * 8}"):
            with suppress(InUseError, OSError), Lock(folder):
                if {each.name for each in folder.iterdir()} <= {VIDEO, CLIP}:
                    shutil.rmtree(folder)
