"""Opens a user's own weights."""

import hashlib
import os
import shutil
import sys
from contextlib import redirect_stdout
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import PIL.Image

from cardref.catalogue import tr
from cardref.errors import InputError, readable, writing
from cardref.storage.files import write_whole
from cardref.storage.folders import cache_folder
from cardref.vision.own_model import ModelError, OwnModel


def load_model(name: str) -> OwnModel:
    path = readable(name)
    try:
        return OwnModel(_exported(path) if path.suffix.lower() == ".pt" else path)
    except ModelError as error:
        raise InputError(name, error) from None


def _exported(weights: Path) -> Path:
    """PyTorch weights as ONNX, which is made once and kept in the cache."""
    folder = cache_folder() / "detectors-1"
    cached = folder / f"{hashlib.sha256(weights.read_bytes()).hexdigest()[:16]}.onnx"
    if cached.exists():
        return cached
    os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false")
    with redirect_stdout(sys.stderr), TemporaryDirectory() as scratch, writing(folder):
        open_picture = PIL.Image.open
        try:
            import_module("onnx")
            yolo = import_module("ultralytics").YOLO
        except ImportError:
            raise ModelError(tr("model.needs_extra")) from None
        finally:
            PIL.Image.open = open_picture  # Ultralytics swaps in one that fails on every video
        try:
            copy = shutil.copy(weights, Path(scratch) / "own.pt")  # the export lands beside it
            onnx_file = Path(yolo(copy).export(format="onnx", simplify=False))
        except Exception as error:  # unpickling can raise anything
            raise ModelError(tr("model.no_ultralytics")) from error
        write_whole(cached, onnx_file.read_bytes())
    return cached
