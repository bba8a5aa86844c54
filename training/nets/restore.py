"""From a shipped file back to a network that can be trained further."""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor, nn

from training.nets.loop import Task

TRAINED_SPREAD = 0.1
"""Of a convolution's weights. Exporting rescales them, and the size of a step assumes this."""
BATCHES = 8


@torch.no_grad()
def restore(task: Task, shipped: Path) -> None:
    """Gives the task's network the file's answers, in training as well as in use.

    A last layer with another number of answers is left as it is.
    """
    graph = onnx.load(shipped).graph
    weights = _weights(graph)
    for name, weight in task.network.state_dict().items():
        if name in weights and weights[name].shape == weight.shape:
            weight.copy_(weights[name])
    nodes = (node for node in graph.node if node.op_type in {"Conv", "MatMul"})
    layers = list(task.network.modules())
    norms: list[nn.BatchNorm2d] = []
    for layer, following in zip(layers, [*layers[1:], None], strict=True):
        if isinstance(following, nn.BatchNorm2d):
            _unfold(layer, following, *(weights[name] for name in next(nodes).input[1:]))
            norms.append(following)
        elif isinstance(layer, nn.Linear) and layer.bias is None:
            layer.weight.copy_(weights[next(nodes).input[1]].T)
    for norm, (mean, variance) in _inputs_of(norms, task).items():
        norm.bias.add_(norm.weight * mean)
        norm.weight.mul_((variance + norm.eps).sqrt())
        norm.running_mean, norm.running_var = mean, variance


def _weights(graph: onnx.GraphProto) -> dict[str, Tensor]:
    """By name, with those in eight bits made whole again."""
    found = {each.name: torch.tensor(to_array(each)).float() for each in graph.initializer}
    for node in graph.node:
        if node.op_type == "DequantizeLinear" and node.input[0] in found:
            steps, scale, zero = (found[name] for name in node.input)
            by_channel = (-1, *[1] * (steps.ndim - 1))
            found[node.output[0]] = (steps - zero.view(by_channel)) * scale.view(by_channel)
    return found


def _unfold(convolution: nn.Module, norm: nn.BatchNorm2d, weight: Tensor, bias: Tensor) -> None:
    """The export folded the two into one. For now the norm only scales and shifts."""
    weight = weight[:, : convolution.get_parameter("weight").shape[1]]  # less the alpha channel
    scale = weight.square().mean(dim=(1, 2, 3)).sqrt().clamp(min=1e-6) / TRAINED_SPREAD
    convolution.load_state_dict({"weight": weight / scale.view(-1, 1, 1, 1)})
    norm.weight.copy_(scale)
    norm.bias.copy_(bias)
    norm.running_mean, norm.running_var = torch.zeros_like(bias), torch.ones_like(bias) - norm.eps


def _inputs_of(norms: list[nn.BatchNorm2d], task: Task) -> dict[nn.BatchNorm2d, Tensor]:
    """The mean and the variance of each channel that a norm is given in training."""
    seen: dict[nn.BatchNorm2d, list[Tensor]] = {norm: [] for norm in norms}

    def note(norm: nn.BatchNorm2d, inputs: tuple[Tensor]) -> None:
        variance, mean = torch.var_mean(inputs[0].float(), dim=(0, 2, 3))
        seen[norm].append(torch.stack([mean, variance]))

    hooks = [norm.register_forward_pre_hook(note) for norm in norms]
    rng = np.random.default_rng(0)
    for _ in range(BATCHES):
        task.losses(task.network.eval(), rng)
    for hook in hooks:
        hook.remove()
    return {norm: torch.stack(moments).mean(dim=0) for norm, moments in seen.items()}
