"""The ways in which cards lie on a table: singly, and in heaps, stocks, cascades and fans."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from training.chance import Rng, chance, pick
from training.scene.camera import Camera, turn
from training.scene.canvas import Pose
from training.scene.labels import SIZE

Placed = tuple[Pose, bool]
"""A pose, and whether the card lies face up."""


def anywhere(rng: Rng, camera: Camera) -> tuple[float, float]:
    x, y = camera.on_table(rng.uniform(0.06, 0.94, 2) * SIZE)
    return x, y


def spread(rng: Rng, camera: Camera) -> Iterator[Placed]:
    """Groups of cards, mostly clear of each other."""
    taken: list[tuple[float, float]] = []
    squared = pick(rng, [0, 90, 90, rng.uniform(0, 180)]) if chance(rng, 0.65) else None
    gap = pick(rng, [65, 95, 100, 105, 110])
    for _ in range(0 if chance(rng, 0.03) else rng.integers(5, 30)):
        x, y = anywhere(rng, camera)
        angle = rng.uniform(0, 360) if squared is None else squared + rng.normal(0, 5)
        pitch = turn(angle)[:2, 0] * rng.uniform(64, 80)
        row = [(x + n * pitch[0], y + n * pitch[1]) for n in range(pick(rng, [1, 1, 1, 2, 4]))]
        row = [at for at in row if all(np.hypot(*np.subtract(at, other)) > gap for other in taken)]
        taken += row
        for at in row:
            narrow = [_single, _untidy, _layout_pile] * 2 + [_untidy, _stock]
            wide = [_cascade, _cascade, _fan, _fan, _peeping, _thrown, _thrown, _steps, _steps]
            wide += [_ribbon, _ribbon, _stairs, _scattered]
            for pose, face_up in pick(rng, narrow + wide * (len(row) == 1))(rng):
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


def _thrown(rng: Rng) -> list[Placed]:
    heap = _heap(rng, int(rng.integers(3, 9)), rng.uniform(6, 20), rng.uniform(10, 60))
    return [(pose, True) for pose in heap]


def _steps(rng: Rng) -> list[Placed]:
    """Each card over a corner of the last, and now and then across it."""
    stride = rng.uniform((8, 10), (42, 58)) * rng.choice([-1, 1], 2)
    placed = []
    for n in range(rng.integers(2, 5)):
        x, y = rng.normal(n * stride, 4)
        placed.append((Pose(x, y, n * 0.3, rng.normal(90 * chance(rng, 0.07), 5)), True))
    return placed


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
    step, face_down = rng.uniform(12, 38), int(rng.integers(-2, len(heap)))
    return [(replace(pose, y=pose.y + n * step), n >= face_down) for n, pose in enumerate(heap)]


def _ribbon(rng: Rng) -> list[Placed]:
    """A pack that is spread sideways, so that each card shows little but its index."""
    step, sweep = rng.uniform(10, 20), rng.normal(0, 2.5)
    poses, at = [], np.zeros(3)
    for n in range(rng.integers(4, 13)):
        poses.append(Pose(at[0], at[1], n * 0.3, n * sweep + rng.normal(0, 1.5)))
        at = at + turn(n * sweep) @ [step * rng.uniform(0.8, 1.3), rng.normal(0, 2), 0]
    return [(pose, True) for pose in poses]


def _stairs(rng: Rng) -> list[Placed]:
    """A long, close cascade, which may lean to one side."""
    stride = np.array([rng.normal(0, 6) * chance(rng, 0.5), rng.uniform(13, 27)])
    cards = []
    for n in range(rng.integers(3, 9)):
        x, y = rng.normal(n * stride, 1.5)
        cards.append((Pose(x, y, n * 0.3, rng.normal(0, 2.5)), True))
    return cards


def _scattered(rng: Rng) -> list[Placed]:
    return [(pose, True) for pose in _heap(rng, int(rng.integers(4, 10)), rng.uniform(25, 55), 90)]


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
