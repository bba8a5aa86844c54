"""A video with the piles' cards and the calls drawn on, in a codec that browsers play."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from math import inf
from pathlib import Path

from cardref.errors import InputError, blamed_on
from cardref.formats import nameable
from cardref.storage.film import Film, is_footage
from cardref.storage.outputs import replacing
from cardref.vision.drawing import captioned, fitted, marked
from cardref.vision.sighting import Frame, Sighting

# OpenCV has no H.264 encoder. Its VP9, which MP4 needs, is seven times slower than its VP8.
FORMS = {".webm": ("VP80", 960), ".mp4": ("vp09", 640)}
CAPTION_SECONDS = 2.5


class Annotator:
    def __init__(self, film: Film, longest_side: int, target: Path) -> None:
        self._film, self._longest_side, self._target = film, longest_side, target
        self._caption = ("", -inf)

    def add(self, frame: Frame, cards: list[Sighting], calls: list[str]) -> None:
        if any(calls):
            self._caption = " ".join(filter(None, calls)), frame.t
        picture = fitted(marked(frame.picture, nameable(cards)), self._longest_side)
        words, said_at = self._caption
        picture = captioned(picture, words) if frame.t - said_at < CAPTION_SECONDS else picture
        with blamed_on(self._target, "written"):
            self._film.add(replace(frame, picture=picture))


@contextmanager
def annotating(path: Path, start: float) -> Iterator[Annotator]:
    if path.suffix.lower() not in FORMS:
        raise InputError(path, "give a name that ends in .webm, or in .mp4, which takes longer")
    codec, longest_side = FORMS[path.suffix.lower()]
    if path.is_file() and is_footage(path):
        raise InputError(path, "is a video that cardref did not make; choose another name")
    with replacing(path) as partial:
        with closing(Film(partial, codec, start)) as film:
            yield Annotator(film, longest_side, path)
        if not film.is_whole():
            raise InputError(path, "could not be written whole; the disk may be full")
