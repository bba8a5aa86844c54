"""Pictures on disk."""

import warnings
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import PIL.Image
from PIL import ExifTags, ImageOps, UnidentifiedImageError

from cardref.catalogue import tr
from cardref.errors import InputError, readable
from cardref.vision.types import Image

MOST_MEGAPIXELS, USEFUL_MEGAPIXELS = 120, 30
STRIP_ROWS = 256
PILLOW_ERRORS = (OSError, SyntaxError, ValueError, EOFError, RuntimeError)
HEIF_BRANDS = {b"ftyp" + brand for brand in (b"heic", b"heix", b"heim", b"heis", b"mif1")}


class Photo(NamedTuple):
    picture: Image
    """Upright."""
    reduction: int
    """The file's pixels along the side of one of the picture's."""


def load_photo(name: str) -> Photo | None:
    """None if the file is something else, such as a video."""
    path = readable(name)
    _enable_heif(path)
    too_large = InputError(name, tr("picture.too_large", most=MOST_MEGAPIXELS))
    try:
        with warnings.catch_warnings(action="ignore"), PIL.Image.open(path) as stored:
            if stored.format == "MPEG":
                return None
            if stored.width * stored.height > MOST_MEGAPIXELS * 1e6:
                raise too_large
            is_vast = stored.width * stored.height > USEFUL_MEGAPIXELS * 1e6
            picture = _halved(stored) if is_vast else stored
            return Photo(_as_bgr(ImageOps.exif_transpose(picture) or picture), 1 + is_vast)
    except UnidentifiedImageError:
        return None
    except PIL.Image.DecompressionBombError:
        raise too_large from None
    except PILLOW_ERRORS as error:
        raise InputError(name, tr("picture.damaged", why=error)) from None


def _enable_heif(path: Path) -> None:
    """Only when a file needs it: the decoder is slow to load."""
    with path.open("rb") as file:
        if file.read(12)[4:] in HEIF_BRANDS:
            import_module("pillow_heif").register_heif_opener()


def _halved(stored: PIL.Image.Image) -> PIL.Image.Image:
    """With no copy at full size. A JPEG is never even decoded at that."""
    whole = stored.size
    stored.draft(None, (whole[0] // 2, whole[1] // 2))
    if stored.size != whole:
        return stored
    stored.load()
    width, height = stored.size
    half = PIL.Image.new("RGB", (-(-width // 2), -(-height // 2)))
    for top in range(0, height, STRIP_ROWS):
        strip = stored.crop((0, top, width, min(top + STRIP_ROWS, height)))
        half.paste(_as_rgb(strip).reduce(2), (0, top // 2))
    orientation = ExifTags.Base.Orientation
    half.getexif()[orientation] = stored.getexif().get(orientation, 1)
    stored.close()
    return half


def _as_bgr(picture: PIL.Image.Image) -> Image:
    return cv2.cvtColor(np.asarray(_as_rgb(picture)), cv2.COLOR_RGB2BGR)


def _as_rgb(picture: PIL.Image.Image) -> PIL.Image.Image:
    if picture.mode.startswith("I"):  # Pillow would clip 16 bits of grey to white
        picture = PIL.Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if picture.has_transparency_data:
        table = PIL.Image.new("RGBA", picture.size, "grey")
        picture = PIL.Image.alpha_composite(table, picture.convert("RGBA"))
    return picture.convert("RGB")
