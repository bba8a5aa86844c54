"""From a checkpoint to a shipped file: ONNX, with convolutions in eight bits."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime import quantization

from cardref.vision.types import Floats
from training.nets.loop import Task
from training.nets.pixels import taking_pixels

CALIBRATION_BATCHES = 4


class _Calibration(quantization.CalibrationDataReader):  # type: ignore[misc]
    """The batches that training would draw."""

    def __init__(self, task: Task) -> None:
        self._batches = self._drawn(task)

    def get_next(self) -> dict[str, Floats] | None:
        return next(self._batches, None)

    @staticmethod
    def _drawn(task: Task) -> Iterator[dict[str, Floats]]:
        inputs: list[torch.Tensor] = []
        rng = np.random.default_rng(0)
        with (
            task.network.register_forward_pre_hook(lambda _, args: inputs.append(args[0])),
            torch.no_grad(),
        ):
            for _ in range(CALIBRATION_BATCHES):
                task.losses(task.network, rng)
        for batch in inputs:
            yield {"pictures": np.ascontiguousarray(batch.numpy())}


def export(task: Task, checkpoint: Path, folder: Path) -> None:
    task.network.load_state_dict(torch.load(checkpoint)[1])
    exact = checkpoint.with_suffix(".onnx")
    axes = {0: "batch"} if task.fixed_size else {0: "batch", 2: "height", 3: "width"}
    torch.onnx.export(
        task.network.eval(),
        (torch.zeros(1, 3, *task.input_size[::-1]),),
        exact,
        input_names=["pictures"],
        output_names=["answers"],
        dynamic_axes={"pictures": axes},
        opset_version=17,
        dynamo=False,
    )
    # The last layer gives the corners, which eight bits would coarsen.
    last = onnx.load(exact).graph.node[-1].name
    shipped = folder / f"{task.name}.onnx"
    quantization.quantize_static(
        exact,
        shipped,
        _Calibration(task),
        op_types_to_quantize=["Conv", "Add", "Relu", "Concat", "Resize"],
        nodes_to_exclude=[last],
        per_channel=True,
        reduce_range=True,  # without it, CPUs that lack VNNI overflow
        activation_type=quantization.QuantType.QUInt8,
        calibrate_method=quantization.CalibrationMethod.Percentile,
        extra_options={"CalibPercentile": 99.999},
    )
    shipped.write_bytes(taking_pixels(shipped.read_bytes()))
