"""Runs one of the shipped networks."""

import os
from functools import cache
from importlib.resources import files
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when onnxruntime loads

import onnxruntime

Name = Literal["detector", "reader", "index"]
MOST_THREADS = 2


def run(name: Name, pictures: NDArray[Any]) -> NDArray[Any]:
    """The network's answers for a batch. `outputs` says what each channel means."""
    (answers,) = _session(name).run(None, {"pictures": np.ascontiguousarray(pictures)})
    return np.asarray(answers)


@cache
def _session(name: Name) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = min(MOST_THREADS, os.cpu_count() or 1)
    # Idle threads that spin would take the core that decodes the video.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    weights = (files("cardref.models") / f"{name}.onnx").read_bytes()
    return onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
