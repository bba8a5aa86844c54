"""Builds the small YOLO that finds cards, and again hands."""

import os
from pathlib import Path

from torch import nn


def yolo(channels: int) -> nn.Module:
    """It gives so many answers for each cell of its grid."""
    os.environ.update(YOLO_OFFLINE="1", YOLO_AUTOINSTALL="0")
    from ultralytics.nn.tasks import DetectionModel  # noqa: PLC0415 - reads the variables above

    layers = str(Path(__file__).with_suffix(".yaml"))
    network: nn.Module = DetectionModel(layers, nc=channels, verbose=False)
    return network
