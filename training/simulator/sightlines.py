"""What really shows of each card and each hand, frame by frame, from geometry alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from cardref.referee.cards import JOKER, Card, Rank, Suit
from cardref.vision import quads
from cardref.vision.types import Floats, Image
from training.scene.camera import Camera
from training.scene.photo_hands import OUTLINE, arm_points
from training.simulator.film import CARD_MM
from training.simulator.game import SimulatedGame
from training.simulator.hand import Hand
from training.simulator.stage import IN_THE_AIR, Prop, Track

ROWS = 144
"""Of the masks on which one thing is found to hide another."""
LANDMARKS = np.array([[0, 5], [0, 150], [0, 270]])
"""The grip, the wrist and a point on the forearm, measured as `OUTLINE` is."""
PRINTED = {"box": Card(Rank.ACE, Suit.SPADES), "joker": JOKER}
_STEPS = np.linspace(0.1, 0.9, 5)
_PROBES = np.array(
    [[(1 - x) * (1 - y), x * (1 - y), x * y, (1 - x) * y] for x in _STEPS for y in _STEPS]
)
"""Points all over a card, as mixes of its corners."""


@dataclass(frozen=True, eq=False)
class View:
    """One frame. Each array but the last four has a row for each of `cards`."""

    t: float
    size: tuple[int, int]
    cards: Sequence[Card]
    """The game's cards, and then the strays that look like cards."""
    box: int | None
    """Which of them is the card box."""
    quads: Floats
    """Clockwise in the picture, whichever way up the card lies."""
    face_up: Floats
    thickness: Floats
    """Pixels across the card's narrowest direction."""
    poses: Floats
    """A number that stays the same for as long as the card lies still."""
    speeds: Floats
    """In millimetres a second."""
    visible: Floats
    """The share that is in the picture, and under neither a card nor an arm."""
    under_hand: Floats
    """The share that is under an arm."""
    card_mask: Image
    arms: Floats
    """An outline in the picture for each arm."""
    arm_speeds: Floats
    hands: Floats
    """For each arm, its grip, its wrist and a point on its forearm."""


def views(camera: Camera, game: SimulatedGame, times: Floats) -> Iterator[View]:
    strays = [stray for stray in game.strays if stray.kind in PRINTED]
    props = game.props + [
        Prop(PRINTED[s.kind], Track(np.array([s.top.x, s.top.y, s.top.z, s.top.angle, 0])))
        for s in strays
    ]
    box = next((len(game.props) + n for n, s in enumerate(strays) if s.kind == "box"), None)
    cards, paths = [prop.card for prop in props], _Paths(camera, props, times)
    outlines, arm_speeds = _arms(camera, game.hands, times)
    arms, landmarks = np.split(outlines, [len(OUTLINE)], axis=2)
    masks = _Masks(camera, paths)
    arm_outlines = (arms / masks.cell).astype(np.int32)
    for frame, t in enumerate(times.tolist()):
        poses = paths.poses[frame]
        owners, probes, uncovered = masks.cards(poses, paths.layers[frame])
        hands = np.zeros(owners.shape, np.uint8)
        for outline in arm_outlines[frame]:
            cv2.fillPoly(hands, [outline], 1)
        handled = hands.take(probes).view(bool)
        yield View(
            t,
            camera.size,
            cards,
            box,
            paths.quads[poses],
            paths.face_up[poses],
            paths.thickness[poses],
            poses,
            paths.speeds[frame],
            np.count_nonzero(uncovered & ~handled, axis=1) / len(_PROBES),
            np.count_nonzero(handled, axis=1) / len(_PROBES),
            owners,
            arms[frame],
            arm_speeds[frame],
            landmarks[frame],
        )


