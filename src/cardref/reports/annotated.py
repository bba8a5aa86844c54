"""A video to share: the game's own picture and sound, with its names, score, cards and calls."""

from collections import deque
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cache
from math import inf
from pathlib import Path
from textwrap import wrap

import numpy as np
import PIL.Image
from PIL import ImageDraw, ImageFont

from cardref.catalogue import tr
from cardref.console import progress_bar
from cardref.errors import InputError
from cardref.games import display_of
from cardref.referee.rules import GameName
from cardref.reports import secrecy
from cardref.reports.hands import HandMark, hand_marks, with_hands
from cardref.session.session import Session
from cardref.sources.timing import FRAMES_PER_SECOND
from cardref.sources.video import Recording
from cardref.storage.videos import ENCODINGS, Clip
from cardref.vision.drawing import fitted
from cardref.vision.sighting import Frame, Scene
from cardref.vision.types import Image
from cardref.voice.script import Script

ANNOTATED_SIDE = 1280
CAPTION_SECONDS, LETTERS_A_SECOND = 2.5, 20
LETTERS_A_LINE = 56
FONTS = ("DejaVuSans-Bold.ttf", "arialbd.ttf", "Arial Bold.ttf")
"""One that each system has. Pillow's own has too few letters for many names."""
DEALING_SECONDS = 120.0
"""Before a game is known, in which its cards are taken to be shuffled and dealt."""


@dataclass
class _Overlay:
    """All that is drawn on one frame."""

    t: float
    heading: str
    caption: str
    hands: list[HandMark]
    game: GameName | None
    screening: secrecy.Screening | None = None


class Annotator:
    """It notes what the referee sees, and draws only afterwards, when it knows what came next."""

    def __init__(self, path: Path, *, hands: bool = False) -> None:
        if path.suffix.lower() not in ENCODINGS:
            raise InputError(path, tr("output.video_suffix"))
        self.path, self._draws_hands = path, hands
        self._caption, self._shown_until = "", -inf
        self._overlays: list[_Overlay] = []
        self._unscreened: deque[tuple[_Overlay, Scene, list[secrecy.Spot]]] = deque()

    def add(self, scene: Scene, session: Session, words: str) -> None:
        if words:
            self._caption = words
            self._shown_until = scene.t + max(CAPTION_SECONDS, len(words) / LETTERS_A_SECOND)
        caption = self._caption if scene.t < self._shown_until else ""
        hands = hand_marks(session) if self._draws_hands else []
        overlay = _Overlay(scene.t, scoreboard(session), caption, hands, session.known_game)
        self._overlays.append(overlay)
        spots = secrecy.spots_of(session) if session.is_watching else []
        self._unscreened.append((overlay, scene, spots))
        if len(self._unscreened) >= secrecy.HINDSIGHT_FRAMES:
            self._screen_the_oldest()

    def film(self, video: Recording, start: float, end: float, file: Path) -> None:
        """Raises OSError if the disk refuses it."""
        if not self._overlays:
            raise InputError(self.path, tr("output.no_frames"))
        while self._unscreened:
            self._screen_the_oldest()
        self._name_the_deals()
        overlays = progress_bar("terminal.drawing", self._overlays)
        with closing(Clip(file, start, sound_of=video.parts)) as clip:
            frames = video.frames(FRAMES_PER_SECOND, start, end)
            for overlay, frame in zip(overlays, frames, strict=False):
                clip.add(Frame(frame.t, _drawn(frame, overlay)))

    def _screen_the_oldest(self) -> None:
        spots = [spot for *_, known in self._unscreened for spot in known]
        overlay, scene, _ = self._unscreened.popleft()
        overlay.screening = secrecy.by_place(scene, spots) if spots else secrecy.at_rest(scene)

    def _name_the_deals(self) -> None:
        """What comes just before a game is known is part of that game."""
        game, known_at = None, inf
        for overlay in reversed(self._overlays):
            if overlay.game:
                game, known_at = overlay.game, overlay.t
            elif known_at - overlay.t < DEALING_SECONDS:
                overlay.game = game


def _drawn(frame: Frame, overlay: _Overlay) -> Image:
    assert overlay.screening
    picture = fitted(frame.picture, ANNOTATED_SIDE)
    picture = overlay.screening.drawn_on(picture, blurs=secrecy.has_secrets(overlay.game))
    if overlay.hands:
        picture = with_hands(picture, overlay.hands, picture.shape[1] / frame.picture.shape[1])
    return _lettered(picture, overlay.heading, overlay.caption)


def scoreboard(session: Session) -> str:
    if not session.umpire:
        return ""
    script, game = Script(session.umpire.sheet.record.players), session.umpire.shown_game
    display = display_of(game)
    scores = " ".join(script.counts((seat, display.score(seat)) for seat in game.seats))
    return tr("list.labelled", label=display.score_title, text=scores)


def _lettered(picture: Image, heading: str, caption: str) -> Image:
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
