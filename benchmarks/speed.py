"""`replay` on every core, beside one core and the stock YOLO loop. Linux only.

`python -m benchmarks.speed [VIDEO]`. The stock network has its first, random weights. They cost
the same, and leave it no boxes to sift. Its imports and warm-up are not timed; cardref's are.
"""

import os
import time
from collections.abc import Callable, Iterator
from importlib import import_module
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click
import cv2
import numpy as np

from benchmarks.films import converted, round_of_spit
from benchmarks.running import CARDREF, cardref, measured
from cardref.system import usable_cores
from cardref.vision.types import Image

STOCK_FRAMES = 400
"""Enough to time the stock loop, for which every frame costs the same."""
RUNS, LONGER = 3, 10
AS_A_PHONE = "-t 60 -vf scale=1920:1080,noise=alls=4:allf=t -r 30 -c:v libx265 -preset veryfast"
PHONE_ENCODING = "-b:v 8M -g 30 -x265-params log-level=error"


def pictures(video: Path) -> Iterator[Image]:
    capture = cv2.VideoCapture(str(video))
    while (frame := capture.read())[0]:
        yield frame[1]


def seconds_a_frame(video: Path, work: Callable[[Image], object]) -> float:
    started, frames = time.perf_counter(), 0
    for picture in islice(pictures(video), STOCK_FRAMES):
        work(picture)
        frames += 1
    return (time.perf_counter() - started) / frames


def stock_loop() -> Callable[[Image], object]:
    os.environ.update(YOLO_OFFLINE="1", YOLO_AUTOINSTALL="0", YOLO_VERBOSE="0")
    model = import_module("ultralytics").YOLO("yolo11n.yaml")
    model.predict(np.zeros((720, 1280, 3), np.uint8))
    import_module("torch").set_num_threads(usable_cores())
    predict: Callable[[Image], object] = model.predict
    return predict


def spread(values: list[float]) -> str:
    return f"{median(values):.2f} ({min(values):.2f} to {max(values):.2f})"


def compare(video: Path) -> None:
    """The three take turns, since the pace of a shared processor drifts."""
    frames, stock = sum(1 for _ in pictures(video)), stock_loop()
    on_one_core = ["taskset", "-c", str(min(os.sched_getaffinity(0))), *CARDREF]
    seconds, beside_one, beside_stock = [], [], []
    for _ in range(RUNS):
        alone = measured([*on_one_core, "replay", str(video), "--json"])
        run = cardref("replay", video, "--json")
        if run.output != alone.output:
            raise click.ClickException("The calls depend on the number of cores.")
        seconds.append(run.seconds)
        beside_one.append(alone.seconds / run.seconds)
        beside_stock.append(frames * seconds_a_frame(video, stock) / run.seconds)
    print(f"{frames} frames on {usable_cores()} cores: {spread(seconds)} s")
    print(f"times as fast as on one core: {spread(beside_one)}")
    print(f"times as fast as the stock loop on every core: {spread(beside_stock)}")


@click.command(help=__doc__)
@click.argument("video", required=False, type=click.Path(exists=True, path_type=Path))
def main(video: Path | None) -> None:
    video = video or round_of_spit()
    with TemporaryDirectory() as folder:
        longer, phone = Path(folder, "longer.mp4"), Path(folder, "phone.mp4")
        converted(video, longer, f"-stream_loop {LONGER - 1}", "-c copy")
        converted(video, phone, "", f"{AS_A_PHONE} {PHONE_ENCODING}")
        forms = {"once": video, f"{LONGER} times over": longer, "its start in 1080p HEVC": phone}
        for name, form in forms.items():
            run = cardref("replay", form, "--json")
            print(f"{name}: {run.seconds:.1f} s, and {run.megabytes:.0f} MB in the largest process")
    compare(video)  # last, since a child's memory would count that of the stock network


if __name__ == "__main__":
    main()
