"""Names for the arrays that are passed around.

Points carry their unit in their shape's type, so mypy refuses millimetres where pixels are wanted.
"""

from typing import Any, NewType, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

_InPicture = NewType("_InPicture", int)
_OnTable = NewType("_OnTable", int)

Image: TypeAlias = NDArray[Any]
"""Height x width x BGR, 8 bits."""

Floats: TypeAlias = NDArray[Any]

Mask: TypeAlias = NDArray[Any]

Indices: TypeAlias = NDArray[Any]

Pixels: TypeAlias = np.ndarray[tuple[_InPicture, ...], np.dtype[Any]]
"""Points of a picture, with x and y last."""

Millimetres: TypeAlias = np.ndarray[tuple[_OnTable, ...], np.dtype[Any]]
"""Points of the table's plane, or steps across it, with x and y last."""

Quad: TypeAlias = Pixels
"""A card's four corners, clockwise, starting with a short edge."""


def in_pixels(points: ArrayLike) -> Pixels:
    return np.asarray(points, float)


def in_millimetres(points: ArrayLike) -> Millimetres:
    return np.asarray(points, float)
