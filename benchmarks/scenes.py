"""What vision sees in a video, kept on disk, so that what follows vision is scored in seconds."""

import gzip
import hashlib
import os
import pickle
from pathlib import Path

from benchmarks.films import WORK
from cardref.session.scenes import scenes_of as seen_in
from cardref.sources.video import Recording
from cardref.vision.photo import UserModels
from cardref.vision.sighting import Scene

CACHE = WORK / "scenes"
"""Delete it after a change to vision or to a model."""


def scenes_of(video: Path) -> list[Scene]:
    """The video's scenes. Vision runs only the first time that these bytes are asked for."""
    kept = CACHE / f"{hashlib.sha256(video.read_bytes()).hexdigest()[:16]}.pickle.gz"
    if not kept.exists():
        seen = list(seen_in(Recording([video]), UserModels()))
        CACHE.mkdir(parents=True, exist_ok=True)
        unfinished = kept.with_suffix(f".{os.getpid()}")  # a stopped run must leave no half file
        unfinished.write_bytes(gzip.compress(pickle.dumps(seen), compresslevel=1))
        unfinished.replace(kept)
    scenes: list[Scene] = pickle.loads(gzip.decompress(kept.read_bytes()))
    return scenes
