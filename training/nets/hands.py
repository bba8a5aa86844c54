"""The hand finder's training: each cell on a hand learns that hand's grip, wrist and forearm."""

from functools import cache, partial
from typing import NamedTuple

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn import functional

from cardref.models import outputs
from cardref.models.outputs import CELL, CORNER_UNIT
from cardref.vision.types import Floats, Image
from training.chance import Rng, chance, log_uniform, pick
from training.nets.augment import GREY, greyed, recolour
from training.nets.loop import Losses, Task, forward
from training.nets.yolo import yolo
from training.scene.canvas import HAND
from training.scene.labels import SIZE, Still
from training.scene.shards import Shards

TILE, STORED = 160, 288
BATCH = 16
GRID = TILE // CELL
MISSED_HAND = torch.tensor(2.0)
"""Its cost against a false one, which a track soon drops."""
GOOD_GRIP = 0.14
"""The error, in lengths of the hand, at which a grip half fits."""
GUESSED_GRIP = 0.3
"""The weight of a hand whose grip is beyond the tile."""
_CENTRES = (np.mgrid[:GRID, :GRID][::-1].reshape(2, -1).T + 0.5) * CELL - 0.5


class Targets(NamedTuple):
    """A row for each cell."""

    shares: Floats
    points: Floats
    """The offsets of the grip and the wrist."""
    forearms: Floats
    lengths: Floats
    weights: Floats
    """Of the three above. Off a hand it is 0."""


def hands_task(shards: Shards) -> Task:
    network = yolo(outputs.FOREARM.stop)
    return Task("hands", network, partial(_losses, shards), (TILE, TILE), fixed_size=False)


def _losses(shards: Shards, network: nn.Module, rng: Rng) -> Losses:
    pictures, targets = zip(*(tile(rng, shards.sample(rng)) for _ in range(BATCH)), strict=True)
    shares, points, forearms, lengths, weights = (
        torch.from_numpy(np.concatenate(part)).float() for part in zip(*targets, strict=True)
    )
    cells = forward(network, pictures).permute(0, 2, 3, 1).flatten(0, 2)
    on_hand = weights > 0
    answers, weights = cells[on_hand], weights[on_hand] / weights.sum().clamp(min=1)
    offsets = answers[:, outputs.GRIP.start : outputs.WRIST.stop].view(-1, 2, 2) * CORNER_UNIT
    grip, wrist = ((offsets - points[on_hand]).norm(dim=2) / lengths[on_hand, None]).T
    fit = 1 / (1 + (grip.detach() / GOOD_GRIP) ** 2)
    cross_entropy = functional.binary_cross_entropy_with_logits
    each_cell = {
        "grip": torch.log1p(grip / GOOD_GRIP),
        "wrist": 0.4 * torch.log1p(wrist / GOOD_GRIP),
        "forearm": 0.8 * (answers[:, outputs.FOREARM] - forearms[on_hand]).norm(dim=1),
        "fit": 0.4 * cross_entropy(answers[:, outputs.GRIP_FIT], fit, reduction="none"),
    }
    return {
        "hand": 6 * cross_entropy(cells[:, outputs.ON_A_HAND], shares, pos_weight=MISSED_HAND),
        **{name: (loss * weights).sum() for name, loss in each_cell.items()},
    }


def tile(rng: Rng, still: Still) -> tuple[Image, Targets]:
    """A shrunk, turned and perhaps mirrored part of a still, mostly with a hand in it."""
    picture, owners = _shrunk(still)
    zoom = log_uniform(rng, 0.66, 1.1)
    middle = rng.uniform(0, STORED, 2)
    if still.hands and chance(rng, 0.7):
        middle = pick(rng, still.hands).points[0] * STORED / SIZE + rng.uniform(-70, 70, 2)
    middle = middle.clip(TILE / 2 / zoom, STORED - TILE / 2 / zoom)
    angle = rng.normal(0, 6) + 90 * rng.integers(4) * chance(rng, 0.4)
    matrix = np.asarray(cv2.getRotationMatrix2D(middle.tolist(), angle, zoom), float)
    matrix[:, 2] -= middle
    matrix[0] *= pick(rng, [-1, 1])
    matrix[:, 2] += TILE / 2
    picture = cv2.warpAffine(picture, matrix, (TILE, TILE), borderMode=cv2.BORDER_REPLICATE)
    owners = cv2.warpAffine(
        owners, matrix, (TILE, TILE), flags=cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE
    )
    picture = recolour(rng, picture)
    to_tile = matrix * [STORED / SIZE, STORED / SIZE, 1]
    return greyed(picture) if chance(rng, GREY) else picture, cell_targets(still, to_tile, owners)


@cache
def _shrunk(still: Still) -> tuple[Image, Image]:
    size = STORED, STORED
    return (
        cv2.resize(still.picture(), size, interpolation=cv2.INTER_AREA),
        cv2.resize(still.owners(), size, interpolation=cv2.INTER_NEAREST_EXACT),
    )


def cell_targets(still: Still, to_tile: Floats, owners: Image) -> Targets:
    """`to_tile` is the affine map from the still to the tile, whose `owners` are given."""
    targets = Targets(
        *(np.zeros((GRID**2, *shape)) for shape in ((), (2, 2), (2,), (), ())),
    )
    for owner, hand in enumerate(still.hands, HAND):
        grip, wrist, forearm = hand.points @ to_tile[:, :2].T + to_tile[:, 2]
        length = hand.length * float(np.hypot(*to_tile[0, :2]))
        is_arm = (owners == owner).astype(np.float32)
        shares = cv2.resize(is_arm, (GRID, GRID), interpolation=cv2.INTER_AREA).ravel()
        reach = max(0.62 * float(np.hypot(*(grip - wrist))), 0.36 * length)
        shares *= np.hypot(*(_CENTRES - (0.58 * grip + 0.42 * wrist)).T) < reach
        cells = np.flatnonzero((shares > 0.2) & (shares > targets.shares))
        targets.shares[cells] = shares[cells]
        targets.points[cells] = np.array([grip, wrist]) - _CENTRES[cells, None]
        targets.forearms[cells] = (forearm - wrist) / (np.hypot(*(forearm - wrist)) + 1e-6)
        targets.lengths[cells] = length
        is_in_view = grip.min() > 0 and grip.max() < TILE
        targets.weights[cells] = max(len(cells), 4) ** -0.5 * (1 if is_in_view else GUESSED_GRIP)
    return targets._replace(shares=np.minimum(2 * targets.shares, 1))
