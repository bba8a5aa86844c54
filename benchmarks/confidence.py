"""Stated confidence against accuracy: `python -m benchmarks.confidence PLOT FOLDER...`.

Each folder holds, at any depth, a labels.jsonl with lines such as
{"image": "a.jpg", "cards": ["TD"]}. A reading is right if the picture has a card of its rank
and colour. Each picture is also read at a half and a third of its size, as a laptop sees cards.
"""

from collections.abc import Iterator
from importlib import import_module
from itertools import pairwise
from pathlib import Path

import click
import cv2
import numpy as np

from benchmarks.running import json_lines
from cardref.output.formats import NAMED_SCORE
from cardref.referee.cards import Card
from cardref.sources.pictures import load_picture
from cardref.vision.photo import find_cards
from cardref.vision.sighting import BEYOND_DOUBT

EDGES = (0, 0.5, 0.7, 0.9, 0.97, 0.99, 0.999, 1.001)
SCALES = (1, 1 / 2, 1 / 3)


def readings(labels: Path) -> Iterator[tuple[float, bool, int, bool]]:
    """Each card's odds and whether its rank is right; its candidates, and whether one is."""
    for row in json_lines(labels.read_text()):
        truth = {(card.rank, card.is_red) for card in map(Card.parse, row["cards"])}
        if (picture := load_picture(str(labels.parent / row["image"]))) is None:
            continue
        for scale in SCALES:
            small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
            for seen in find_cards(small):
                if seen.reading and seen.score >= NAMED_SCORE:
                    card, candidates = seen.reading.likeliest(), seen.reading.candidates
                    is_right = (card.rank, card.is_red) in truth
                    is_among = any((each.rank, card.is_red) in truth for each in candidates)
                    yield seen.reading.rank_probability, is_right, len(candidates), is_among


def plot(path: Path, stated: list[float], right: list[float], counts: list[int]) -> None:
    figure = import_module("matplotlib.figure").Figure((6, 3.6), layout="constrained")
    axes = figure.subplots()
    axes.plot([0.3, 0.9999], [0.3, 0.9999], ":", color="grey", label="exactly as stated")
    clipped = np.minimum(stated, 0.9999), np.minimum(right, 0.9999)
    axes.plot(*clipped, "o-", label="real photos, with the count of readings")
    for x, y, count in zip(*clipped, counts, strict=True):
        axes.annotate(count, (x, y), (4, -12), textcoords="offset points")
    axes.axvline(BEYOND_DOUBT, color="firebrick", label="the bar for an accusation")
    axes.set(xscale="logit", yscale="logit", xlabel="stated odds", ylabel="share that was right")
    ticks = [0.5, 0.9, 0.99, 0.999]
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_ticks(ticks, map(str, ticks))
        axis.set_ticks([], minor=True)
    axes.legend(loc="upper left", fontsize="small")
    figure.savefig(path, dpi=110)


@click.command(help=__doc__)
@click.argument("out", type=click.Path(path_type=Path))
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def main(out: Path, folders: list[Path]) -> None:
    labels = [path for folder in folders for path in sorted(folder.rglob("labels.jsonl"))]
    rows = [each for path in labels for each in readings(path)]
    odds, right, candidates, among = np.array(rows).T
    bins = {(low, high): (low <= odds) & (odds < high) for low, high in pairwise(EDGES)}
    bins = {edges: chosen for edges, chosen in bins.items() if chosen.any()}
    for (low, high), chosen in bins.items():
        print(f"{low} to {min(high, 1)}: {right[chosen].sum():.0f} of {chosen.sum()} right")
    several = among[candidates > 1]
    print(f"narrowed to a few ranks: {several.sum():.0f} of {len(several)} were among them")
    stated, shares = ([each[chosen].mean() for chosen in bins.values()] for each in (odds, right))
    plot(out, stated, shares, [int(chosen.sum()) for chosen in bins.values()])


if __name__ == "__main__":
    main()
