"""Films a simulated game."""

import subprocess
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from cardref.vision import quads
from cardref.vision.sighting import RANKS, SUITS
from cardref.vision.types import Floats, Image
from training.art.deck import Deck
from training.chance import Rng, clouds, pick
from training.scene.camera import Camera
from training.scene.canvas import NOTHING, Canvas, Pose, bare_table
from training.scene.clutter import paint_stray
from training.scene.faults import lighting
from training.scene.hands import paint_arm
from training.scene.photo_hands import PhotoArm
from training.simulator.game import SimulatedGame
from training.simulator.stage import IN_THE_AIR, THICKNESS, Hand, Prop

CARD_MM = (62, 88)
PAPER = 0.93
MOVING = 1
"""The owner of a carried card's pixels."""

Posed = tuple[Prop, Pose]


@dataclass(frozen=True)
class Set:
    camera: Camera
    deck: Deck
    table_top: Image
    exposure: float = 1
    shadow: float = 0.3
    hands: Sequence[Image] = ()
    """Photographed hands to choose from. Without any, hands are drawn."""
    shutter: float = 0
    """Seconds for which each frame is exposed, which blurs what moves."""


def frames(rng: Rng, scene: Set, game: SimulatedGame, times: Iterable[float]) -> Iterator[Image]:
    camera, hands = scene.camera, game.hands
    light = cv2.convertScaleAbs(lighting(rng, camera.size, 0.6), alpha=128 * scene.exposure)
    grains = [
        cv2.merge([(2 * clouds(rng, camera.size, camera.size)).astype(np.int8)] * 3)
        for _ in range(7)
    ]
    table = Canvas(camera, bare_table(camera, scene.table_top, 700))
    for stray in game.strays:
        paint_stray(rng, table, scene.deck, stray)
    backdrop = _Backdrop(scene, table.picture)
    photos = [PhotoArm(pick(rng, scene.hands), hand.arm) if scene.hands else None for hand in hands]
    # Untidy heaps show the corners of cards that lie deep.
    hidden_within = 4 if game.style.habits else 25
    lit, last = table.picture, None
    for number, t in enumerate(times):
        posed = [(prop, prop.pose(t)) for prop in game.props]
        posed.sort(key=lambda pair: (pair[0].layer(t), pair[1].z))
        current = posed, [hand.track.at(t).tolist() for hand in hands]
        if current != last:
            lying = sum(prop.layer(t) < IN_THE_AIR for prop in game.props)
            backdrop.show(_showing(posed[:lying], hidden_within))
            canvas = Canvas(camera, backdrop.picture, scene.shadow)
            _paint_carried(canvas, scene, _showing(posed[lying:], hidden_within), t)
            for hand, photo in zip(hands, photos, strict=True):
                _paint_hand(canvas, hand, photo, t, scene.shutter)
            lit = cv2.multiply(cv2.GaussianBlur(canvas.picture, (3, 3), 0.6), light, scale=1 / 128)
        last = current
        yield cv2.add(lit, grains[number % len(grains)], dtype=cv2.CV_8U)


class _Backdrop:
    """The table with the cards that lie on it, repainted only where they change."""

    def __init__(self, scene: Set, table: Image) -> None:
        self._scene, self._table = scene, table
        self._cards: list[Posed] = []
        self.picture = table.copy()

    def show(self, cards: list[Posed]) -> None:
        changed, self._cards = set(cards) ^ set(self._cards), cards
        if not changed:
            return
        canvas = Canvas(self._scene.camera, self._table, self._scene.shadow)
        points = canvas.camera.project(np.vstack([pose.corners(CARD_MM) for _, pose in changed]))
        if not (window := canvas.window(points, margin=10)):
            return
        low, high = points.min(axis=0) - 20, points.max(axis=0) + 20
        for prop, pose in cards:
            quad = canvas.camera.project(pose.corners(CARD_MM))
            if (quad.max(axis=0) > low).all() and (quad.min(axis=0) < high).all():
                _paint(canvas, self._scene.deck, prop, pose)
        self.picture[window] = canvas.picture[window]


def _showing(cards: list[Posed], hidden_within: float) -> list[Posed]:
    """From the lowest up, without most of those that lie deep in a pile."""
    places = np.array([(pose.x, pose.y) for _, pose in cards]).reshape(-1, 2)
    above = np.triu(np.abs(places[:, None] - places).max(axis=2) < hidden_within, 1).sum(axis=1)
    return [
        card
        for card, n in zip(cards, above, strict=True)
        if n < 5 or round(card[1].z / THICKNESS) % 6 == 0
    ]


def _paint_carried(canvas: Canvas, scene: Set, cards: list[Posed], t: float) -> None:
    for prop, pose in cards:
        _paint(canvas, scene.deck, prop, pose, MOVING)
        path = canvas.camera.project(prop.track.over(np.array([t - scene.shutter, t]))[:, :3])
        _streak(canvas, canvas.camera.project(pose.corners(CARD_MM)), path[1] - path[0])


def _streak(canvas: Canvas, quad: Floats, step: Floats) -> None:
    """Blurs the carried card at `quad`, which moved by `step` while the shutter was open."""
    end = (step / 2).round().astype(int).clip(-25, 25)
    reach = int(np.abs(end).max())
    if not reach or not (window := canvas.window(quad, margin=reach + 2)):
        return
    kernel = np.zeros((2 * reach + 1,) * 2, np.float32)
    cv2.line(kernel, tuple(reach - end), tuple(reach + end), 1)
    kernel /= kernel.sum()
    card = (canvas.owners[window] == MOVING).astype(np.float32)
    alpha = (3 * cv2.filter2D(card, -1, kernel)).clip(0, 1)
    canvas.blend(window, cv2.filter2D(canvas.picture[window], -1, kernel), alpha, NOTHING)


def _paint_hand(
    canvas: Canvas, hand: Hand, photo: PhotoArm | None, t: float, shutter: float
) -> None:
    fingertips, heading = hand.track.at(t), hand.heading(t)
    if photo:
        photo.paint(canvas, fingertips, heading, fingertips - hand.track.at(t - shutter))
    else:
        paint_arm(canvas, hand.arm, fingertips, heading)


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
            encoder.stdin.write(picture.data)
    if encoder.returncode:
        raise subprocess.CalledProcessError(encoder.returncode, command)


def _paint(canvas: Canvas, deck: Deck, prop: Prop, pose: Pose, owner: int = NOTHING) -> None:
    corners = pose.corners(CARD_MM)
    facing = quads.area(canvas.camera.project(corners))
    if facing > 1 and prop.card.rank:
        face = deck.face(RANKS.index(prop.card.rank), SUITS.index(prop.card.suit or SUITS[0]))
        canvas.paint_card(face, corners, owner, PAPER)
    elif facing < -1:
        canvas.paint_card(deck.back, corners[[1, 0, 3, 2]], owner, PAPER)
