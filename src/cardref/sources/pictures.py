"""Pictures on disk."""

import warnings
from importlib import import_module
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
from PIL import ImageOps, UnidentifiedImageError

from cardref.errors import InputError, readable
from cardref.vision.types import Image

MOST_MEGAPIXELS = 120
PILLOW_ERRORS = (OSError, SyntaxError, ValueError, EOFError, RuntimeError)
HEIF_BRANDS = {b"ftyp" + brand for brand in (b"heic", b"heix", b"heim", b"heis", b"mif1")}


def load_picture(name: str) -> Image | None:
    """The picture, upright; or None if the file is something else, such as a video."""
    path = readable(name)
    _enable_heif(path)
    too_large = InputError(name, f"the picture has more than {MOST_MEGAPIXELS} megapixels")
    try:
        with warnings.catch_warnings(action="ignore"), PIL.Image.open(path) as stored:
            if stored.format == "MPEG":
                return None
            if stored.width * stored.height > MOST_MEGAPIXELS * 1e6:
                raise too_large
            return _as_bgr(ImageOps.exif_transpose(stored) or stored)
    except UnidentifiedImageError:
        return None
    except PIL.Image.DecompressionBombError:
        raise too_large from None
    except PILLOW_ERRORS as error:
        raise InputError(name, f"the picture is damaged ({error})") from None


def _enable_heif(path: Path) -> None:
    """Only when a file needs it: the decoder is slow to load."""
    with path.open("rb") as file:
        if file.read(12)[4:] in HEIF_BRANDS:
            import_module("pillow_heif").register_heif_opener()


def _as_bgr(picture: PIL.Image.Image) -> Image:
    if picture.mode.startswith("I"):  # Pillow would clip 16 bits of grey to white
        picture = PIL.Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if picture.has_transparency_data:
        table = PIL.Image.new("RGBA", picture.size, "grey")
        picture = PIL.Image.alpha_composite(table, picture.convert("RGBA"))
    return cv2.cvtColor(np.asarray(picture.convert("RGB")), cv2.COLOR_RGB2BGR)
