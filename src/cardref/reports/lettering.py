"""The score and the calls, as they are written on a video to share."""

from contextlib import suppress
from functools import cache
from math import inf
from textwrap import wrap

import numpy as np
import PIL.Image
from PIL import ImageDraw, ImageFont

from cardref.catalogue import tr
from cardref.games import display_of
from cardref.referee import Game
from cardref.vision.types import Image
from cardref.voice.script import Script

CAPTION_SECONDS, LETTERS_A_SECOND = 2.5, 20
LETTERS_A_LINE = 56
FONTS = ("DejaVuSans-Bold.ttf", "arialbd.ttf", "Arial Bold.ttf")
"""One that each system has. Pillow's own has too few letters for many names."""


class Caption:
    """The last words that were said, for as long as it takes to read them."""

    def __init__(self) -> None:
        self._words, self._until = "", -inf

    def say(self, words: str, t: float) -> None:
        if words:
            self._words = words
            self._until = t + max(CAPTION_SECONDS, len(words) / LETTERS_A_SECOND)

    def at(self, t: float) -> str:
        return self._words if t < self._until else ""


def scoreboard(game: Game, script: Script) -> str:
    display = display_of(game)
    scores = " ".join(script.counts((seat, display.score(seat)) for seat in game.seats))
    return tr("list.labelled", label=display.score_title, text=scores)


def lettered(picture: Image, heading: str, caption: str) -> Image:
    """With a heading along the top, and a caption along the bottom."""
    height, width = picture.shape[:2]
    canvas = PIL.Image.fromarray(picture)
    pen, font = ImageDraw.Draw(canvas, "RGBA"), _font(round(1.5 * width / LETTERS_A_LINE))
    line_height = 2.2 * width / LETTERS_A_LINE
    above, below = wrap(heading, LETTERS_A_LINE), wrap(caption, LETTERS_A_LINE)
    for lines, top in ((above, 0), (below, height - len(below) * line_height)):
        for number, line in enumerate(lines):
            x, y = width / 2, top + (number + 0.5) * line_height
            across, up = font.getlength(line) / 2 + line_height / 2, line_height / 2
            pen.rectangle((x - across, y - up, x + across, y + up), (0, 0, 0, 170))
            pen.text((x, y), line, "white", font, anchor="mm")
    return np.asarray(canvas)


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    for name in FONTS:
        with suppress(OSError):
            return ImageFont.truetype(name, size)
    return ImageFont.load_default(size)
