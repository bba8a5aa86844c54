"""Runs one of the shipped networks: on the processor, or on the accelerator that the user names."""

import os
from functools import cache
from importlib.resources import files
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from cardref.catalogue import listed, tr
from cardref.errors import InputError

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when onnxruntime loads

import onnxruntime

Name = Literal["detector", "hands", "reader", "index"]
SETTING, SUFFIX = "CARDREF_ACCELERATOR", "ExecutionProvider"
ERRORS_ONLY = 3


def run(name: Name, pictures: NDArray[Any]) -> NDArray[Any]:
    """The network's answers for a batch. `outputs` says what each channel means."""
    return np.asarray(_network(name).run(None, {"pictures": np.ascontiguousarray(pictures)})[0])


def open_session(weights: bytes, threads: int = 0) -> Any:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, ERRORS_ONLY
    # Inputs vary in size, and memory that was planned for each size would pile up.
    options.enable_mem_pattern = False
    # Its own way of falling back to the processor prints on standard output.
    return onnxruntime.InferenceSession(weights, options, providers=[provider()], enable_fallback=0)


def provider() -> str:
    """Raises InputError if this build of onnxruntime lacks the one that is named."""
    offered = [each.removesuffix(SUFFIX) for each in onnxruntime.get_available_providers()]
    wanted = os.environ.get(SETTING) or "CPU"
    if not (name := next((each for each in offered if each.lower() == wanted.lower()), None)):
        raise InputError(f"{SETTING}={wanted}", tr("model.no_provider", providers=listed(offered)))
    return f"{name}{SUFFIX}"


@cache
def _network(name: Name) -> Any:
    """On one thread, since crops are too small to share."""
    return open_session((files("cardref.models") / f"{name}.onnx").read_bytes(), threads=1)
