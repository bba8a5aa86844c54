"""Plots the probability that each kind of call states against how often it was right."""

from collections import defaultdict
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

from scipy.stats import binomtest

from benchmarks.scoring import Called

FEWEST_CALLS = 10
"""A rule that is called less often is counted with the other such rules."""


def grouped(calls: Iterable[Called]) -> dict[str, list[Called]]:
    kinds, groups = defaultdict[str, list[Called]](list), defaultdict[str, list[Called]](list)
    for call in calls:
        kinds[call.kind].append(call)
    for kind, made in kinds.items():
        is_rare = len(made) < FEWEST_CALLS and kind not in {"spit", "end"}
        groups["other fouls" if is_rare else kind] += made
    return dict(sorted(groups.items()))


def plot_calls(path: Path, calls: Iterable[Called]) -> None:
    figure = import_module("matplotlib.figure").Figure((6, 3.6), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], ":", color="grey", label="exactly as stated")
    for kind, made in grouped(call for call in calls if call.stated).items():
        right, stated = sum(c.is_right for c in made), sum(c.stated or 0 for c in made) / len(made)
        share, (low, high) = right / len(made), binomtest(right, len(made)).proportion_ci(0.9)
        label = f"{kind}: {right} of {len(made)}"
        axes.errorbar(stated, share, [[share - low], [high - share]], fmt="o", label=label)
    axes.set(xlim=(0.85, 1), ylim=(0.5, 1.01), xlabel="stated probability")
    axes.set(ylabel="share that was right, with its 90% interval")
    axes.legend(loc="lower left", fontsize="small")
    figure.savefig(path, dpi=110)
