"""Taught decks. Each is one PNG sheet of its 52 faces, a suit to a row."""

import io
import re
from pathlib import Path

import numpy as np
import PIL.Image
from PIL.PngImagePlugin import PngInfo

from cardref.errors import InputError, blamed_on
from cardref.referee.cards import DECK, Suit
from cardref.storage.home import data_folder
from cardref.storage.outputs import write_whole
from cardref.vision.looks import FACE
from cardref.vision.types import Image

VERSION_KEY, VERSION = "cardref deck", "1"
(WIDTH, HEIGHT), ROWS, COLUMNS = FACE.size, len(Suit), len(DECK) // len(Suit)


def deck_file(name: str) -> Path:
    if not re.fullmatch(r"\w[\w -]{0,39}", name):
        raise InputError(f"--name {name}", "use up to 40 letters, digits, spaces and hyphens")
    return data_folder() / "decks" / f"{name}.png"


def save_deck(path: Path, faces: Image) -> None:
    sheet = (
        faces.reshape(ROWS, COLUMNS, HEIGHT, WIDTH, 3).swapaxes(1, 2).reshape(ROWS * HEIGHT, -1, 3)
    )
    about, png = PngInfo(), io.BytesIO()
    about.add_text(VERSION_KEY, VERSION)
    PIL.Image.fromarray(sheet[..., ::-1]).save(png, "PNG", pnginfo=about)
    with blamed_on(path.parent, "made"):
        path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, png.getvalue())


def load_decks() -> tuple[Image, ...]:
    return tuple(map(_load, sorted((data_folder() / "decks").glob("[!.]*.png"))))


def _load(path: Path) -> Image:
    with blamed_on(path), PIL.Image.open(path) as stored:
        if stored.info.get(VERSION_KEY) != VERSION or stored.size != (
            COLUMNS * WIDTH,
            ROWS * HEIGHT,
        ):
            raise InputError(path, f"is not a deck of format version {VERSION}; move it away")
        sheet = np.asarray(stored.convert("RGB"))[..., ::-1]
    return (
        sheet.reshape(ROWS, HEIGHT, COLUMNS, WIDTH, 3).swapaxes(1, 2).reshape(-1, HEIGHT, WIDTH, 3)
    )