class _Paths:
    """Every pose that any card takes, projected once, and which card has which in each frame."""

    def __init__(self, camera: Camera, props: Sequence[Prop], times: Floats) -> None:
        tracks = np.array([prop.track.over(times) for prop in props])
        steps = np.diff(tracks, axis=1, prepend=tracks[:, :1])
        is_new = np.asarray(steps.any(axis=2))
        is_new[:, 0] = True
        self.poses = np.ascontiguousarray((is_new.cumsum() - 1).reshape(is_new.shape).T)
        self.speeds = np.linalg.norm(steps[..., :3], axis=2).T / (times[1] - times[0])
        self.layers = np.array([_layers(prop, times) for prop in props]).T.copy()
        self.heights = tracks[is_new][:, 2]
        corners = camera.project(_corners(tracks[is_new]))
        areas = quads.area(corners)
        self.face_up = areas > 0
        self.quads = np.where(self.face_up[:, None, None], corners, corners[:, [1, 0, 3, 2]])
        self.thickness = np.abs(areas) / np.linalg.norm(quads.sides(corners), axis=2).max(axis=1)


class _Masks:
    """Finds which card is uppermost at each place. The cards that lie still are drawn once."""

    def __init__(self, camera: Camera, paths: _Paths) -> None:
        self.cell, self._paths = camera.size[1] / ROWS, paths
        self._shape = ROWS, round(camera.size[0] / self.cell)
        self._outlines = (paths.quads / self.cell * 16 - 8).astype(np.int32)  # in sixteenths
        x, y = np.moveaxis((_PROBES @ paths.quads / self.cell).astype(int), -1, 0)
        self._inside = (x >= 0) & (x < self._shape[1]) & (y >= 0) & (y < ROWS)
        self._probes = np.where(self._inside, y * self._shape[1] + x, 0)
        self._in_picture = self._inside.any(axis=1)
        self._lying, self._backdrop = b"", np.zeros(self._shape, np.uint16)

    def cards(self, poses: Floats, layers: Floats) -> tuple[Image, Floats, Floats]:
        """The mask of card numbers from 1, each card's probes in it, and which of those show."""
        order = np.lexsort((self._paths.heights[poses], layers))
        order = order[self._in_picture[poses[order]]]
        is_lying = layers[order] < IN_THE_AIR
        if (lying := poses[order[is_lying]].tobytes()) != self._lying:
            self._lying = lying
            self._backdrop = self._drawn(np.zeros_like(self._backdrop), order[is_lying], poses)
        owners = self._backdrop
        if not is_lying.all():
            owners = self._drawn(owners.copy(), order[~is_lying], poses)
        probes = self._probes[poses]
        is_own = owners.take(probes) == np.arange(1, len(poses) + 1)[:, None]
        return owners, probes, is_own & self._inside[poses]

    def _drawn(self, mask: Image, cards: Floats, poses: Floats) -> Image:
        for card, outline in zip(cards.tolist(), self._outlines[poses[cards]], strict=True):
            cv2.fillConvexPoly(mask, outline, card + 1, cv2.LINE_8, 4)
        return mask


def _layers(prop: Prop, times: Floats) -> Floats:
    changes, layers = np.array(prop.layers).T
    return np.asarray(layers[np.searchsorted(changes, times, side="right") - 1])


def _corners(poses: Floats) -> Floats:
    """`Pose.corners`, for a stack of poses."""
    x, y, z, angle, tilt = poses.T[..., None]
    across, along = ((quads.UNIT_SQUARE - 0.5) * CARD_MM).T
    rise, run = np.sin(np.radians(tilt)), np.cos(np.radians(tilt))
    flat = (across * run + 1j * along) * np.exp(1j * np.radians(angle))
    height = z + across * rise + np.abs(rise) * CARD_MM[0] / 2
    return np.stack([x + flat.real, y + flat.imag, height], axis=-1)


def _arms(camera: Camera, hands: Sequence[Hand], times: Floats) -> tuple[Floats, Floats]:
    """For each frame, every arm's outline and landmarks in the picture, and its speed."""
    outlines, speeds = [], []
    for hand in hands:
        fingertips = hand.track.over(times)
        x, y = (hand.shoulder[:2] - fingertips[:, :2]).T
        headings = np.degrees(np.arctan2(-x, y))
        points = np.vstack([OUTLINE, LANDMARKS]) * hand.arm.size
        outlines.append(arm_points(camera, fingertips, headings, points))
        speeds.append(np.linalg.norm(np.gradient(fingertips, times, axis=0), axis=1))
    return np.stack(outlines, axis=1), np.stack(speeds, axis=1)
