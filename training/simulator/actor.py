"""The gestures of a tidy player. It knows no game."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cardref.tracking.touches import TouchKind
from cardref.vision.types import Floats
from training.chance import Rng, chance
from training.scene import skeleton
from training.scene.camera import turn
from training.scene.skeleton import Arm
from training.simulator.hand import Hand
from training.simulator.stage import FACE_DOWN, FACE_UP, IN_THE_AIR, THICKNESS, Heap, Prop, Track

LIFT = 20
PALM = 70
"""Millimetres behind the fingertips."""
SHOULDER_HEIGHT = 300


class Actor:
    """A player's two hands. Each gesture starts at `free_at`, and moves it on."""

    def __init__(self, rng: Rng, bearing: float, depth: float, pace: float) -> None:
        """At `bearing` 0 the player sits at +y, behind a row that lies `depth` from the middle."""
        self._rng, self._pace, self.bearing = rng, pace, bearing
        self._axes = turn(bearing)[:2, :2]
        arm = replace(Arm.random(rng), curl=rng.uniform(0.1, 0.6))
        self.hands = []
        for across in (1, -1):
            rest = np.r_[self.point(150 * across, depth + 135), 25]
            shoulder = np.r_[self.point(170 * across, depth + 490), SHOULDER_HEIGHT * arm.size]
            self.hands.append(Hand(replace(arm, left=across < 0), shoulder, rest, Track(rest)))
        self._hand, self._pinch = self.hands[0], np.r_[self.point(0, 12), 0]
        self.free_at = 0.0
        self.lean: Track | None = None
        """Millimetres by which the head is ahead of the shoulders, if it ever comes into view."""

    def point(self, right: float, back: float) -> Floats:
        """On the table, from its middle, as this player sees it."""
        return np.asarray(self._axes @ [right, back])

    def heap(self, right: float, back: float, **looks: float) -> Heap:
        at = self.point(right, back) + self._rng.normal(0, 3, 2)
        return Heap(
            at, looks.get("slip", 1.2), looks.get("twist", 2), looks.get("splay", 0), self.bearing
        )

    def wait(self, seconds: float, until: float = 0) -> None:
        self.free_at = max(self.free_at, until) + seconds

    def carry(self, source: Heap, target: Heap, tilt: float = FACE_UP, count: int = 1) -> float:
        """Move the top cards across, or turn one over in place. Returns when they land."""
        self._reach(source.props[-1].track.last)
        return self._lay(source, target, tilt, count)

    def carry_both(self, moves: Sequence[tuple[Heap, Heap]]) -> list[float]:
        """One card in each hand. Both are held up for a moment, and land one after the other."""
        start, landed = self.free_at, list[float]()
        by_side = sorted(moves, key=lambda move: -move[0].at @ self.point(1, 0))
        for source, target in moves:
            self._hand, self.free_at = self.hands[by_side[0][0] is not source], start
            self._take([], [source.props[-1].track.last], 0.3)
            hold = _lifted(np.r_[self.point(0, 105) + source.at, 0, self.bearing, FACE_UP])
            self._pick(source.props[-1:])
            self._take(source.props[-1:], [hold], 0.25)
            self.wait(0.3, until=start + 0.9 + 0.5 * len(landed))
            landed.append(self._lay(source, target, FACE_UP, 1))
        return landed

    def feint(self, source: Heap, over: Heap) -> None:
        """Hold a card over a pile, think better of it, and put it back."""
        prop = source.props[-1]
        home = prop.track.last
        self._reach(home)
        self._pick([prop])
        self._take([prop], [_lifted(over.next_pose(self._rng, FACE_UP))], 0.35)
        self._hand.touch(self.free_at, TouchKind.HOVER, prop)
        self.wait(self._rng.uniform(0.15, 0.9))
        self._take([prop], [_lifted(home)], 0.3)
        source.settled_at = self._take(
            [prop], [home + np.r_[self._rng.normal(0, 2, 2), 0, 0, 0]], 0.1
        )
        prop.land(self.free_at)
        self._release([prop], self.free_at)
        self._let_go()

    def square_up(self, heap: Heap) -> None:
        """Tidy a pile, which shifts it too."""
        self.wait(0, until=heap.settled_at)
        self._reach(heap.props[-1].track.last)
        heap.at = heap.at + self._rng.normal(0, 4, 2)
        tidy = [
            np.r_[heap.at + self._rng.normal(0, 1, 2), n * THICKNESS, heap.angle, p.track.last[4]]
            for n, p in enumerate(heap.props)
        ]
        heap.settled_at = self._drag(heap.props, tidy, 0.4)
        self._let_go()

    def slap(self, heap: Heap, at: float, until: float) -> None:
        """The palm comes down on a pile at one time, and stays on it until another."""
        palm = np.r_[heap.at - self.point(0, PALM), 5]
        self._hand.track.move(at - 0.22, at, palm)
        self._hand.shape(skeleton.FLAT, at)
        self._hand.touch(at, TouchKind.SLAP, *heap.props)
        self.free_at = until
        self._let_go()

    def tuck(self, source: Heap, under: Heap, count: int) -> None:
        """Slide cards face down beneath a pile."""
        self._reach(source.props[-1].track.last)
        props, source.props = source.props[-count:], source.props[:-count]
        for prop in props:
            prop.layers.append((self.free_at, -2))
        self._take(props, [np.r_[under.at, -THICKNESS, under.angle, FACE_DOWN]] * count, 0.6)
        under.props[:0] = props
        self._let_go()

    def _lay(self, source: Heap, target: Heap, tilt: float, count: int) -> float:
        props = source.props[-count:]
        del source.props[-count:]
        poses = []
        for prop in props:
            poses.append(target.next_pose(self._rng, tilt))
            target.props.append(prop)
        self._pick(props)
        start, end = props[-1].track.last, poses[-1]
        end[3] += 180 * round((start[3] - end[3]) / 180)  # no hand twists further than it must
        landed = self._convey(props, poses)
        target.settled_at = target.shown_at = source.uncovered_at = landed
        for prop in props:
            prop.land(landed)
        self._let_go()
        return landed

    def _convey(self, props: Sequence[Prop], poses: Sequence[Floats]) -> float:
        """Lifts cards over to their new poses, and lays them there. Returns when."""
        start, end = props[-1].track.last, poses[-1]
        halfway = np.r_[(start + end)[:2] / 2, max(start[2], end[2]), (start + end)[3:] / 2]
        seconds = max(0.17, float(np.linalg.norm(end[:2] - start[:2])) / 1500)
        self._take(props, [_lifted(halfway, n * THICKNESS) for n in range(len(props))], seconds)
        self._release(props, self._take(props, poses, seconds))
        return self.free_at

    def _pick(self, props: Sequence[Prop]) -> None:
        if props[-1].layer(self.free_at) < IN_THE_AIR:
            self._hand.shape(skeleton.PINCHING, self.free_at)
            self._hand.touch(self.free_at, TouchKind.PICK, *props)
        for prop in props:
            prop.lift(self.free_at)

    def _release(self, props: Sequence[Prop], t: float) -> None:
        self._hand.shape(skeleton.PRESSING, t + 0.05)
        self._hand.touch(t, TouchKind.RELEASE, *props)

    def _drag(self, props: Sequence[Prop], poses: Sequence[Floats], seconds: float) -> float:
        """Moves cards without lifting them. Returns when they stop."""
        self._hand.shape(skeleton.PRESSING, self.free_at)
        self._hand.touch(self.free_at, TouchKind.DRAG, *props)
        return self._take(props, poses, seconds)

    def _reach(self, pose: Floats) -> None:
        if chance(self._rng, 0.2):
            self._hand = self.hands[self._hand is self.hands[0]]
        self._take([], [pose], 0.3)

    def _take(self, props: Sequence[Prop], poses: Sequence[Floats], seconds: float) -> float:
        start = self.free_at
        self.free_at += seconds * self._pace * self._rng.uniform(0.8, 1.3)
        for prop, pose in zip(props, poses, strict=False):
            prop.track.move(start, self.free_at, pose)
        self._hand.track.move(start, self.free_at, poses[-1][:3] + self._pinch)
        return self.free_at

    def _let_go(self) -> None:
        self.wait(0.06)
        self._hand.shape(skeleton.RELAXED, self.free_at + 0.2)
        self._hand.track.move(self.free_at, self.free_at + 0.4 * self._pace, self._hand.rest)


def _lifted(pose: Floats, more: float = 0) -> Floats:
    return np.array([*pose[:2], pose[2] + LIFT + more, *pose[3:]])
