"""Runs one of the shipped networks: on the CPU, or on an accelerator that proves better."""

import os
import threading
import time
from contextlib import suppress
from functools import cache
from importlib.resources import files
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when onnxruntime loads

import onnxruntime

Name = Literal["detector", "hands", "reader", "index"]
CPU = "CPUExecutionProvider"
ACCELERATORS = ("CUDA", "Dml", "OpenVINO")
"""Each comes only with a build of onnxruntime that the user chose. Every Mac has Core ML."""
REQUEST = "CARDREF_ACCELERATOR"
ERRORS_ONLY, TRIALS, TOLERANCE = 3, 4, 0.3


def run(name: Name, pictures: NDArray[Any]) -> NDArray[Any]:
    """The network's answers for a batch. `outputs` says what each channel means."""
    return _network(name).run(np.ascontiguousarray(pictures))


def open_session(weights: bytes, provider: str = CPU, threads: int = 0) -> Any:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, ERRORS_ONLY
    # Inputs vary in size, and memory that was planned for each size would pile up.
    options.enable_mem_pattern = False
    providers = list(dict.fromkeys([provider, CPU]))
    # Its own way of falling back to the CPU prints on standard output.
    return onnxruntime.InferenceSession(weights, options, providers=providers, enable_fallback=0)


class Network:
    def __init__(self, weights: bytes) -> None:
        self._weights = weights
        # Crops are too small to share between threads; the pipeline's stages share the cores.
        self._cpu = self._session = open_session(weights, threads=1)
        self._untried = _accelerators()[:1]
        self.trial: threading.Thread | None = None

    def run(self, pictures: NDArray[Any]) -> NDArray[Any]:
        if self._untried:  # compiling can take seconds, which the first frames cannot spare
            self.trial = threading.Thread(
                target=self._try, args=(self._untried.pop(), pictures), daemon=True
            )
            self.trial.start()
        if self._session is not self._cpu:
            with suppress(Exception):  # onnxruntime's errors share no base
                return _answers(self._session, pictures)
            self._session = self._cpu
        return _answers(self._cpu, pictures)

    def _try(self, provider: str, pictures: NDArray[Any]) -> None:
        with suppress(Exception):
            session = open_session(self._weights, provider, threads=1)
            error = np.abs(_answers(session, pictures) - _answers(self._cpu, pictures)).mean()
            if error < TOLERANCE and _seconds(session, pictures) < _seconds(self._cpu, pictures):
                self._session = session


def _accelerators() -> list[str]:
    wanted = [os.environ[REQUEST]] if os.environ.get(REQUEST) else ACCELERATORS
    names = {f"{name}ExecutionProvider".lower() for name in wanted}
    offered = onnxruntime.get_available_providers()
    return [provider for provider in offered if provider.lower() in names and provider != CPU]


@cache
def _network(name: Name) -> Network:
    return Network((files("cardref.models") / f"{name}.onnx").read_bytes())


def _answers(session: Any, pictures: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(session.run(None, {"pictures": pictures})[0])


def _seconds(session: Any, pictures: NDArray[Any]) -> float:
    """With batches of changing size, as in play: some accelerators compile for each anew."""
    started = time.perf_counter()
    for count in range(1, TRIALS):
        _answers(session, np.repeat(pictures[:1], count, axis=0))
    return time.perf_counter() - started
