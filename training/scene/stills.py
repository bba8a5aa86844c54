"""Labelled still scenes: piles, rows, cascades, hands and clutter, from any angle."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

import cv2
import numpy as np

from cardref.vision import quads
from cardref.vision.types import Image, Quad
from training.art import patterns
from training.art.deck import Deck
from training.chance import Rng, chance, log_uniform, pick
from training.scene.arrangements import anywhere, spread
from training.scene.camera import Camera, turn
from training.scene.canvas import Canvas, Pose, bare_table
from training.scene.clutter import paint_box, paint_mug, paint_toy
from training.scene.dealer import Dealer
from training.scene.faults import gloss, spoil, streak
from training.scene.labels import SIZE, Still, label
from training.scene.people import People

SPARSE = 0.2
"""The share of stills with few cards. Without them, a stretch of bare table passes for a sleeve."""
RIMLESS = 0.5
"""The share of stills in which white meets white with next to no shadow, as real cards do."""


@dataclass(frozen=True)
class Shot:
    """How much of a table a still takes in."""

    card_lengths: tuple[float, float]
    """In pixels."""
    most_cards: int
    arms: Sequence[int]
    players: Sequence[int]
    """Numbers to choose from: of lone arms, and of whole players."""


CLOSE = Shot((62, 215), 70, arms=(0, 0, 1, 1, 1, 2, 2, 3), players=(0,))
WIDE = Shot((28, 72), 26, arms=(0, 1, 2, 2, 3, 3, 4), players=(0, 0, 0, 1, 1, 2))


def render_still(
    rng: Rng, deck: Deck, textures: Sequence[Image], hands: Sequence[Image], shot: Shot = CLOSE
) -> Still:
    camera = _random_camera(rng, shot)
    sparse = chance(rng, SPARSE)
    rim = rng.uniform(0.02, 0.14) if chance(rng, RIMLESS) else rng.uniform(0.12, 0.7)
    down, across = rng.integers(-1, 2, 2).tolist()
    canvas = Canvas(camera, _table(rng, camera, [] if sparse else textures), rim, (down, across))
    decoys = _litter(rng, canvas, textures)

    dealer = Dealer(rng, canvas, deck)
    placed = list(islice(spread(rng, camera), int(rng.integers(6)) if sparse else shot.most_cards))
    for pose, face_up in placed:
        dealer.lay(pose, face_up)
    decoys = [each for each in decoys if _is_uncovered(each, dealer)]
    decoys += [_box(rng, canvas, deck)] if chance(rng, 0.22) else []
    people = People(rng, dealer, hands)
    for _ in range(pick(rng, shot.players)):
        people.sit(np.r_[anywhere(rng, camera), 0], pick(rng, [180, rng.uniform(50, 310)]))
    for _ in range(pick(rng, shot.arms)):
        is_at_a_card = placed and chance(rng, 0.7)
        near = pick(rng, placed)[0] if is_at_a_card else Pose(*anywhere(rng, camera))
        grip = np.r_[rng.normal((near.x, near.y), 28), rng.exponential(14)]
        people.reach(grip, rng.uniform(0, 360))
    if chance(rng, 0.08):
        dealer.throw(Pose(*anywhere(rng, camera), rng.uniform(15, 60), rng.uniform(0, 360)))

    if chance(rng, 0.07):  # the camera shakes, so that blur alone is no sign of a hand
        canvas.picture = cv2.filter2D(canvas.picture, -1, streak(rng, reach=6))

    quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(35, 95))]
    return Still(
        cv2.imencode(".jpg", spoil(rng, canvas.picture), quality)[1].tobytes(),
        cv2.imencode(".png", canvas.owners)[1].tobytes(),
        [label(canvas.owners, number + 1, *card) for number, card in enumerate(dealer.cards)],
        decoys,
        people.hands,
    )


def _random_camera(rng: Rng, shot: Shot) -> Camera:
    elevation = rng.uniform(*pick(rng, [(70, 90), (70, 90), (38, 70), (17, 38), (17, 32)]))
    shortest, longest = shot.card_lengths
    card_length = log_uniform(rng, shortest * (1 if elevation > 38 else 1.37), longest)
    return Camera(
        (SIZE, SIZE),
        pixels_per_mm=card_length / 88,
        distance=rng.uniform(380, 900) + 300 * (shot == WIDE),
        elevation=elevation,
        roll=rng.normal(0, 6) + 90 * chance(rng, 0.08),
        aim=(rng.uniform(-0.1, 1.1), rng.uniform(0.3, 0.7)),
    )


def _table(rng: Rng, camera: Camera, textures: Sequence[Image]) -> Image:
    def surface() -> Image:
        made = [patterns.laminate] * 4 + [patterns.white, patterns.wood, patterns.felt] * 2
        if textures and chance(rng, 0.65):
            top = patterns.table_top(rng, textures)
        else:
            top = pick(rng, [*made, patterns.printed_mat, patterns.tablecloth])(rng)
        return bare_table(camera, top, log_uniform(rng, 200, 1100), rng.uniform(0, 360))

    table = surface()
    if chance(rng, 0.3):  # the table's or a mat's edge
        y, x = np.indices(table.shape[:2]) - SIZE / 2
        across, down, _ = turn(rng.uniform(0, 360))[0]
        beyond = across * x + down * y + rng.normal(0, 5e-4) * (x * x + y * y)
        cv2.copyTo(surface(), (beyond > rng.uniform(30, 200)).astype(np.uint8), table)
    return table


def _litter(rng: Rng, canvas: Canvas, textures: Sequence[Image]) -> list[Quad]:
    """Notes, toys, phones, mugs, and the shadows of arms. Returns an outline around each toy."""

    def somewhere() -> Pose:
        return Pose(*anywhere(rng, canvas.camera), angle=rng.uniform(0, 360))

    for _ in range(rng.poisson(0.7)):
        size = log_uniform(rng, 20, 200), log_uniform(rng, 110, 260)
        canvas.paint_card(patterns.clutter(rng, textures), somewhere().corners(size))
    if chance(rng, 0.12):
        phone = np.full((64, 64, 3), rng.uniform(10, 50), np.uint8)
        canvas.paint_card(gloss(rng, phone), somewhere().corners((72, 150)), tint=rng.random())
    if chance(rng, 0.08):
        paint_mug(rng, canvas, replace(somewhere(), z=rng.uniform(5, 90)))
    if chance(rng, 0.15):
        canvas.cast_shadow(somewhere().corners((80, 400)), rng.uniform(0.1, 0.5), 8)
    return [paint_toy(rng, canvas, somewhere(), textures) for _ in range(rng.poisson(0.5))]


def _is_uncovered(quad: Quad, dealer: Dealer) -> bool:
    return all(quads.overlap(quad, card) < 0.3 for card, *_ in dealer.cards)


def _box(rng: Rng, canvas: Canvas, deck: Deck) -> Quad:
    card = deck.face(pick(rng, [0, 0, 0, 10, 11, 12]), pick(rng, [0, 0, 1, 2, 3]))
    pose = Pose(*anywhere(rng, canvas.camera), angle=rng.uniform(0, 360))
    return paint_box(rng, canvas, card, pose)
