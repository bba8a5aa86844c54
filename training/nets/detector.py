"""The detector's training: each grid cell learns the four corners of the card that shows in it.

A card looks the same turned half round, so any one order of its corners jumps at some angle.
Each cell therefore gives two sets, one ordered for upright cards and one for sideways cards, and
each is trained only on angles far from its own jump.
"""

from functools import cache, partial

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from cardref.models import outputs
from cardref.models.outputs import CELL, CORNER_UNIT
from cardref.vision.quads import half_turned, sides
from cardref.vision.types import Floats, Image
from training.chance import Rng, chance
from training.nets.augment import GREY, greyed, recolour
from training.nets.loop import Losses, Task, forward
from training.nets.yolo import yolo
from training.scene.canvas import BOX, HAND, NOTHING
from training.scene.labels import BACK, SIZE, Still
from training.scene.shards import Shards

TILE, LARGEST = 192, 260
BATCH = 12
GRID = TILE // CELL
MISSED_HAND = torch.tensor(1.6)
"""Its cost against a false one: an unseen finger can accuse, and a false one only delays."""
BOX_FOR_A_CARD = 6
"""Its cost against any other mistake. Only the detector sees enough around a box to know it."""
LEAST_VISIBLE = 0.11
"""Less of a card than this does not tell where its corners are."""


def detector_task(shards: Shards) -> Task:
    network = yolo(outputs.CORNERS.stop)
    return Task("detector", network, partial(_losses, shards), (TILE, TILE), fixed_size=False)


def _losses(shards: Shards, network: nn.Module, rng: Rng) -> Losses:
    pictures, targets = zip(*(tile(rng, shards.sample(rng)) for _ in range(BATCH)), strict=True)
    kinds, corners, applies, to_card, weights, costs = (
        torch.from_numpy(np.concatenate(part)).float() for part in zip(*targets, strict=True)
    )
    answers = forward(network, pictures)
    cells = answers.permute(0, 2, 3, 1).flatten(0, 2)
    on_card = weights > 0
    misses = cells[on_card, outputs.CORNERS].view(-1, 2, 4, 2) * CORNER_UNIT - corners[on_card]
    errors = (misses @ to_card[on_card, None]).abs().mean(dim=(2, 3))  # in shares of the card
    applies, weights = applies[on_card], weights[on_card, None] / weights.sum().clamp(min=1)
    fit = applies / (1 + (errors.detach() / 0.05) ** 2)
    fit_loss = cross_entropy(cells[on_card, outputs.FIT], fit, reduction="none")
    return {
        "kind": 2
        * cross_entropy(cells[:, : outputs.HAND], kinds[:, : outputs.HAND], costs[:, None]),
        "hand": 2
        * cross_entropy(cells[:, outputs.HAND], kinds[:, outputs.HAND], pos_weight=MISSED_HAND),
        # The logarithm keeps hopeless slivers from drowning the last pixel of plain cards.
        "corners": (torch.log1p(errors / 0.08) * applies * weights).sum() * 1.5,
        "fit": (fit_loss * weights).sum() * 0.7,
    }


def tile(rng: Rng, still: Still) -> tuple[Image, tuple[Floats, ...]]:
    """A shrunk, cropped and perhaps mirrored picture, with the targets of its cells."""
    side = int(rng.uniform(TILE, LARGEST))
    left, top = rng.integers(side - TILE + 1, size=2)
    window = np.s_[top : top + TILE, left : left + TILE]
    picture, owners = _shrunk(still)
    picture = cv2.resize(picture, (side, side))[window]
    owners = cv2.resize(owners, (side, side), interpolation=cv2.INTER_NEAREST_EXACT)[window]
    quads = np.array([label.quad for label in still.labels]).reshape(-1, 4, 2)
    quads = (quads + 0.5) * side / SIZE - (left, top)
    if chance(rng, 0.5):
        picture, owners = picture[:, ::-1], owners[:, ::-1]
        quads = quads[:, [1, 0, 3, 2]] * (-1, 1) + (TILE, 0)
    picture = picture[..., rng.permutation(3)] if chance(rng, 0.04) else picture
    picture = recolour(rng, np.ascontiguousarray(picture))
    cell_owners = owners[CELL // 2 :: CELL, CELL // 2 :: CELL].ravel()
    return greyed(picture) if chance(rng, GREY) else picture, cell_targets(
        still, quads, cell_owners
    )


@cache
def _shrunk(still: Still) -> tuple[Image, Image]:
    """Its picture and its owners. Decoding them for each tile would take a third of the time."""
    size = LARGEST, LARGEST
    return (
        cv2.resize(still.picture(), size, interpolation=cv2.INTER_AREA),
        cv2.resize(still.owners(), size, interpolation=cv2.INTER_NEAREST_EXACT),
    )


def cell_targets(still: Still, quads: Floats, owners: Image) -> tuple[Floats, ...]:
    centres = (np.mgrid[:GRID, :GRID][::-1].reshape(2, -1).T + 0.5) * CELL
    kinds, corners = np.zeros((GRID**2, 3)), np.zeros((GRID**2, 2, 4, 2))
    applies, to_card, weights = np.zeros((GRID**2, 2)), np.zeros((GRID**2, 2, 2)), np.zeros(GRID**2)
    kinds[owners >= HAND, outputs.HAND] = 1
    cells = np.flatnonzero((owners != NOTHING) & (owners < BOX))
    cards = owners[cells] - 1
    is_back = np.array([label.rank == BACK for label in still.labels], bool)
    visible = np.array([label.visible for label in still.labels])
    along = sides(quads)[:, 1, ::-1]
    directions = along / np.linalg.norm(along, axis=1, keepdims=True)
    orders = np.where(directions[..., None, None] > 0, quads[:, None], half_turned(quads)[:, None])
    kinds[cells, np.where(is_back, outputs.BACK, outputs.FACE)[cards]] = 1
    corners[cells] = orders[cards] - centres[cells, None, None]
    applies[cells] = ((np.abs(directions) > 0.45) & (visible[:, None] > LEAST_VISIBLE))[cards]
    to_card[cells] = np.linalg.pinv(sides(quads), rcond=0.05)[cards]
    weights[cells] = np.bincount(cards)[cards] ** -0.5
    return kinds, corners, applies, to_card, weights, np.where(owners == BOX, BOX_FOR_A_CARD, 1)
