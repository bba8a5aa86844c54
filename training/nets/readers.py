"""The two readers' training: one sees the whole card, the other an index corner."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice, pairwise

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from cardref.models import outputs
from cardref.models.outputs import Kind
from cardref.vision.crops import INDEX, WHOLE_CARD, View
from cardref.vision.quads import (
    UNIT_SQUARE,
    aligned,
    card_to_picture,
    distance,
    distances,
    half_turned,
    thickness,
    transform,
)
from cardref.vision.reader import LEGIBLE_INDEX
from cardref.vision.types import Floats, Image, Quad
from training.art.deck import JOKER
from training.chance import Rng, chance, log_uniform, pick
from training.nets.augment import recolour, soften
from training.nets.loop import Losses, Task, forward
from training.nets.mining import detected
from training.scene.shards import Shards
from training.scene.stills import BACK, SIZE, Label, Still

BATCH = 64
IGNORED = -100  # torch's mark for a target that does not count
UNREADABLE = -1
MINED = 0.35
"""The share of stills whose outlines come from the detector, mistakes and all."""
ASTRAY = 0.3
"""Corners this far from every card's, in shares of a card, outline none."""


@dataclass(frozen=True)
class Example:
    quad: Quad
    rank: int = IGNORED
    suit: int = IGNORED
    kind: Kind = Kind.NOT_A_CARD
    under: tuple[bool, bool] = (False, False)
    shifts: Floats | None = None
    mirrored: bool | None = None
    """None where the card does not tell."""


Examples = Callable[[Rng, Still], Iterator[Example]]


def reader_task(shards: Shards) -> Task:
    network = _network(WHOLE_CARD, (16, 32, 64, 128), 160, outputs.MIRRORED + 1)
    losses = partial(_losses, shards, WHOLE_CARD, _whole_cards)
    return Task("reader", network, losses, WHOLE_CARD.size)


def index_task(shards: Shards) -> Task:
    network = _network(INDEX, (24, 48, 80), 96, outputs.SUIT.stop)
    return Task("index", network, partial(_losses, shards, INDEX, _indices), INDEX.size)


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


