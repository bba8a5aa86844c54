"""Labelled still scenes: piles, rows, cascades, hands and clutter, from any angle."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from cardref.vision.quads import UNIT_SQUARE
from cardref.vision.types import Floats, Image, Quad
from training.art import patterns
from training.art.deck import JOKER, Deck
from training.chance import Rng, chance, log_uniform, pick
from training.scene.camera import Camera, turn
from training.scene.canvas import HAND, Canvas, Pose, bare_table
from training.scene.faults import gloss, smear, spoil
from training.scene.hands import Arm, paint_arm

SIZE = 448
BACK = -1  # in place of a rank
MOST_CARDS = 70
SPARSE = 0.13
RANKS_DEALT = [*range(13), 10, 11, 12]
"""Courts come twice: they are the hardest to tell apart."""
Placed = tuple[Pose, bool]
"""A pose, and whether the card lies face up."""


@dataclass(frozen=True)
class Label:
    quad: Quad
    rank: int
    suit: int
    visible: float
    under_hand: float
    under_cards: float
    corners_visible: Floats
    """The share that shows of the index area at each corner."""


@dataclass(frozen=True, eq=False)
class Still:
    jpeg: bytes
    owners_png: bytes
    labels: list[Label]
    """Label n is owner n + 1."""

    def picture(self) -> Image:
        return np.asarray(cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), cv2.IMREAD_COLOR))

    def owners(self) -> Image:
        return np.asarray(
            cv2.imdecode(np.frombuffer(self.owners_png, np.uint8), cv2.IMREAD_GRAYSCALE)
        )


def render_still(rng: Rng, deck: Deck, textures: Sequence[Image]) -> Still:
    camera = _random_camera(rng)
    # Without these, any wide stretch of plain table passes for a sleeve.
    sparse = chance(rng, SPARSE)
    table = _plain_table(rng, camera) if sparse else _table(rng, camera, textures)
    canvas = Canvas(camera, table, shadow=rng.uniform(0.12, 0.7))
    for _ in range(rng.poisson(0.7)):
        size = log_uniform(rng, 20, 200), log_uniform(rng, 110, 260)
        corners = Pose(*_anywhere(rng, camera), angle=rng.uniform(0, 360)).corners(size)
        canvas.paint_card(patterns.clutter(rng, textures), corners)
    card_size = rng.uniform(56, 64), 88
    paper = rng.uniform(0.85, 1) * np.array([rng.uniform(0.9, 1), rng.uniform(0.97, 1), 1])
    glossy = chance(rng, 0.25)
    cards: list[tuple[Quad, int, int]] = []

    def deal(pose: Pose, face_up: bool) -> None:
        rank = JOKER if chance(rng, 0.012) else pick(rng, RANKS_DEALT)
        suit = int(rng.integers(4))
        art = deck.face(rank, suit) if face_up else deck.back
        art = gloss(rng, art) if glossy and chance(rng, 0.6) else art
        pose = replace(pose, angle=pose.angle + pick(rng, [0, 180]))
        corners = pose.corners(card_size) + rng.normal(0, 0.3, (4, 3))  # no card is quite flat
        quad = canvas.paint_card(art, corners, len(cards) + 1, paper * rng.uniform(0.97, 1.02))
        cards.append((quad, rank if face_up else BACK, suit))

    placed = list(_spread(rng, camera))[: rng.integers(6) if sparse else MOST_CARDS]
    for pose, face_up in placed:
        deal(pose, face_up)
    for _ in range(pick(rng, [0, 0, 0, 1] if sparse else [0, 0, 1, 1, 2])):
        near = pick(rng, placed)[0] if placed else Pose(0, 0)
        tips = np.r_[rng.normal((near.x, near.y), 28), rng.exponential(14)]
        heading = rng.uniform(0, 360)
        if chance(rng, 0.35):
            x, y, z = tips + turn(heading) @ [0, -20, 5]
            deal(Pose(x, y, z, heading + rng.normal(0, 20), rng.normal(0, 14)), chance(rng, 0.8))
        paint_arm(canvas, Arm.random(rng), tips, heading)
        if chance(rng, 0.35):
            smear(rng, canvas.picture, canvas.owners == HAND)

    quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(35, 95))]
    return Still(
        cv2.imencode(".jpg", spoil(rng, canvas.picture), quality)[1].tobytes(),
        cv2.imencode(".png", canvas.owners)[1].tobytes(),
        [_label(canvas.owners, number + 1, *card) for number, card in enumerate(cards)],
    )


def _random_camera(rng: Rng) -> Camera:
    elevation = rng.uniform(*pick(rng, [(70, 90), (70, 90), (38, 70), (17, 38), (17, 32)]))
    card_length = log_uniform(rng, 62 if elevation > 38 else 85, 215)
    return Camera(
        (SIZE, SIZE),
        pixels_per_mm=card_length / 88,
        distance=rng.uniform(380, 900),
        elevation=elevation,
        roll=rng.normal(0, 6) + 90 * chance(rng, 0.08),
        aim=(rng.uniform(-0.1, 1.1), rng.uniform(0.3, 0.7)),
    )


def _table(rng: Rng, camera: Camera, textures: Sequence[Image]) -> Image:
    def surface() -> Image:
        top = patterns.table_top(rng, textures)
        return bare_table(camera, top, log_uniform(rng, 200, 900), rng.uniform(0, 360))

    table = surface()
    if chance(rng, 0.2):  # the table's or a mat's edge
        edge = int(rng.integers(20, SIZE // 2))
        table[:edge] = surface()[:edge]
    return table


def _plain_table(rng: Rng, camera: Camera) -> Image:
    tops = [patterns.felt, patterns.felt, patterns.white, patterns.wood, patterns.tablecloth]
    return bare_table(
        camera, pick(rng, tops)(rng), log_uniform(rng, 300, 1200), rng.uniform(0, 360)
    )


def _anywhere(rng: Rng, camera: Camera) -> tuple[float, float]:
    x, y = camera.on_table(rng.uniform(0.06, 0.94, 2) * SIZE)
    return x, y


def _spread(rng: Rng, camera: Camera) -> Iterator[Placed]:
    """Groups of cards, mostly clear of each other."""
    taken: list[tuple[float, float]] = []
    squared = pick(rng, [0, 90, 90, rng.uniform(0, 180)]) if chance(rng, 0.65) else None
    gap = pick(rng, [65, 95, 100, 105, 110])
    for _ in range(0 if chance(rng, 0.03) else rng.integers(5, 30)):
        x, y = _anywhere(rng, camera)
        angle = rng.uniform(0, 360) if squared is None else squared + rng.normal(0, 5)
        pitch = turn(angle)[:2, 0] * rng.uniform(64, 80)
        row = [(x + n * pitch[0], y + n * pitch[1]) for n in range(pick(rng, [1, 1, 1, 2, 4]))]
        row = [at for at in row if all(np.hypot(*np.subtract(at, other)) > gap for other in taken)]
        taken += row
        for at in row:
            kinds = [_single, _untidy, _layout_pile] * 2 + [_untidy, _stock]
            for pose, face_up in pick(
                rng, kinds + [_cascade, _fan, _fan, _peeping] * (len(row) == 1)
            )(rng):
                dx, dy, _ = turn(angle) @ [pose.x, pose.y, 0]
                yield Pose(at[0] + dx, at[1] + dy, pose.z, angle + pose.angle), face_up


def _heap(rng: Rng, count: int, slip: float, twist: float) -> list[Pose]:
    step = rng.uniform(0.3, 1.2)
    return [
        Pose(rng.normal(0, slip), rng.normal(0, slip), n * step, rng.normal(0, twist))
        for n in range(count)
    ]


def _single(rng: Rng) -> list[Placed]:
    return [(Pose(0, 0, angle=rng.normal(0, 3)), chance(rng, 0.88))]


def _untidy(rng: Rng) -> list[Placed]:
    heap = _heap(rng, int(rng.integers(2, 7)), rng.uniform(1.5, 9), rng.uniform(2, 18))
    return [(pose, True) for pose in heap]


def _stock(rng: Rng) -> list[Placed]:
    heap = _heap(rng, int(rng.integers(1, 6)), 1.5, 2)
    if chance(rng, 0.3):  # a whole deck or two, of which every sixth card is drawn
        heap = _heap(rng, int(rng.integers(5, 14)), 1, 2)
        heap = [replace(pose, z=2 * n) for n, pose in enumerate(heap)]
    return [(pose, False) for pose in heap]


def _layout_pile(rng: Rng) -> list[Placed]:
    heap = _heap(rng, int(rng.integers(2, 5)), rng.uniform(0.5, 3), rng.uniform(0.5, 4))
    splay = rng.uniform(3, 14) * chance(rng, 0.5)
    return [
        (replace(pose, y=pose.y + n * splay), n == len(heap) - 1) for n, pose in enumerate(heap)
    ]


def _cascade(rng: Rng) -> list[Placed]:
    heap = _heap(rng, int(rng.integers(2, 6)), 1.5, 2)
    step, face_down = rng.uniform(17, 38), int(rng.integers(-2, len(heap)))
    return [(replace(pose, y=pose.y + n * step), n >= face_down) for n, pose in enumerate(heap)]


def _fan(rng: Rng) -> list[Placed]:
    step, drop, sweep = rng.uniform(14, 58), rng.normal(0, 16), rng.normal(4, 20)
    return [
        (Pose(n * step, n * drop, n * 0.3, n * sweep), chance(rng, 0.9))
        for n in range(rng.integers(2, 4))
    ]


def _peeping(rng: Rng) -> list[Placed]:
    """A card that shows little but its index, from under another."""
    across, along = rng.uniform(8, 22), rng.normal(0, 10)
    return [(Pose(0, 0), True), (Pose(across, along, 0.3, rng.normal(0, 9)), True)]


def _label(owners: Image, owner: int, quad: Quad, rank: int, suit: int) -> Label:
    size = np.array([20, 28], np.float32)
    matrix = cv2.getPerspectiveTransform(quad.astype(np.float32), UNIT_SQUARE * size - 0.5)
    seen = cv2.warpPerspective(owners, matrix, (20, 28), flags=cv2.INTER_NEAREST)
    own = seen == owner
    corners = own[1:6, 1:4], own[1:6, -4:-1], own[-6:-1, -4:-1], own[-6:-1, 1:4]
    return Label(
        quad.astype(np.float32),
        rank,
        suit,
        visible=float(own.mean()),
        under_hand=float((seen == HAND).mean()),
        under_cards=float(((seen > owner) & (seen != HAND)).mean()),
        corners_visible=np.mean(corners, axis=(1, 2)),
    )
