"""One resumable training loop for all the networks.

Ultralytics' own trainer refuses channels-last on a CPU and assigns targets by box overlap, which
cannot tell apart the cards of one pile.
"""

import logging
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from cardref.models.outputs import WHITE
from cardref.vision.crops import as_input
from cardref.vision.types import Image
from training.chance import Rng

log = logging.getLogger(__name__)
SAVE_EVERY = 250
WARM_UP = 100
HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()
Losses = dict[str, Tensor]


@dataclass(frozen=True)
class Task:
    name: str
    network: nn.Module
    losses: Callable[[nn.Module, Rng], Losses]
    """Draws a batch and scores the network on it."""
    input_size: tuple[int, int]
    fixed_size: bool = True


def train(task: Task, checkpoint: Path, steps: int, top_rate: float) -> None:
    """Train until `steps` are done. The rate holds for half of them, then falls to nothing."""
    network = nn.utils.convert_conv2d_weight_memory_format(task.network, torch.channels_last)
    network.train()
    *inner, last = (weight for weight in network.parameters() if weight.ndim > 1)
    others = [last, *(weight for weight in network.parameters() if weight.ndim == 1)]
    optimisers = [Muon(inner), torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0)]
    parts: list[nn.Module | torch.optim.Optimizer] = [network, *optimisers]
    done = 0
    if checkpoint.exists():
        done, *states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)

    totals: dict[str, float] = defaultdict(float)
    started = time.process_time()
    for step in range(done + 1, steps + 1):
        rate = top_rate * min(step / WARM_UP, 1, 2 * (1 - step / steps) + 0.01)
        losses = task.losses(network, np.random.default_rng(step))  # the same, however resumed
        network.zero_grad()
        torch.autograd.backward(torch.stack(list(losses.values())).sum())
        nn.utils.clip_grad_norm_(network.parameters(), 5)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate
            optimiser.step()
        for name, loss in losses.items():
            totals[name] += loss.item() / SAVE_EVERY
        if step % SAVE_EVERY == 0 or step == steps:
            partial = checkpoint.with_suffix(".partial")
            torch.save([step, *(part.state_dict() for part in parts)], partial)
            partial.replace(checkpoint)
            report = " ".join(f"{name} {total:.3f}" for name, total in totals.items())
            log.info(
                "%s %d/%d %.0fs %s", task.name, step, steps, time.process_time() - started, report
            )
            totals.clear()


def as_tensor(pixels: Image) -> Tensor:
    """A batch of bytes as training takes it: three channels first, with black -1 and white 1."""
    return torch.from_numpy(pixels[..., :3]).permute(0, 3, 1, 2) * (2 / WHITE) - 1


def forward(network: nn.Module, pictures: Sequence[Image]) -> Tensor:
    """In bfloat16, where the CPU has it: twice as fast there, and ten times slower elsewhere."""
    batch = as_tensor(as_input(list(pictures)))
    with torch.autocast("cpu", enabled=HAS_BFLOAT16):
        answers: Tensor = network(batch.contiguous(memory_format=torch.channels_last))
    return answers.float()


class Muon(torch.optim.Optimizer):
    """Momentum, orthogonalised. Torch's Muon takes no convolutions and needs fast bfloat16."""

    def __init__(self, weights: list[nn.Parameter]) -> None:
        super().__init__(weights, {"lr": 0.0})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for weight in group["params"]:
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
            momentum.lerp_(weight.grad, 0.08)
            update = _orthogonalised(weight.grad.lerp(momentum, 0.92).flatten(1))
            weight.mul_(1 - group["lr"] * 0.06)
            size = 0.2 * max(update.shape) ** 0.5  # that of an AdamW step
            weight.sub_(update.reshape(weight.shape), alpha=group["lr"] * size)


def _orthogonalised(matrix: Tensor) -> Tensor:
    """By Newton-Schulz iteration."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalised(matrix.T).T
    matrix = matrix / (torch.linalg.norm(matrix) + 1e-7)
    matrix = matrix.bfloat16() if HAS_BFLOAT16 else matrix
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
    return matrix.float()
