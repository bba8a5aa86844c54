"""Dual numbers, by which the tracker's own arithmetic tells how it depends on each weight."""

from collections.abc import Mapping
from math import log
from typing import Any

import numpy as np

from cardref.vision.types import Floats


class Dual(float):
    """A number, with its derivative by the logarithm of each weight.

    It passes for a float everywhere. In an array, or in a function of `math`, it is a constant.
    """

    __slots__ = ("slope",)
    __array_ufunc__ = None  # or numpy's numbers would take it for a plain float
    slope: Floats

    def __add__(self, other: Any) -> Any:
        value = float(self) + _value(other)
        return _dual(value, self.slope + other.slope if type(other) is Dual else self.slope)

    def __mul__(self, other: Any) -> Any:
        mine, theirs = float(self), _value(other)
        if isinstance(other, np.ndarray):
            return mine * other
        slope = self.slope * theirs
        return _dual(mine * theirs, slope + other.slope * mine if type(other) is Dual else slope)

    def __pow__(self, power: Any, _: None = None) -> Any:
        base, exponent = float(self), _value(power)
        if base <= 0:
            return base**exponent
        value = base**exponent
        slope = self.slope * (value * exponent / base)
        return _dual(
            value, slope + power.slope * value * log(base) if type(power) is Dual else slope
        )

    def __rpow__(self, base: Any, _: None = None) -> Any:
        value = _value(base) ** float(self)
        return _dual(value, self.slope * (value * log(base))) if value else 0.0

    def __neg__(self) -> Any:
        return _dual(-float(self), -self.slope)

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __truediv__(self, other: Any) -> Any:
        divisor = _value(other)
        value = float(self) / divisor
        slope = self.slope - other.slope * value if type(other) is Dual else self.slope
        return _dual(value, slope / divisor)

    def __rtruediv__(self, other: Any) -> Any:
        value = _value(other) / float(self)
        return _dual(value, self.slope * (-value / float(self)))

    __radd__, __rmul__ = __add__, __mul__


def as_duals(weights: Mapping[str, float]) -> dict[str, float]:
    slopes = np.diag(list(weights.values()))
    return {name: _dual(weights[name], slope) for name, slope in zip(weights, slopes, strict=True)}


def features_of(number: float, count: int) -> Floats:
    """The power to which each weight is raised in a product. A sum has a mean of such powers."""
    return number.slope / float(number) if isinstance(number, Dual) else np.zeros(count)


def _value(number: Any) -> Any:
    return number if isinstance(number, np.ndarray) else float(number)


def _dual(value: Any, slope: Floats) -> Any:
    if isinstance(value, np.ndarray):
        return value
    number = Dual(value)
    number.slope = slope
    return number
