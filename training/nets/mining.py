"""The shipped detector's outlines in the training stills, for the reader to learn its errors."""

from functools import cache

import numpy as np

from cardref.vision import detector
from cardref.vision.types import Quad
from training.scene.stills import Still

SCALE = 0.5


@cache
def detected(still: Still) -> Quad:
    grid = detector.detect(detector.shrink(still.picture(), SCALE))
    return np.array([outline.quad for outline in detector.outlines(grid, SCALE)]).reshape(-1, 4, 2)
