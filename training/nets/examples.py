"""Cuts the readers' examples out of the stills, and says what each should be read as."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from cardref.models import outputs
from cardref.models.outputs import Kind
from cardref.vision.crops import View
from cardref.vision.quads import (
    UNIT_SQUARE,
    aligned,
    card_to_picture,
    distance,
    distances,
    enlarged,
    half_turned,
    stack,
    thickness,
    transform,
)
from cardref.vision.reader import LEGIBLE_INDEX
from cardref.vision.types import Floats, Image, Quad
from training.art.deck import JOKER
from training.chance import Rng, chance, log_uniform, pick
from training.nets.augment import GREY, greyed, recolour, soften
from training.nets.mining import Miner
from training.scene.labels import BACK, NO_RANK, SIZE, Label, Still
from training.scene.shards import Shards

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
    lifted: bool = False
    shifts: Floats | None = None
    mirrored: bool | None = None
    """None where the card does not tell."""


Examples = Callable[[Rng, Still], Iterator[Example]]


def crops(
    shards: Shards, view: View, examples: Examples, rng: Rng
) -> Iterator[tuple[Image, Example]]:
    while True:
        still = shards.sample(rng)
        picture = still.picture()
        for example in examples(rng, still):
            crop = soften(rng, recolour(rng, view.cut(picture, example.quad)))
            if chance(rng, GREY):
                yield greyed(crop), replace(example, suit=IGNORED)
            else:
                yield crop, example


def whole_cards(miner: Miner, rng: Rng, still: Still) -> Iterator[Example]:
    outlines = miner.outlines(still) if chance(rng, MINED) else stack([])
    truths = stack(label.quad for label in still.labels)
    for outline in outlines:
        if distances(outline, truths).min(initial=1) > ASTRAY and chance(rng, 0.7):
            yield Example(outline, UNREADABLE, UNREADABLE)
    for number, label in enumerate(still.labels):
        kind = _kind(label)
        plain = label.visible > 0.8
        wanted = {Kind.FACE: 1 if plain else 0.55, Kind.BACK: 0.3 if plain else 0.05}.get(
            kind, 0.06
        )
        if not chance(rng, wanted) or thickness(label.quad) < 13 or _has_twin_above(still, number):
            continue
        if label.visible + label.under_cards + label.under_hand < 0.4 and chance(rng, 0.85):
            continue  # mostly outside the picture
        truth = _either_way_up(rng, label.quad)
        quad = _as_detected(truth, outlines) if len(outlines) else None
        quad = _jittered(rng, truth) if quad is None else quad
        shows_handedness = plain and kind == Kind.FACE and label.rank != NO_RANK
        mirrored = shows_handedness and chance(rng, 0.12)
        if mirrored:  # corners taken anticlockwise cut a mirror image
            truth, quad = truth[[1, 0, 3, 2]], quad[[1, 0, 3, 2]]
        shifts = transform(np.linalg.inv(card_to_picture(quad)), truth) - UNIT_SQUARE
        yield Example(
            quad,
            *_name(label, kind),
            kind,
            (label.under_cards > 0.04, label.under_hand > 0.03),
            label.lifted,
            None if kind == Kind.HIDDEN else shifts / outputs.SHIFT_UNIT,
            mirrored if shows_handedness else None,
        )
    yield from _decoys(rng, still, truths)


def _decoys(rng: Rng, still: Still, truths: Quad) -> Iterator[Example]:
    """Outlines that hold no card: a box's or a toy's, and a misplaced one."""
    for decoy in still.decoys:
        yield Example(_jittered(rng, enlarged(decoy, rng.uniform(0.8, 1))))
    plain_cards = [label.quad for label in still.labels if label.visible > 0.7]
    if plain_cards and chance(rng, 0.8):
        stray = _stray_quad(rng, pick(rng, plain_cards))
        if distances(stray, truths).min() > ASTRAY:
            yield Example(stray, UNREADABLE, UNREADABLE)


def indices(rng: Rng, still: Still) -> Iterator[Example]:
    for number, label in enumerate(still.labels):
        if label.visible < 0.08 or thickness(label.quad) < LEGIBLE_INDEX:
            continue
        for corner, quad in ((0, label.quad), (2, half_turned(label.quad))):
            shows = label.corners_visible[corner]
            if shows > 0.85 and label.rank != BACK:
                yield Example(_jittered(rng, quad), *_name(label, Kind.FACE))
            elif shows < 0.3 and chance(rng, 0.12) and not _has_twin_above(still, number, 0.3):
                yield Example(_jittered(rng, quad), UNREADABLE, UNREADABLE)


def _name(label: Label, kind: Kind) -> tuple[int, int]:
    """The targets for a card's rank and suit."""
    if kind == Kind.BACK:
        return IGNORED, IGNORED
    if kind == Kind.HIDDEN or label.rank == NO_RANK:
        return UNREADABLE, UNREADABLE
    return label.rank, IGNORED if label.rank == JOKER else label.suit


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
