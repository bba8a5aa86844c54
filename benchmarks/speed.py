"""`replay` beside the stock YOLO loop and decoding alone: `python -m benchmarks.speed [VIDEO]`.

The stock network has its first, random weights. They cost the same, and leave it no boxes to
sift. Its imports and warm-up are not timed; cardref's are.
"""

import os
import time
from collections.abc import Callable, Iterator
from importlib import import_module
from itertools import islice
from pathlib import Path
from statistics import median

import click
import cv2
import numpy as np

from benchmarks.films import round_of_spit
from benchmarks.refereeing import events_of
from benchmarks.running import cardref
from benchmarks.scenes import scenes_of
from cardref.vision.types import Image

STOCK_FRAMES = 400
"""Enough to time the stock loop, for which every frame costs the same."""


def pictures(video: Path) -> Iterator[Image]:
    capture = cv2.VideoCapture(str(video))
    while (frame := capture.read())[0]:
        yield frame[1]


def frames_a_second(video: Path, work: Callable[[Image], object], most: int | None = None) -> float:
    started, frames = time.perf_counter(), 0
    for picture in islice(pictures(video), most):
        work(picture)
        frames += 1
    return frames / (time.perf_counter() - started)


def stock_loop(threads: int | None) -> Callable[[Image], object]:
    os.environ.update(YOLO_OFFLINE="1", YOLO_AUTOINSTALL="0", YOLO_VERBOSE="0")
    model = import_module("ultralytics").YOLO("yolo11n.yaml")
    model.predict(np.zeros((720, 1280, 3), np.uint8))
    if threads:
        import_module("torch").set_num_threads(threads)
    predict: Callable[[Image], object] = model.predict
    return predict


def tracking_seconds(video: Path) -> float:
    """The processor time of all that follows vision."""
    scenes = scenes_of(video)
    started = time.process_time()
    events_of(scenes, {})
    return time.process_time() - started


@click.command(help=__doc__)
@click.argument("video", required=False, type=click.Path(exists=True, path_type=Path))
def main(video: Path | None) -> None:
    video = video or round_of_spit()
    frames = sum(1 for _ in pictures(video))
    runs = [cardref("replay", video, "--json") for _ in range(3)]
    replay = frames / median(run.seconds for run in runs)
    share = tracking_seconds(video) / median(run.processor_seconds for run in runs)
    print(f"tracking takes {share:.1%} of replay's processor time")
    every_core = "the stock loop, told to use every core"
    rates = {
        "cardref replay": replay,
        "decoding alone": median(frames_a_second(video, len) for _ in range(3)),
        "the stock loop": frames_a_second(video, stock_loop(None), STOCK_FRAMES),
        every_core: frames_a_second(video, stock_loop(os.cpu_count()), STOCK_FRAMES),
    }
    for name, rate in rates.items():
        print(f"{name:40}{rate:7.1f} frames/s; replay is {replay / rate:.2f} times that")


if __name__ == "__main__":
    main()
