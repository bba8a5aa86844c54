"""Reproduces the shipped models: `python -m training PHOTOS`. Run it again to resume."""

import logging
from pathlib import Path

import click
import cv2
import torch

from training.art.fetch import fetch
from training.art.library import Library
from training.nets.detector import detector_task
from training.nets.export import export
from training.nets.loop import RATE, train
from training.nets.readers import index_task, reader_task
from training.nets.restore import restore
from training.scene.shards import Shards, render_shard

ROOT = Path(__file__).parent.parent
SHARDS, ONWARD_SHARDS = range(74), range(100, 126)
RECIPE = {
    "detector": (detector_task, 26_000),
    "reader": (reader_task, 27_000),
    "index": (index_task, 10_000),
}
Folder = click.Path(file_okay=False, path_type=Path)


@click.command(help=__doc__)
@click.argument("photos", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--work", type=Folder, default=ROOT / "work", help="For art, scenes and checkpoints.")
@click.option("--out", type=Folder, default=ROOT / "models", help="For the ONNX files.")
@click.option("--only", type=click.Choice(list(RECIPE)), multiple=True, help="Train just this.")
@click.option("--steps", type=int, help="In place of the recipe's count.")
@click.option("--onward", is_flag=True, help="Start from the shipped weights, on other scenes.")
@click.option("--threads", type=int, default=2, show_default=True)
def main(
    photos: Path,
    *,
    work: Path,
    out: Path,
    only: list[str],
    steps: int | None,
    onward: bool,
    threads: int,
) -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    cv2.setNumThreads(1)
    torch.set_flush_denormal(True)
    fetched = work / "art" / "complete"
    if not fetched.exists():
        fetch(work / "art", photos)
        fetched.touch()
    library = Library.load(work / "art")
    for number in ONWARD_SHARDS if onward else SHARDS:
        render_shard(work / "stills", number, library)
    shards = Shards(work / "stills")
    for name in only or RECIPE:
        make_task, recipe_steps = RECIPE[name]
        task = make_task(shards)
        torch.set_num_threads(threads)  # after ultralytics has set its own
        checkpoint = work / f"{name}.pt"
        if onward and not checkpoint.exists():
            restore(task, ROOT / "models" / f"{name}.onnx")
        train(task, checkpoint, steps or recipe_steps, RATE / 2 if onward else RATE)
        export(task, checkpoint, out)


if __name__ == "__main__":
    main()
