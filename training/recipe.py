"""The training of the shipped weights, step for step. Each part resumes where it stopped."""

import logging
import subprocess
from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import torch

from cardref.models.network import Name
from training.art.library import Library
from training.nets.detector import detector_task
from training.nets.export import export
from training.nets.hands import hands_task
from training.nets.loop import Task, train
from training.nets.mining import Miner
from training.nets.readers import index_task, reader_task
from training.nets.restore import restore
from training.scene.shards import Shards, render_shard
from training.scene.stills import CLOSE, WIDE, Shot

ROOT = Path(__file__).parent.parent
FIRST_WEIGHTS = "0aca1a4"
"""The release whose weights are trained onward. Its model card says how they were made."""
SHARDS = {CLOSE: range(300, 322), WIDE: range(400, 416)}


class Course(NamedTuple):
    starts_as: Name
    shot: Shot
    steps: int
    rate: float


COURSES: dict[Name, Course] = {
    "hands": Course("detector", WIDE, 11_000, 0.002),
    "detector": Course("detector", CLOSE, 7_000, 0.001),
    "reader": Course("reader", CLOSE, 9_000, 0.001),
    "index": Course("index", CLOSE, 4_000, 0.0005),  # at a higher rate it forgets real print
}
TRAINED_ONWARD: tuple[Name, ...] = ("hands", "reader", "index")
"""The detector ships as it was. After its course it reads fewer real cards."""


def use_one_core() -> None:
    """These networks are so small that two processes do more than one with two threads."""
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)


def fetch_first_weights(work: Path) -> None:
    for name in {course.starts_as for course in COURSES.values()}:
        command = ["git", "show", f"{FIRST_WEIGHTS}:models/{name}.onnx"]
        weights = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout
        _first(work, name).write_bytes(weights)


def render(work: Path, shot: Shot, shard: int) -> None:
    render_shard(work / "stills", shard, _library(work), shot)


def make_network(work: Path, out: Path, name: Name) -> None:
    torch.manual_seed(0)
    course = COURSES[name]
    shards = Shards(work / "stills", SHARDS[course.shot])
    task = task_for(name, shards, Miner(_first(work, "detector")))
    use_one_core()  # ultralytics has just set its own number of threads
    checkpoint = work / f"{name}.pt"
    if not checkpoint.exists():
        restore(task, _first(work, course.starts_as))
    train(task, checkpoint, course.steps, course.rate)
    export(task, checkpoint, out)


def task_for(name: Name, shards: Shards, miner: Miner) -> Task:
    if name == "detector":
        return detector_task(shards)
    if name == "hands":
        return hands_task(shards)
    return reader_task(shards, miner) if name == "reader" else index_task(shards)


def _first(work: Path, name: Name) -> Path:
    return work / f"first-{name}.onnx"


@cache
def _library(work: Path) -> Library:
    return Library.load(work / "art")
