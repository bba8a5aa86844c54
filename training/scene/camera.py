"""A pinhole camera above a table. The table is z = 0, in millimetres; z points up."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cardref.vision.types import Floats


@dataclass(frozen=True)
class Camera:
    """Looks at the origin. From overhead at azimuth 0, x runs right and y down the picture."""

    size: tuple[int, int]
    pixels_per_mm: float
    distance: float = 700
    elevation: float = 90
    azimuth: float = 0
    roll: float = 0
    aim: tuple[float, float] = (0.5, 0.5)
    """Where the origin falls in the picture, as shares of its size."""

    @cached_property
    def matrix(self) -> Floats:
        sin, cos = np.sin(np.radians(self.elevation)), np.cos(np.radians(self.elevation))
        tilt = np.array([[1, 0, 0], [0, sin, -cos], [0, -cos, -sin]])
        rotation = turn(self.roll) @ tilt @ turn(self.azimuth)
        focal = self.pixels_per_mm * self.distance
        x, y = np.multiply(self.size, self.aim)
        lens = np.array([[focal, 0, x], [0, focal, y], [0, 0, 1]])
        return np.asarray(lens @ np.column_stack([rotation, [0, 0, self.distance]]))

    @property
    def table_to_picture(self) -> Floats:
        return self.matrix[:, [0, 1, 3]]

    def project(self, points: Floats) -> Floats:
        return np.asarray(
            (points @ self.matrix[:2, :3].T + self.matrix[:2, 3]) / self.depth(points)[..., None]
        )

    def scale_at(self, points: Floats) -> Floats:
        """Pixels per millimetre."""
        return self.pixels_per_mm * self.distance / self.depth(points)

    def on_table(self, pixel: Floats) -> Floats:
        x, y, w = np.linalg.solve(self.table_to_picture, [*pixel, 1])
        nearness = max(w, 0.6 / self.distance)  # keep clear of the horizon
        return np.array([x / nearness, y / nearness])

    def depth(self, points: Floats) -> Floats:
        """Millimetres ahead of the lens."""
        return np.asarray(np.maximum(points @ self.matrix[2, :3] + self.matrix[2, 3], 60))


def turn(degrees: float) -> Floats:
    """A rotation about z."""
    sin, cos = np.sin(np.radians(degrees)), np.cos(np.radians(degrees))
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