def crops(
    shards: Shards, view: View, examples: Examples, rng: Rng
) -> Iterator[tuple[Image, Example]]:
    while True:
        still = shards.sample(rng)
        picture = still.picture()
        for example in examples(rng, still):
            yield soften(rng, recolour(rng, view.cut(picture, example.quad))), example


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
    under = torch.tensor([example.under for example in batch]).float()
    covers = answers[:, [outputs.UNDER_CARD, outputs.UNDER_HAND]]
    placed = [n for n, example in enumerate(batch) if example.shifts is not None]
    shifts = torch.tensor(np.array([batch[n].shifts for n in placed])).float().flatten(1)
    handed = [n for n, example in enumerate(batch) if example.mirrored is not None]
    mirrored = torch.tensor([batch[n].mirrored for n in handed]).float()
    return losses | {
        "mirrored": 0.15
        * functional.binary_cross_entropy_with_logits(answers[handed, outputs.MIRRORED], mirrored),
        "kind": functional.cross_entropy(answers[:, outputs.KIND], kinds) * 0.5,
        "under": functional.binary_cross_entropy_with_logits(covers[is_card], under[is_card]) * 0.7,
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
    return (named + 0.3 * evenness.sum()) / len(names)  # type: ignore[no-any-return]


def _whole_cards(rng: Rng, still: Still) -> Iterator[Example]:
    outlines = detected(still) if chance(rng, MINED) else np.empty((0, 4, 2))
    truths = np.array([label.quad for label in still.labels]).reshape(-1, 4, 2)
    for outline in outlines:
        if distances(outline, truths).min(initial=1) > ASTRAY and chance(rng, 0.7):
            yield Example(outline, UNREADABLE, UNREADABLE)
    for number, label in enumerate(still.labels):
        kind = _kind(label)
        plain = label.visible > 0.8
        wanted = {Kind.FACE: 1 if plain else 0.45, Kind.BACK: 0.3 if plain else 0.05}.get(
            kind, 0.06
        )
        if not chance(rng, wanted) or thickness(label.quad) < 13 or _has_twin_above(still, number):
            continue
        if label.visible + label.under_cards + label.under_hand < 0.4 and chance(rng, 0.85):
            continue  # mostly outside the picture
        truth = _either_way_up(rng, label.quad)
        quad = _as_detected(truth, outlines) if len(outlines) else None
        quad = _jittered(rng, truth) if quad is None else quad
        shows_handedness = plain and kind == Kind.FACE
        mirrored = shows_handedness and chance(rng, 0.12)
        if mirrored:  # corners taken anticlockwise cut a mirror image
            truth, quad = truth[[1, 0, 3, 2]], quad[[1, 0, 3, 2]]
        shifts = transform(np.linalg.inv(card_to_picture(quad)), truth) - UNIT_SQUARE
        unnamed = UNREADABLE if kind == Kind.HIDDEN else IGNORED
        yield Example(
            quad,
            label.rank if kind == Kind.FACE else unnamed,
            label.suit if kind == Kind.FACE and label.rank != JOKER else unnamed,
            kind,
            (label.under_cards > 0.04, label.under_hand > 0.03),
            None if kind == Kind.HIDDEN else shifts / outputs.SHIFT_UNIT,
            mirrored if shows_handedness else None,
        )
    plain_cards = [label.quad for label in still.labels if label.visible > 0.7]
    if plain_cards and chance(rng, 0.8):
        stray = _stray_quad(rng, pick(rng, plain_cards))
        if distances(stray, truths).min() > ASTRAY:
            yield Example(stray, UNREADABLE, UNREADABLE)


def _indices(rng: Rng, still: Still) -> Iterator[Example]:
    for number, label in enumerate(still.labels):
        if label.visible < 0.08 or thickness(label.quad) < LEGIBLE_INDEX:
            continue
        for corner, quad in ((0, label.quad), (2, half_turned(label.quad))):
            shows = label.corners_visible[corner]
            if shows > 0.85 and label.rank != BACK:
                suit = IGNORED if label.rank == JOKER else label.suit
                yield Example(_jittered(rng, quad), label.rank, suit)
            elif shows < 0.3 and chance(rng, 0.12) and not _has_twin_above(still, number, 0.3):
                yield Example(_jittered(rng, quad), UNREADABLE, UNREADABLE)


def _kind(label: Label) -> Kind:
    if label.rank == BACK:
        return Kind.BACK if label.visible > 0.15 else Kind.HIDDEN
    shows_index = label.visible > 0.13 and label.corners_visible[[0, 2]].max() > 0.85
    return Kind.FACE if label.visible > 0.4 or shows_index else Kind.HIDDEN


def _has_twin_above(still: Still, number: int, within: float = 0.15) -> bool:
    """Corners that also fit a card higher in the pile mean that card, not this one."""
    label = still.labels[number]
    above = still.labels[number + 1 : number + 7] if label.under_cards > 0.5 else []
    return any(distance(label.quad, other.quad) < within for other in above)


def _as_detected(truth: Quad, outlines: Quad) -> Quad | None:
    gaps = distances(truth, outlines)
    return aligned(outlines[gaps.argmin()], truth) if gaps.min() < 0.18 else None


def _either_way_up(rng: Rng, quad: Quad) -> Quad:
    return half_turned(quad) if chance(rng, 0.5) else quad


def _jittered(rng: Rng, quad: Quad) -> Quad:
    """Corners as a detector misplaces them: mostly together, a little each by itself."""
    spread = log_uniform(rng, 0.008, 0.055)
    together = (UNIT_SQUARE - 0.5) @ rng.normal(0, spread, (2, 2)) + rng.normal(0, spread * 0.6, 2)
    moved = UNIT_SQUARE + (together + rng.normal(0, spread * 0.5, (4, 2))) * (1, 0.8)
    return transform(card_to_picture(quad), moved)


def _stray_quad(rng: Rng, quad: Quad) -> Quad:
    """A card's outline in the wrong place, the wrong size, or a quarter turn out."""
    centre = quad.mean(axis=0)
    part_of_card = UNIT_SQUARE * rng.uniform(0.4, 1.1, 2) + rng.uniform(-0.2, 0.4, 2)
    return pick(rng, [
        quad - centre + rng.uniform(0, SIZE, 2),
        quad - centre + rng.uniform(0, SIZE, 2),
        (quad - centre) * log_uniform(rng, 0.25, 2.2) + centre + rng.normal(0, 20, 2),
        np.roll(quad, 1, axis=0),
        transform(card_to_picture(quad), part_of_card),
        transform(card_to_picture(quad), np.roll(part_of_card, 1, axis=0)),
    ])  # fmt: skip
