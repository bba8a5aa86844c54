"""Fits the belief's weights and calibrates the calls: `python -m training.fitting VIDEO...`.

Each VIDEO is a simulated game with its truth beside it, as `python -m benchmarks.soak --prepare`
leaves them in work/soak. The weights are fitted on the first two in three. The rest set the
thresholds, and measure how often each call is right. Both files are written to models/.

False suspicions are too few in videos to learn from, so games without pixels are added for them.
"""

import json
from collections import Counter
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path

import click

from benchmarks.soak import productions
from cardref.tracking.grounds import CallModel
from cardref.tracking.weights import WEIGHTS
from training.fitting import calls, weights
from training.fitting.games import Source
from training.fitting.loglinear import Choice

MODELS = Path(__file__).parents[2] / "models"
SIMULATED_SEED = 1_400_000


def fit_weights(pool: Executor, videos: list[Path], rounds: int) -> dict[str, float]:
    """Other weights keep other states in the beam, so each round adds to the examples."""
    fitted, examples = weights.PRIORS, list[Choice]()
    for done in range(1, rounds + 1):
        examples += chain(*pool.map(partial(weights.beams, fitted), videos))
        fitted = weights.fitted([each._replace(share=each.share / done) for each in examples])
        print(f"Round {done} of {rounds}: {len(examples)} beams.", flush=True)
    return fitted


def calibrate(
    pool: Executor, fitted: dict[str, float], games: list[Source], held_out: list[Path]
) -> CallModel:
    model = calls.fitted_model([*chain(*pool.map(partial(calls.cases, fitted), games))])
    cases = [*chain(*pool.map(partial(calls.cases, fitted), held_out))]
    call_model = calls.with_thresholds_for(model, cases)
    made = sum(
        pool.map(partial(calls.calls_made, fitted, call_model), held_out), Counter[calls.Outcome]()
    )
    for kind in sorted({kind for kind, _ in made}):
        print(f"{kind}: {made[kind, True]} right, {made[kind, False]} wrong")
    return CallModel(call_model.weights, call_model.thresholds, calls.frequencies(made))


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("videos", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--rounds", type=click.IntRange(1), default=2, help="Of following every game.")
@click.option("--plays", type=click.IntRange(1), default=2000, help="In games without pixels.")
@click.option("--keep-weights", is_flag=True, help="Only calibrate the calls, on every VIDEO.")
@click.option("--jobs", type=click.IntRange(1), default=1, help="Games at a time.")
def main(
    videos: tuple[Path, ...], rounds: int, plays: int, jobs: int, *, keep_weights: bool
) -> None:
    held_out = list(videos if keep_weights else videos[2::3])
    if not held_out:
        raise click.UsageError("Give at least three videos.")
    fitted_on = [video for video in videos if video not in held_out]
    with ProcessPoolExecutor(jobs) as pool:
        fitted = vars(WEIGHTS) if keep_weights else fit_weights(pool, fitted_on, rounds)
        simulated = productions(SIMULATED_SEED, plays, deals=1)
        call_model = calibrate(pool, fitted, [*fitted_on, *simulated], held_out)
    for name, content in (("weights", fitted), ("calls", vars(call_model))):
        (MODELS / f"{name}.json").write_text(f"{json.dumps(content, indent=2)}\n")


if __name__ == "__main__":
    main()
