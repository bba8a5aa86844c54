"""What a camera and a stream have in common."""

from typing import Protocol

from cardref.vision.types import Image

PATIENCE_SECONDS = 4.0
"""For which a feed may send nothing, before it is opened again."""


class Feed(Protocol):
    def advance(self) -> bool:
        """Waits for the next picture. False if the feed has stopped."""

    def picture(self) -> Image: ...

    def close(self) -> None: ...
