"""Reproduces the shipped models: `python -m training PHOTOS`. Run it again to resume."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import click

from cardref.models.network import Name
from training import recipe
from training.art.fetch import fetch
from training.recipe import ROOT

Folder = click.Path(file_okay=False, path_type=Path)


@click.command(help=__doc__)
@click.argument("photos", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--work", type=Folder, default=ROOT / "work", help="For art, scenes and checkpoints.")
@click.option("--out", type=Folder, default=ROOT / "models", help="For the ONNX files.")
@click.option("--only", type=click.Choice(list(recipe.COURSES)), multiple=True, help="Train this.")
@click.option("--cores", type=click.IntRange(1), default=2, show_default=True)
def main(photos: Path, *, work: Path, out: Path, only: list[Name], cores: int) -> None:
    fetched = work / "art" / "complete"
    if not fetched.exists():
        fetch((work / "art").resolve(), photos.resolve())
        fetched.touch()
    recipe.fetch_first_weights(work)
    out.mkdir(parents=True, exist_ok=True)
    # A forked worker hangs on the threads that OpenCV started for the art.
    with ProcessPoolExecutor(cores, get_context("spawn"), recipe.use_one_core) as pool:
        for shot, shards in recipe.SHARDS.items():
            list(pool.map(partial(recipe.render, work, shot), shards))
        list(pool.map(partial(recipe.make_network, work, out), only or recipe.TRAINED_ONWARD))


if __name__ == "__main__":
    main()
