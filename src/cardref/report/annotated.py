"""A video to share: the game's own picture and sound, with its names, score, cards and calls."""

from contextlib import suppress
from functools import cache
from math import inf
from pathlib import Path
from textwrap import wrap

import numpy as np
import PIL.Image
from PIL import ImageDraw, ImageFont

from cardref.games import display_of
from cardref.messages.errors import InputError, blamed_on
from cardref.output.secrecy import screened
from cardref.report.hands import with_hands
from cardref.session.session import Session
from cardref.sources.recording import Recording
from cardref.storage.clips import FORMS, Clip, is_footage
from cardref.storage.outputs import beside
from cardref.vision.drawing import fitted
from cardref.vision.sighting import Frame, Scene
from cardref.vision.types import Image
from cardref.voice.script import Script

ANNOTATED_SIDE = 1280
CAPTION_SECONDS, LETTERS_A_SECOND = 2.5, 20
LETTERS_A_LINE = 56
FONTS = ("DejaVuSans-Bold.ttf", "arialbd.ttf", "Arial Bold.ttf")
"""One that each system has. Pillow's own has too few letters for many names."""


class Annotator:
    """Its file takes its name only on `save`, which is also when a failed write is raised."""

    def __init__(self, path: Path, video: Recording, start: float, *, hands: bool = False) -> None:
        if path.suffix.lower() not in FORMS:
            raise InputError(path, "give a name that ends in .webm, or in .mp4, which iPhones play")
        if path.is_file() and is_footage(path):
            raise InputError(path, "is a video that cardref did not make; choose another name")
        self._path, self._partial = path, beside(path)
        self._clip = Clip(self._partial, start, sound_of=video.parts)
        self._draws_hands = hands
        self._failure: OSError | None = None
        self._caption, self._shown_until = "", -inf

    def add(self, frame: Frame, scene: Scene, session: Session, calls: list[str]) -> None:
        if self._failure:
            return
        if any(calls):
            self._caption = " ".join(filter(None, calls))
            self._shown_until = frame.t + max(
                CAPTION_SECONDS, len(self._caption) / LETTERS_A_SECOND
            )
        picture = screened(scene, session).drawn_on(fitted(frame.picture, ANNOTATED_SIDE), scene)
        if self._draws_hands:
            picture = with_hands(picture, session, picture.shape[1] / scene.size[0])
        caption = self._caption if frame.t < self._shown_until else ""
        try:
            self._clip.add(Frame(frame.t, _lettered(picture, scoreboard(session), caption)))
        except OSError as error:
            self._failure = error

    def save(self) -> None:
        with blamed_on(self._path, "written"):
            if self._failure:
                raise self._failure
            if self._clip.is_empty:
                raise InputError(self._path, "is not made, since that stretch has no frame")
            self._clip.close()
            self._partial.replace(self._path)

    def close(self) -> None:
        with suppress(OSError):
            self._clip.close()
        self._partial.unlink(missing_ok=True)


def scoreboard(session: Session) -> str:
    if not session.umpire:
        return ""
    script, game = Script(session.umpire.match.record.players), session.umpire.shown_game
    display = display_of(game)
    scores = ", ".join(f"{script.name(seat)} {display.score(seat)}" for seat in game.seats)
    return f"{display.score_title}: {scores}"


def _lettered(picture: Image, heading: str, caption: str) -> Image:
    """With a heading along the top, and a caption along the bottom."""
    height, width = picture.shape[:2]
    canvas = PIL.Image.fromarray(picture)
    pen, font = ImageDraw.Draw(canvas, "RGBA"), _font(round(1.5 * width / LETTERS_A_LINE))
    line_height = 2.2 * width / LETTERS_A_LINE
    above, below = wrap(heading, LETTERS_A_LINE), wrap(caption, LETTERS_A_LINE)
    for lines, top in ((above, 0), (below, height - len(below) * line_height)):
        for number, line in enumerate(lines):
            middle = width / 2, top + (number + 0.5) * line_height
            reach = font.getlength(line) / 2 + line_height / 2, line_height / 2
            corners = np.subtract(middle, reach).tolist() + np.add(middle, reach).tolist()
            pen.rectangle(corners, (0, 0, 0, 170))
            pen.text(middle, line, "white", font, anchor="mm")
    return np.asarray(canvas)


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    for name in FONTS:
        with suppress(OSError):
            return ImageFont.truetype(name, size)
    return ImageFont.load_default(size)
