"""The two readers' training: one sees the whole card, the other an index corner."""

from functools import partial
from itertools import islice, pairwise

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from cardref.models import outputs
from cardref.models.outputs import Kind
from cardref.vision.crops import INDEX, WHOLE_CARD, View
from training.chance import Rng
from training.nets.examples import IGNORED, UNREADABLE, Examples, crops, indices, whole_cards
from training.nets.loop import Losses, Task, forward
from training.nets.mining import Miner
from training.scene.shards import Shards

BATCH = 64


def reader_task(shards: Shards, miner: Miner) -> Task:
    network = _network(WHOLE_CARD, (16, 32, 64, 128), 160, outputs.LIFTED + 1)
    losses = partial(_losses, shards, WHOLE_CARD, partial(whole_cards, miner))
    return Task("reader", network, losses, WHOLE_CARD.size)


def index_task(shards: Shards) -> Task:
    network = _network(INDEX, (24, 48, 80), 96, outputs.SUIT.stop)
    return Task("index", network, partial(_losses, shards, INDEX, indices), INDEX.size)


class Residual(nn.Sequential):
    def forward(self, features: Tensor) -> Tensor:
        return features + self[1](self[0](features))  # type: ignore[no-any-return]


def _network(view: View, widths: tuple[int, ...], hidden: int, answers: int) -> nn.Module:
    def convolution(before: int, after: int, stride: int = 1, size: int = 3) -> nn.Module:
        layer = nn.Conv2d(before, after, size, stride, size // 2, bias=False)
        return nn.Sequential(layer, nn.BatchNorm2d(after), nn.ReLU(inplace=True))

    layers = [convolution(3, widths[0], stride=2)]
    for before, width in pairwise(widths):
        layers.append(convolution(before, width, stride=2))
        narrow = min(width, 64)
        layers.append(Residual(convolution(width, narrow), convolution(narrow, width)))
    cells = int(np.prod(np.ceil(np.divide(view.size, 2 ** len(widths)))))
    return nn.Sequential(
        *layers,
        convolution(widths[-1], 48, size=1),
        nn.Flatten(),
        nn.Linear(48 * cells, hidden, bias=False),
        nn.BatchNorm1d(hidden),
        nn.ReLU(),
        nn.Linear(hidden, answers),
    )


def _losses(shards: Shards, view: View, examples: Examples, network: nn.Module, rng: Rng) -> Losses:
    pictures, batch = zip(*islice(crops(shards, view, examples, rng), BATCH), strict=True)
    answers = forward(network, pictures)
    losses = {
        "rank": _naming_loss(answers[:, outputs.RANK], [example.rank for example in batch]),
        "suit": _naming_loss(answers[:, outputs.SUIT], [example.suit for example in batch]) * 0.7,
    }
    if view is INDEX:
        return losses
    kinds = torch.tensor([example.kind for example in batch])
    is_card = kinds != Kind.NOT_A_CARD
    under = torch.tensor([(*example.under, example.lifted) for example in batch]).float()
    covers = answers[:, [outputs.UNDER_CARD, outputs.UNDER_HAND, outputs.LIFTED]]
    placed = [n for n, example in enumerate(batch) if example.shifts is not None]
    shifts = torch.tensor(np.array([batch[n].shifts for n in placed])).float().flatten(1)
    handed = [n for n, example in enumerate(batch) if example.mirrored is not None]
    mirrored = torch.tensor([batch[n].mirrored for n in handed]).float()
    return losses | {
        "mirrored": 0.15
        * functional.binary_cross_entropy_with_logits(answers[handed, outputs.MIRRORED], mirrored),
        "kind": functional.cross_entropy(answers[:, outputs.KIND], kinds) * 0.5,
        "under": functional.binary_cross_entropy_with_logits(covers[is_card], under[is_card]) * 1.5,
        "shifts": functional.smooth_l1_loss(answers[placed, outputs.SHIFTS], shifts, beta=0.1),
    }


def _naming_loss(logits: Tensor, names: list[int]) -> Tensor:
    """Cross-entropy, against even odds for what cannot be read."""
    targets = torch.tensor(names)
    unreadable = targets == UNREADABLE
    named = functional.cross_entropy(
        logits, targets.masked_fill(unreadable, IGNORED), reduction="sum"
    )
    evenness = -logits[unreadable].log_softmax(1).mean(1) - np.log(logits.shape[1])
    return torch.div(named + 0.3 * evenness.sum(), len(names))
