"""Fits a log-linear model to choices of which the right answers are known."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from cardref.vision.types import Floats, Mask

MISLABELLED = 0.05
"""The share of choices that no model could get right. Without it, those would rule the fit."""


class Choice(NamedTuple):
    """Each option's log-odds are its offset, plus its features times the coefficients."""

    offsets: Floats
    features: Floats
    is_right: Mask
    share: float = 1
    """How far it counts as a case of its own."""


class Choices:
    def __init__(self, choices: Sequence[Choice]) -> None:
        sizes = [len(choice.offsets) for choice in choices]
        self._starts = np.cumsum([0, *sizes[:-1]])
        self._owners = np.repeat(np.arange(len(sizes)), sizes)
        self._offsets = np.concatenate([choice.offsets for choice in choices])
        self._features = np.concatenate([choice.features for choice in choices], dtype=float)
        self._is_right = np.concatenate([choice.is_right for choice in choices])
        self._shares = np.array([choice.share for choice in choices])

    def surprise(self, coefficients: Floats) -> tuple[float, Floats]:
        """The negative log-likelihood of the right options, and its gradient."""
        scores = self._offsets + self._features @ coefficients
        odds = np.exp(scores - np.maximum.reduceat(scores, self._starts)[self._owners])
        probabilities = odds / np.add.reduceat(odds, self._starts)[self._owners]
        right = np.add.reduceat(probabilities * self._is_right, self._starts)
        pull = (self._shares / (right + MISLABELLED))[self._owners]
        slopes = pull * probabilities * (right[self._owners] - self._is_right)
        return float(-self._shares @ np.log(right + MISLABELLED)), slopes @ self._features

    def fitted(self, expected: Floats, spreads: Floats) -> Floats:
        """The likeliest coefficients, with a normal prior for each."""

        def loss(errors: Floats) -> tuple[float, Floats]:
            surprise, gradient = self.surprise(expected + errors * spreads)
            return surprise + float(errors @ errors) / 2, gradient * spreads + errors

        best = minimize(loss, np.zeros(len(expected)), jac=True, method="L-BFGS-B")
        return np.asarray(expected + best.x * spreads)
