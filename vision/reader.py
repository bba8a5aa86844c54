"""Names the card at each outline, from the full-size picture."""

import numpy as np

from cardref.models import network, outputs
from cardref.models.outputs import Kind
from cardref.vision import quads
from cardref.vision.crops import INDEX, WHOLE_CARD, as_input
from cardref.vision.detector import Outline, sigmoid
from cardref.vision.sighting import Reading, Sighting
from cardref.vision.types import Floats, Image, Quad

LEGIBLE_INDEX = 34
"""Pixels across a card, below which its index is a smudge."""
INDEX_WEIGHT = 0.5
FAR_OFF = 0.07
"""A correction this large, in shares of the card, is made twice."""
SAME_CARD = 0.12
NAMES = slice(outputs.RANK.start, outputs.SUIT.stop)


def read(picture: Image, outlines: list[Outline]) -> list[Sighting | None]:
    """A sighting for each outline, or None where no card shows.

    The first look corrects the corners. The last is taken the other way up, so that the two
    seldom share a mistake.
    """
    if not outlines:
        return []
    corners, first = _look(picture, np.array([outline.quad for outline in outlines]))
    astray = np.abs(first[:, outputs.SHIFTS]).max(axis=1) * outputs.SHIFT_UNIT > FAR_OFF
    if astray.any():
        corners[astray], first[astray] = _look(picture, corners[astray])
    corners, second = _look(picture, quads.half_turned(corners))
    answers = 0.35 * first + 0.65 * second
    answers[:, NAMES] += INDEX_WEIGHT * _index_evidence(picture, corners)
    return [_sighting(*found) for found in zip(corners, answers, outlines, strict=True)]


def distinct(sightings: list[Sighting]) -> list[Sighting]:
    """One sighting for each physical card."""
    kept: list[Sighting] = []
    for sighting in sorted(sightings, key=lambda sighting: -sighting.score):
        if not any(_is_repeat(sighting, better) for better in kept):
            kept.append(sighting)
    return kept


def _is_repeat(sighting: Sighting, better: Sighting) -> bool:
    shared = quads.overlap(sighting.quad, better.quad)
    if shared < 0.3:
        return False
    if sighting.reading and better.reading and sighting.reading.same_card(better.reading) > 0.3:
        return True
    if quads.area(sighting.quad) < 0.4 * quads.area(better.quad):
        return shared > 0.8  # a panel or a pip, mistaken for a small card
    return bool(quads.distance(better.quad, sighting.quad) < SAME_CARD)


def _look(picture: Image, corners: Quad) -> tuple[Quad, Floats]:
    """Better corners, and the reader's answers."""
    answers = network.run("reader", as_input([WHOLE_CARD.cut(picture, quad) for quad in corners]))
    return np.array([_corrected(*pair) for pair in zip(corners, answers, strict=True)]), answers


def _corrected(quad: Quad, answer: Floats) -> Quad:
    shifts = answer[outputs.SHIFTS].reshape(4, 2) * outputs.SHIFT_UNIT
    moved = quads.transform(quads.card_to_picture(quad), quads.UNIT_SQUARE + shifts)
    return moved if quads.is_convex(moved) else quad


def _index_evidence(picture: Image, corners: Quad) -> Floats:
    """Logits from both ends' indices. An index that is covered gives even odds."""
    evidence = np.zeros((len(corners), NAMES.stop))
    legible = [n for n, quad in enumerate(corners) if quads.thickness(quad) >= LEGIBLE_INDEX]
    ends = [end for n in legible for end in (corners[n], quads.half_turned(corners[n]))]
    if ends:
        answers = network.run("index", as_input([INDEX.cut(picture, end) for end in ends]))
        evidence[legible] = answers.reshape(len(legible), 2, -1).sum(axis=1)
    return evidence


def _sighting(quad: Quad, answer: Floats, outline: Outline) -> Sighting | None:
    kinds = _softmax(answer[outputs.KIND])
    kind = Kind(int(kinds.argmax()))
    if kind not in {Kind.FACE, Kind.BACK}:
        return None
    reading = Reading(_softmax(answer[outputs.RANK]), _softmax(answer[outputs.SUIT]))
    under_card, under_hand = sigmoid(answer[[outputs.UNDER_CARD, outputs.UNDER_HAND]]) > 0.5
    return Sighting(
        quad,
        reading if kind == Kind.FACE else None,
        bool(under_card),
        bool(under_hand),
        outline.score * float(kinds[kind]),
        outline.visible,
    )


def _softmax(logits: Floats) -> Floats:
    odds = np.exp(logits.astype(np.float64) - logits.max())
    return np.asarray(odds / odds.sum())
