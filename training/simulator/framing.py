"""Fits the camera to an untidy game, and finds room in the picture for clutter."""

from dataclasses import replace

import numpy as np

from training.chance import Rng, chance
from training.scene.camera import Camera, turn
from training.scene.canvas import Pose
from training.scene.clutter import SIZES, Stray, StrayKind
from training.simulator.game import SimulatedGame
from training.simulator.stage import IN_THE_AIR, MOST_SPLAYED

ROOM = (80, 105)
"""What a pile needs in the picture, in millimetres."""
ODDS: list[tuple[StrayKind, float]] = [
    ("box", 0.9), ("phone", 0.7), ("mug", 0.7), ("joker", 0.5), ("joker", 0.25),
]  # fmt: skip
FARTHEST, TRIES = 480, 60


def framed(camera: Camera, game: SimulatedGame) -> Camera:
    """Zoomed out, if need be, until it shows every pile that the game used."""
    corners = [
        Pose(heap.at[0], heap.at[1], angle=heap.angle).corners(ROOM)
        + turn(heap.angle)[:, 1] * heap.splay * n
        for heap in game.piles
        for n in (0, MOST_SPLAYED)
        if heap.props or heap.settled_at
    ]
    aim = np.multiply(camera.size, camera.aim)
    offsets = camera.project(np.vstack(corners)) - aim
    overshoot = max(1, (offsets / (camera.size - aim)).max(), (offsets / -aim).max())
    return replace(camera, pixels_per_mm=camera.pixels_per_mm / overshoot)


def strays(rng: Rng, camera: Camera, game: SimulatedGame) -> list[Stray]:
    """Things in the picture that neither touch nor hide a place where a card ever lies."""
    taken = np.array(
        [
            prop.track.at(t)[:2]
            for prop in game.props
            for t, layer in prop.layers
            if layer < IN_THE_AIR
        ]
    )
    found = []
    for kind in [kind for kind, odds in ODDS if chance(rng, odds)]:
        _, length, height = SIZES[kind]
        for _ in range(TRIES):
            foot = camera.on_table(rng.uniform(0.04, 0.96, 2) * camera.size)
            behind = camera.on_table(camera.project(np.r_[foot, height]))
            hidden = np.linspace(foot, behind, 4)
            gap = np.linalg.norm(taken[:, None] - hidden, axis=2).min()
            if gap > 58 + length / 2 and np.linalg.norm(foot) < FARTHEST:
                found.append(Stray(kind, Pose(foot[0], foot[1], height, rng.uniform(0, 360))))
                taken = np.vstack([taken, hidden])
                break
    return found
