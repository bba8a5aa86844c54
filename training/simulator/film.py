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
from training.scene.canvas import NOTHING, Canvas, Pose, bare_table
from training.scene.clutter import paint_stray
from training.scene.faults import lighting
from training.simulator.cast import Cast
from training.simulator.game import SimulatedGame
from training.simulator.habits import Habit
from training.simulator.stage import IN_THE_AIR, THICKNESS, Prop

CARD_MM = (62, 88)
PAPER = 0.93
LID_ELEVATION = 35
SWAY, NOD = (0.005, 0.005, 0.25), 0.004
"""In heights of the picture, and in degrees."""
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
    """Photographed hands to choose from. Without any, hands are jointed."""
    shutter: float = 0
    """Seconds for which each frame is exposed, which blurs what moves."""


def frames(rng: Rng, scene: Set, game: SimulatedGame, times: Iterable[float]) -> Iterator[Image]:
    camera = scene.camera
    light = cv2.convertScaleAbs(lighting(rng, camera.size, 0.6), alpha=128 * scene.exposure)
    grains = [
        cv2.merge([(2 * clouds(rng, camera.size, camera.size)).astype(np.int8)] * 3)
        for _ in range(7)
    ]
    table = Canvas(camera, bare_table(camera, scene.table_top, 700))
    for stray in game.strays:
        paint_stray(rng, table, scene.deck, stray)
    backdrop = _Backdrop(scene, table.picture)
    cast = Cast(rng, game, scene.hands, scene.shutter)
    shake = _Shake(rng, camera, game) if Habit.SHAKY in game.style.habits else None
    # Untidy heaps show the corners of cards that lie deep.
    hidden_within = 4 if game.style.habits else 25
    lit, last = table.picture, None
    for number, t in enumerate(times):
        posed = [(prop, prop.pose(t)) for prop in game.props]
        posed.sort(key=lambda pair: (pair[0].layer(t), pair[1].z))
        current = posed, cast.poses(t)
        if current != last:
            lying = sum(prop.layer(t) < IN_THE_AIR for prop in game.props)
            backdrop.show(_showing(posed[:lying], hidden_within))
            canvas = Canvas(camera, backdrop.picture, scene.shadow)
            _paint_carried(canvas, scene, _showing(posed[lying:], hidden_within), t)
            cast.paint(canvas, t, [pose.corners(CARD_MM) for _, pose in posed[lying:]])
            lit = cv2.multiply(cv2.GaussianBlur(canvas.picture, (3, 3), 0.6), light, scale=1 / 128)
        last = current
        picture = shake.applied(lit, t) if shake else lit
        yield cv2.add(picture, grains[number % len(grains)], dtype=cv2.CV_8U)


class _Shake:
    """A low camera is on a laptop's lid, which nods at each card. Any other is held in a hand."""

    def __init__(self, rng: Rng, camera: Camera, game: SimulatedGame) -> None:
        self._size, self._is_a_lid = camera.size, camera.elevation < LID_ELEVATION
        self._landings = np.array([event["t"] for event in game.truth if "card" in event])
        self._rates, self._phases = rng.uniform(0.4, 3, (3, 4)), rng.uniform(0, 2 * np.pi, (3, 4))

    def applied(self, picture: Image, t: float) -> Image:
        width, height = self._size
        across, down, degrees = np.sin(self._rates * t + self._phases).sum(axis=1) * SWAY
        if self._is_a_lid:
            since = t - self._landings[self._landings < t]
            across, down, degrees = 0, NOD * (np.exp(-5 * since) * np.sin(35 * since)).sum(), 0
        matrix = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
        matrix[:, 2] += across * height, down * height
        return cv2.warpAffine(picture, matrix, self._size, borderMode=cv2.BORDER_REPLICATE)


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
        if np.abs(path[1] - path[0]).max() >= 1:
            canvas.smear(range(MOVING, MOVING + 1), path[1] - path[0])
        canvas.owners[:] = NOTHING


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
