"""Fits the belief's weights, so that its beam gives most to the explanations that are truest."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from math import inf, log
from pathlib import Path
from unittest.mock import patch

import numpy as np

from cardref.tracking.weights import WEIGHTS
from training.fitting.games import Game, Source
from training.fitting.loglinear import Choice, Choices
from training.fitting.marking import RECENT_SECONDS, Marker
from training.fitting.slopes import as_duals, features_of

_SECTIONS = tomllib.loads(Path(__file__).with_name("priors.toml").read_text())
PRIORS: dict[str, float] = {name: each for s in _SECTIONS.values() for name, each in s.items()}
SPREAD, SPREAD_BY_RARITY = 0.15, 0.15
"""Of a weight's logarithm about its prior's. The rarer a thing, the less is known of it."""
SAMPLE_SECONDS = 0.4
"""Between two beams that are kept. One mistake is marked in each, for as long as it is recent."""
BLAME_MATTERS = 3
"""How much more a beam counts for, if any of its states has a foul."""


def beams(weights: Mapping[str, float], source: Source) -> list[Choice]:
    """Follows a game with these weights. Returns the beams in which some states were truer."""
    with patch.dict(vars(WEIGHTS), as_duals(weights)):
        return list(_beams(Game.of(source), np.log(list(weights.values())).tolist()))


def fitted(examples: Sequence[Choice]) -> dict[str, float]:
    expected = np.log(list(PRIORS.values()))
    is_free = [name not in _SECTIONS["given"] for name in PRIORS]
    spreads = (SPREAD + SPREAD_BY_RARITY * np.abs(expected)) * is_free
    logs = Choices(examples).fitted(expected, spreads)
    return {name: float(f"{each:.3g}") for name, each in zip(PRIORS, np.exp(logs), strict=True)}


def _beams(game: Game, logs: list[float]) -> Iterator[Choice]:
    marker, sampled_at = Marker(game), -inf
    for umpire in game.followed():
        if not umpire or umpire.layout.game != game.truth[0]["game"]:
            continue
        if umpire.now - sampled_at < SAMPLE_SECONDS:
            continue
        sampled_at = umpire.now
        weights, states = zip(*(pair for pair in umpire.belief.beam if pair[0]), strict=True)
        marks = np.array(marker.marks(list(states), umpire.now))
        if marks.min() < marks.max():
            features = np.array([features_of(weight, len(logs)) for weight in weights])
            offsets = np.array([log(weight) for weight in weights]) - features @ logs
            may_blame = any(step.foul for state in states for step in state.steps)
            share = SAMPLE_SECONDS / RECENT_SECONDS * (BLAME_MATTERS if may_blame else 1)
            yield Choice(offsets, features, marks == marks.max(), share)
