"""Cards and hands that move through time. It knows gestures, and no game."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from cardref.referee.cards import Card
from cardref.vision.types import Floats
from training.chance import Rng, chance
from training.scene.canvas import Pose
from training.scene.hands import Arm

THICKNESS = 0.3
LIFT = 22
FACE_UP, FACE_DOWN = 0, 180


class Track:
    """A vector that eases from one key value to the next."""

    def __init__(self, start: Floats) -> None:
        self._times, self._values = [-1.0], [start]

    def at(self, t: float) -> Floats:
        after = bisect_right(self._times, t)
        if after == len(self._times):
            return self._values[-1]
        start, end = self._times[after - 1 : after + 1]
        share = (t - start) / (end - start)
        first, second = self._values[after - 1 : after + 1]
        return np.asarray(first + (second - first) * share * share * (3 - 2 * share))

    def move(self, start: float, end: float, to: Floats) -> None:
        """Whatever was planned from `start` on is given up."""
        kept, current = bisect_right(self._times, start), self.at(start)
        self._times[kept:], self._values[kept:] = [start, end], [current, to]

    @property
    def last(self) -> Floats:
        return self._values[-1]


@dataclass(eq=False)
class Prop:
    card: Card
    track: Track
    """x, y, z, angle and tilt, as in a Pose."""

    def pose(self, t: float) -> Pose:
        return Pose(*self.track.at(t))

    @property
    def face_up(self) -> bool:
        return bool(self.track.last[4] == FACE_UP)


@dataclass(eq=False)
class Heap:
    at: Floats
    slip: float = 1.2
    twist: float = 2
    splay: float = 0
    props: list[Prop] = field(default_factory=list)
    settled_at: float = 0

    def next_pose(self, rng: Rng, tilt: float) -> Floats:
        x, y = self.at + rng.normal(0, self.slip, 2)
        height = len(self.props)
        return np.array(
            [x, y + self.splay * height, height * THICKNESS, rng.normal(0, self.twist), tilt]
        )


@dataclass
class Hand:
    arm: Arm
    shoulder: Floats
    rest: Floats
    track: Track

    def heading(self, t: float) -> float:
        x, y = self.shoulder - self.track.at(t)[:2]
        return float(np.degrees(np.arctan2(-x, y)))


class Actor:
    """A player's two hands. Each gesture starts at `free_at`, and moves it on."""

    def __init__(self, rng: Rng, side: int, hands: Sequence[Hand], pace: float) -> None:
        self._rng, self._pace = rng, pace
        self.side = side
        """1 for the player at +y, -1 for the one opposite."""
        self.hands = hands
        self._hand = hands[0]
        self.free_at = 0.0

    def wait(self, seconds: float, until: float = 0) -> None:
        self.free_at = max(self.free_at, until) + seconds

    def carry(self, source: Heap, target: Heap, tilt: float = FACE_UP, count: int = 1) -> float:
        """Move the top cards across, or turn one over in place. Returns when they land."""
        props = source.props[-count:]
        del source.props[-count:]
        self._reach(props[-1].track.last)
        poses = []
        for prop in props:
            poses.append(target.next_pose(self._rng, tilt))
            target.props.append(prop)
        halfway = (props[-1].track.last + poses[-1]) / 2
        self._take(props, [_lifted(halfway, LIFT + n * THICKNESS) for n in range(count)], 0.17)
        landed = target.settled_at = self._take(props, poses, 0.17)
        self._let_go()
        return landed

    def feint(self, source: Heap, over: Heap) -> None:
        """Hold a card over a pile, think better of it, and put it back."""
        prop = source.props[-1]
        home = prop.track.last
        self._reach(home)
        self._take([prop], [_lifted(over.next_pose(self._rng, FACE_UP), LIFT)], 0.35)
        self.wait(self._rng.uniform(0.15, 0.9))
        self._take([prop], [_lifted(home, LIFT)], 0.3)
        source.settled_at = self._take(
            [prop], [home + np.r_[self._rng.normal(0, 2, 2), 0, 0, 0]], 0.1
        )
        self._let_go()

    def square_up(self, heap: Heap) -> None:
        """Tidy a pile, which shifts it too."""
        self.wait(0, until=heap.settled_at)
        self._reach(heap.props[-1].track.last)
        heap.at = heap.at + self._rng.normal(0, 4, 2)
        tidy = [
            np.r_[heap.at + self._rng.normal(0, 1, 2), n * THICKNESS, 0, p.track.last[4]]
            for n, p in enumerate(heap.props)
        ]
        heap.settled_at = self._take(heap.props, tidy, 0.4)
        self._let_go()

    def _reach(self, pose: Floats) -> None:
        if chance(self._rng, 0.2):
            self._hand = self.hands[self._hand is self.hands[0]]
        self._take([], [pose], 0.3)

    def _take(self, props: Sequence[Prop], poses: Sequence[Floats], seconds: float) -> float:
        start = self.free_at
        self.free_at += seconds * self._pace * self._rng.uniform(0.8, 1.3)
        for prop, pose in zip(props, poses, strict=False):
            prop.track.move(start, self.free_at, pose)
        self._hand.track.move(start, self.free_at, poses[-1][:3] + np.array([0, 12 * self.side, 0]))
        return self.free_at

    def _let_go(self) -> None:
        self.wait(0.06)
        self._hand.track.move(self.free_at, self.free_at + 0.4 * self._pace, self._hand.rest)


def _lifted(pose: Floats, height: float) -> Floats:
    return np.array([*pose[:2], height, *pose[3:]])
