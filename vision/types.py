"""Names for the arrays that are passed around."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Image: TypeAlias = NDArray[Any]
"""Height x width x BGR, 8 bits."""

Floats: TypeAlias = NDArray[Any]

Quad: TypeAlias = NDArray[Any]
"""A card's four corners in pixels, clockwise, starting with a short edge."""
