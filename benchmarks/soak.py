"""Referees simulated games until they hold enough plays: `python -m benchmarks.soak`.

The decks are ones that no model trained on, and the game is told from the deal. Videos are kept,
so a second run only referees them. Needs ffmpeg, and the decks from `python -m training.art`.
"""

from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import count, cycle
from pathlib import Path
from statistics import median, quantiles

import click
import cv2

from benchmarks.films import WORK
from benchmarks.running import cardref, rule_flags, truth_of
from benchmarks.scoring import KINDS, Json, Score
from cardref.referee.events import Rule
from training.simulator.production import Production

SPIT = Production(fps=15, fouls=0.07)
SPITE = replace(SPIT, game="spite-and-malice", payoff=5, seconds=150)
MIX = [
    SPIT,
    replace(SPIT, seconds=150, split=18),
    SPITE,
    SPIT,
    replace(SPITE, players=3, payoff=3),
    SPIT,
    replace(SPIT, seconds=120),
    SPITE,
    SPIT,
    replace(SPITE, players=4, partners=True, payoff=2),
]


def productions(first_seed: int, plays: int) -> Iterator[Production]:
    for seed, kind in zip(count(first_seed), cycle(MIX)):
        yield (production := replace(kind, seed=seed))
        plays -= sum(KINDS.get(event["type"]) == "plays" for event in production.played().truth)
        if plays <= 0:
            return


def filmed(production: Production) -> Path:
    cv2.setNumThreads(1)
    video = WORK / "soak" / f"{production.seed}.mp4"
    if not video.with_suffix(".truth.jsonl").exists():
        production.film(video, WORK / "art")
    return video


def refereed(production: Production) -> tuple[list[Json], list[Json]]:
    truth = truth_of(video := filmed(production))
    return truth, cardref("replay", video, "--json", *rule_flags(truth[0])).events


def summary(score: Score) -> Iterator[str]:
    for kind in dict.fromkeys(KINDS.values()):
        line = f"{kind}: {score.found[kind]} of {score.true[kind]} ({score.share(kind):.3f})"
        line += f", {score.false_count(kind)} false"
        if len(delays := score.delays[kind]) > 1:
            most = quantiles(delays, n=10)[-1]
            line += f"; delay {median(delays):.2f} s, nine in ten within {most:.2f} s"
        yield line


@click.command(help=__doc__)
@click.option("--seed", default=130_000, show_default=True, help="The first game's.")
@click.option("--plays", default=2000, show_default=True, help="Discards count too.")
def main(seed: int, plays: int) -> None:
    games = list(productions(seed, plays))
    score, look_alikes = Score(), Counter[str]()
    by_view = {view: Score() for view in sorted({game.chosen_view for game in games})}
    with ProcessPoolExecutor(2) as pool:
        for game, (truth, events) in zip(games, pool.map(refereed, games), strict=True):
            for each in (score, by_view[game.chosen_view]):
                each.add(truth, events, str(game.seed))
            look_alikes.update(truth[0]["look_alikes"])
    for event in score.false:
        print("false:", event)
    for event in score.missed:
        if KINDS[event["type"]] != "plays":
            print("missed:", event)
    for rule in Rule:
        caught = f"{score.found[rule]:3} of {score.true[rule]:3} caught"
        print(f"{rule:19}{caught}; {look_alikes[rule]:4} look-alikes")
    for name, each in {**by_view, f"all {len(games)} games": score}.items():
        print(name, *summary(each), sep="\n  ")


if __name__ == "__main__":
    main()
