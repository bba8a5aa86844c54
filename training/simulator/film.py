"""Films a simulated game."""

import subprocess
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from cardref.vision import quads
from cardref.vision.sighting import RANKS, SUITS
from cardref.vision.types import Image
from training.art.deck import Deck
from training.chance import Rng, clouds
from training.scene.camera import Camera
from training.scene.canvas import Canvas, Pose, bare_table
from training.scene.faults import lighting
from training.scene.hands import paint_arm
from training.simulator.stage import THICKNESS, Hand, Prop

CARD_MM = (62, 88)
PAPER = 0.93


@dataclass(frozen=True)
class Set:
    camera: Camera
    deck: Deck
    table_top: Image
    exposure: float = 1


def frames(
    rng: Rng, scene: Set, props: Sequence[Prop], hands: Sequence[Hand], times: Iterable[float]
) -> Iterator[Image]:
    camera = scene.camera
    table = bare_table(camera, scene.table_top, 700)
    light = cv2.convertScaleAbs(lighting(rng, camera.size, 0.6), alpha=128 * scene.exposure)
    grains = [
        cv2.merge([(2 * clouds(rng, camera.size, camera.size)).astype(np.int8)] * 3)
        for _ in range(7)
    ]
    painted: list[tuple[Prop, Pose]] = []
    backdrop = Canvas(camera, table)
    lit: Image | None = None
    hands_were: list[list[float]] = []
    for number, t in enumerate(times):
        moving = {prop for prop in props if prop.track.moves_at(t)}
        posed = sorted(((prop, prop.pose(t)) for prop in props), key=lambda pair: pair[1].z)
        lying = [(prop, pose) for prop, pose in posed if prop not in moving]
        hands_are = [hand.track.at(t).tolist() for hand in hands]
        if lying != painted:  # most cards lie still, and are painted once
            painted, backdrop, lit = lying, Canvas(camera, table), None
            for prop, pose in _showing(lying):
                _paint(backdrop, scene.deck, prop, pose)
        if lit is None or moving or hands_are != hands_were:
            canvas = Canvas(camera, backdrop.picture)
            for prop, pose in _showing([pair for pair in posed if pair[0] in moving]):
                _paint(canvas, scene.deck, prop, pose)
            for hand in hands:
                paint_arm(canvas, hand.arm, hand.track.at(t), hand.heading(t))
            lit = cv2.multiply(cv2.GaussianBlur(canvas.picture, (3, 3), 0.6), light, scale=1 / 128)
        hands_were = hands_are
        yield cv2.add(lit, grains[number % len(grains)], dtype=cv2.CV_8U)


def _showing(cards: list[tuple[Prop, Pose]]) -> list[tuple[Prop, Pose]]:
    """From the lowest up, without most of those that lie deep in a pile."""
    places = np.array([(pose.x, pose.y) for _, pose in cards]).reshape(-1, 2)
    above = np.triu(np.abs(places[:, None] - places).max(axis=2) < 25, 1).sum(axis=1)
    return [
        card
        for card, n in zip(cards, above, strict=True)
        if n < 5 or round(card[1].z / THICKNESS) % 6 == 0
    ]


def write_video(
    path: Path, pictures: Iterable[Image], size: tuple[int, int], fps: int, quality: int
) -> None:
    """H.264, through ffmpeg. `quality` is its rate factor: lower is better."""
    command = [
        "ffmpeg", "-v", "error", "-y", "-f", "rawvideo", "-pix_fmt", "bgr24",
        "-s", f"{size[0]}x{size[1]}", "-r", str(fps), "-i", "-", "-c:v", "libx264",
        "-preset", "veryfast", "-crf", str(quality), "-pix_fmt", "yuv420p", str(path.resolve()),
    ]  # fmt: skip
    with subprocess.Popen(command, stdin=subprocess.PIPE) as encoder:
        assert encoder.stdin
        for picture in pictures:
            encoder.stdin.write(picture.tobytes())
    if encoder.returncode:
        raise subprocess.CalledProcessError(encoder.returncode, command)


def _paint(canvas: Canvas, deck: Deck, prop: Prop, pose: Pose) -> None:
    corners = pose.corners(CARD_MM)
    facing = quads.area(canvas.camera.project(corners))
    if facing > 1 and prop.card.rank:
        face = deck.face(RANKS.index(prop.card.rank), SUITS.index(prop.card.suit or SUITS[0]))
        canvas.paint_card(face, corners, tint=PAPER)
    elif facing < -1:
        canvas.paint_card(deck.back, corners[[1, 0, 3, 2]], tint=PAPER)
