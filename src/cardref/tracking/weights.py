"""The belief's weights. `python -m training.fitting` fits them, and its priors say what each is."""

import json
from importlib.resources import files
from math import e


class Weights:
    """Each weight is an attribute, by its name."""

    def __init__(self, named: dict[str, float]) -> None:
        vars(self).update(named)

    def __getattr__(self, name: str) -> float:
        raise AttributeError(f"There is no weight called {name}.")


WEIGHTS = Weights(json.loads((files("cardref.models") / "weights.json").read_bytes()))


def decay(amount: float) -> float:
    """`exp(-amount)`, by an operator, through which the fit can follow a weight."""
    return e**-amount  # type: ignore[no-any-return]
