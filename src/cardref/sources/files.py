"""Pictures and videos on disk."""

import warnings
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
from PIL import ImageOps, UnidentifiedImageError

from cardref.errors import InputError
from cardref.sources.sampling import Sampler
from cardref.vision.sighting import Frame
from cardref.vision.types import Image

MOST_MEGAPIXELS = 120
TEXT_CODEC = int.from_bytes(b"ansi", "little")  # FFmpeg will "play" a text file


def load_picture(name: str) -> Image | None:
    """The picture, upright; or None if the file is something else, such as a video."""
    path = _readable(name)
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
    except (OSError, SyntaxError, ValueError) as error:
        raise InputError(name, f"the picture is damaged ({error})") from None


def save_picture(path: Path, picture: Image) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        PIL.Image.fromarray(picture[..., ::-1]).save(path)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(path, f"cannot be written ({cause})") from None


class VideoFile:
    def __init__(self, name: str, expected: str = "a video") -> None:
        if load_picture(name) is not None:
            raise InputError(name, "is a picture, not a video; `cardref read` names its cards")
        self.name = name
        self._capture = cv2.VideoCapture(str(Path(name).resolve()), cv2.CAP_FFMPEG)
        if not self._capture.grab() or self._capture.get(cv2.CAP_PROP_FOURCC) == TEXT_CODEC:
            raise InputError(name, f"is damaged, or is not {expected}")
        self._start = self._capture.get(cv2.CAP_PROP_POS_MSEC)
        self._count = self._capture.get(cv2.CAP_PROP_FRAME_COUNT)
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        self.seconds = self._count / rate if self._count > 0 and rate > 0 else None
        """The length that the header states."""
        self.broke_off_at: float | None = None

    def frames(self, per_second: float) -> Iterator[Frame]:
        sampler, decoded = Sampler(per_second), 0
        try:
            while True:
                decoded += 1
                t = (self._capture.get(cv2.CAP_PROP_POS_MSEC) - self._start) / 1000
                if sampler.wants(t):
                    retrieved, picture = self._capture.retrieve()
                    if retrieved:
                        yield Frame(t, picture)
                if not self._capture.grab():
                    break
        finally:
            self._capture.release()
        if self.seconds and decoded < 0.95 * self._count and t < self.seconds - 2:
            self.broke_off_at = t


def _readable(name: str) -> Path:
    path = Path(name)
    try:
        if path.is_dir():
            raise InputError(name, "is a folder, not a file")
        if path.exists() and not path.is_file():
            raise InputError(name, "is not an ordinary file")
        with path.open("rb") as file:
            if not file.read(1):
                raise InputError(name, "the file is empty")
    except FileNotFoundError:
        raise InputError(name, "no such file") from None
    except OSError as error:
        raise InputError(name, f"cannot be read ({error.strerror})") from None
    return path


def _as_bgr(picture: PIL.Image.Image) -> Image:
    if picture.mode.startswith("I"):  # Pillow would clip 16 bits of grey to white
        picture = PIL.Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if picture.has_transparency_data:
        table = PIL.Image.new("RGBA", picture.size, "grey")
        picture = PIL.Image.alpha_composite(table, picture.convert("RGBA"))
    return cv2.cvtColor(np.asarray(picture.convert("RGB")), cv2.COLOR_RGB2BGR)
