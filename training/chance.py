"""Small helpers for seeded randomness."""

from collections.abc import Sequence
from typing import TypeAlias, TypeVar

import cv2
import numpy as np

from cardref.vision.types import Floats

Rng: TypeAlias = np.random.Generator
T = TypeVar("T")


def pick(rng: Rng, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]


def chance(rng: Rng, probability: float) -> bool:
    return rng.random() < probability


def log_uniform(rng: Rng, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def clouds(rng: Rng, size: tuple[int, int], cells: tuple[int, int]) -> Floats:
    """Smooth noise of about unit spread. Both sizes are width, height."""
    coarse = rng.standard_normal(cells[::-1], dtype=np.float32)
    return cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC)
