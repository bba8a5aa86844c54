"""Keeps the best of each group of candidates that stand for one thing."""

from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")


def suppressed(best_first: Iterable[T], repeats: Callable[[T, T], object]) -> list[T]:
    """Without each candidate that `repeats` a better one which was kept."""
    kept: list[T] = []
    for candidate in best_first:
        if not any(repeats(candidate, better) for better in kept):
            kept.append(candidate)
    return kept
