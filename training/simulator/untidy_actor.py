"""The gestures of a player who has habits."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from cardref.tracking.touches import TouchKind
from cardref.vision.types import Floats
from training.chance import Rng, chance
from training.scene import skeleton
from training.scene.camera import turn
from training.simulator.actor import Actor
from training.simulator.game import Style
from training.simulator.habits import Habit
from training.simulator.stage import FACE_DOWN, FACE_UP, THICKNESS, Heap, Prop, Track

RACE_SECONDS = 0.55
"""From reaching for a card to its landing, in a race."""
RACE_MARGINS = (0.04, 0.5)
"""Seconds by which a race is lost."""
WANDER = np.array([7, 18])
"""How far a pile may stray from its home: across, and along."""
HOVER_SECONDS = 9
THROW_SPEED = 900
"""Of a card in flight, in millimetres a second."""


class UntidyActor(Actor):
    def __init__(self, rng: Rng, bearing: float, depth: float, style: Style) -> None:
        super().__init__(rng, bearing, depth, style.pace)
        self._depth, self._habits = depth, style.habits
        self.held: Heap | None = None
        self._held_count = 0
        self._row_angle, self._curve = 0.0, 0.0
        if Habit.ANGLED_ROWS in style.habits:
            self._row_angle = rng.uniform(6, 15) * rng.choice([-1, 1])
        if Habit.ARCS in style.habits:
            self._curve = rng.uniform(-22, 28)
        if Habit.EDGE_GRIPS in style.habits:
            self._pinch = np.r_[self.point(rng.uniform(5, 28), rng.uniform(22, 38)), 0]
        if Habit.LEANING in style.habits:
            self.lean = Track(np.zeros(1))
        self._hover(0)

    def row_heap(self, right: float, **looks: float) -> Heap:
        """A pile in this player's row, which may be an arc and may lie at an angle."""
        bend = (right / 160) ** 2
        x, y = turn(self._row_angle)[:2, :2] @ [right, self._curve * min(bend, 1.3)]
        # The row lies further back by as much as its ends would crowd the centre.
        heap = self.heap(
            x, y + self._depth + 1.5 * abs(self._row_angle) - min(self._curve, 0) / 2, **looks
        )
        heap.angle += self._row_angle
        if Habit.ARCS in self._habits:
            heap.at = heap.home = heap.at + self.point(0, self._rng.normal(0, 6))
            heap.angle += self._curve * right / 400 + self._rng.normal(0, 3)
            heap.slip, heap.twist, heap.drift = 2.2, 3.5, 4
        return heap

    def hold(self, right: float, back: float, fan: float = 0, tilt: float = FACE_DOWN) -> Heap:
        """Gives the left hand over to holding cards here, and returns their heap."""
        self.held = replace(self.heap(right, back), height=15, fan=fan, tilt=tilt, twist=1)
        self.held.angle += self._rng.uniform(0, 30)
        self.hands[1].track.move(-1, -0.5, self._grip(self.held))
        self.hands[1].shape(skeleton.FANNING, -0.5)
        return self.held

    @contextmanager
    def hurried(self) -> Iterator[None]:
        """As for a deal, unless this player takes time over that."""
        pace, self._pace = self._pace, 1 if Habit.SLOW_DEAL in self._habits else 0.55
        yield
        self._pace = pace

    def carry(self, source: Heap, target: Heap, tilt: float = FACE_UP, count: int = 1) -> float:
        """Waits for both piles, since the other player does not stop for anything."""
        self.wait(0, until=max(source.settled_at, target.settled_at))
        return super().carry(source, target, tilt, count)

    def drag(self, source: Heap, target: Heap) -> None:
        """Draws a whole pile across the table, onto another."""
        self.wait(0, until=source.settled_at)
        self._reach(source.props[-1].track.last)
        props, source.props = source.props, []
        step = np.r_[target.at - source.at, len(target.props) * THICKNESS, 0, 0]
        for prop in props:
            prop.land(self.free_at)
        seconds = 0.3 + float(np.hypot(*step[:2])) / 600
        target.settled_at = self._drag(props, [prop.track.last + step for prop in props], seconds)
        target.props += props
        self._let_go()

    def race(self, source: Heap, target: Heap, landing: float) -> None:
        """Lands a card at that very time, which is at least `RACE_SECONDS` away."""
        prop = source.props.pop()
        pose = _least_turned(target.next_pose(self._rng, FACE_UP), prop)
        target.props.append(prop)
        lifting = landing - 0.6 * RACE_SECONDS
        self._hand.track.move(landing - RACE_SECONDS, lifting, prop.track.last[:3])
        self._hand.track.move(lifting, landing, pose[:3] + np.r_[self.point(0, 25), 5])
        self.free_at = lifting
        self._pick([prop])
        prop.track.move(lifting, landing, pose)
        prop.land(landing)
        self._release([prop], landing)
        self.free_at = target.settled_at = landing
        self._let_go()

    def spill(self, heap: Heap) -> Heap:
        """The card just played slides off towards this player. Returns where it then lies."""
        prop = heap.props.pop()
        slide = self.point(self._rng.uniform(-25, 25), self._rng.uniform(58, 75))
        floor = Heap(heap.at + slide, props=[prop], settled_at=heap.settled_at + 0.2)
        pose = np.r_[floor.at, 1, prop.track.last[3] + self._rng.normal(0, 25), prop.track.last[4]]
        prop.track.move(heap.settled_at, floor.settled_at, pose)
        return floor

    def square_up(self, heap: Heap) -> None:
        self.wait(0, until=heap.settled_at)
        self._reach(heap.props[-1].track.last)
        self._shift(heap, 4)
        neat = replace(heap, slip=1.2, twist=2)
        heap.settled_at = self._drag(heap.props, self._poses_in(neat), 0.45)
        self._let_go()

    def riffle(self, pack: Heap) -> None:
        """Cuts a pack in two on the table, and pushes the halves into each other."""
        half = len(pack.props) // 2
        if not half:
            return
        cut = replace(pack, at=pack.at + self.point(72, 0), props=[])
        self.carry(pack, cut, FACE_DOWN, half)
        from_cut = self._rng.permutation(len(pack.props) + half) < half
        pack.props[:] = [(cut if each else pack).props.pop(0) for each in from_cut]
        woven = [prop.track.last.copy() for prop in pack.props]
        for number, (prop, pose) in enumerate(zip(pack.props, woven, strict=True)):
            pose[2] = number * THICKNESS
            prop.land(self.free_at)
        self._take(pack.props, woven, 0.3)
        pack.settled_at = self._take(pack.props, self._poses_in(pack), 0.6)
        self._let_go()

    def restack(self, heap: Heap) -> None:
        """Puts a heap that is out of sight into the order of its list."""
        for prop, pose in zip(heap.props, self._poses_in(heap), strict=True):
            prop.track.move(self.free_at, self.free_at + 0.01, pose)
            prop.land(self.free_at)
        self.wait(0.01)

    def reach_aside(self) -> None:
        """For a mug, which stands beyond the end of the row."""
        self._take([], [np.r_[self.point(340, self._depth + self._rng.uniform(-90, 60)), 50]], 0.5)
        self._hand.shape(skeleton.FIST, self.free_at)
        self.wait(self._rng.uniform(0.2, 0.7))
        self._let_go()

    def point_at(self, heap: Heap) -> None:
        self._hand.shape(skeleton.POINTING, self.free_at + 0.2)
        for _ in range(self._rng.integers(1, 4)):
            self._take([], [np.r_[heap.at + self._rng.normal(0, 30, 2), 30]], 0.5)
            self._hand.touch(self.free_at, TouchKind.HOVER)
            self.wait(self._rng.uniform(0.1, 0.4))
        self._let_go()

    def _lay(self, source: Heap, target: Heap, tilt: float, count: int) -> float:
        start = self.free_at
        if source.drift and chance(self._rng, 0.5):
            step = np.r_[self._shift(source, source.drift), 0, self._rng.normal(0, 1.5), 0]
            for prop in source.props[:-count]:
                prop.track.move(start, start + 0.12, prop.track.last + step)
        landed = super()._lay(source, target, tilt, count)
        source.settled_at = max(source.settled_at, (start + landed) / 2)
        return landed

    def _convey(self, props: Sequence[Prop], poses: Sequence[Floats]) -> float:
        way = poses[-1] - props[-1].track.last
        distance = float(np.hypot(*way[:2]))
        is_a_play = len(props) == 1 and distance > 100 and np.hypot(*poses[-1][:2]) < 130
        if is_a_play and self._does(Habit.THROWING, 0.4):
            return self._throw(props[0], poses[0], min(self._rng.uniform(25, 150) / distance, 0.6))
        if is_a_play and not way[4] and self._does(Habit.SLIDING, 0.5):
            self._hand.shape(skeleton.PRESSING, self.free_at + 0.01)
            self._release(props, self._take(props, poses, 0.3 + distance / 1500))
            return self.free_at
        landed = super()._convey(props, poses)
        if is_a_play and self._does(Habit.EDGE_GRIPS, 0.5):
            self._take([], [poses[-1] - np.r_[1.4 * self._pinch, 0, 0]], 0.12)
        return landed

    def _throw(self, prop: Prop, pose: Floats, flown: float) -> float:
        """`flown` is the share of the way that the card goes by itself."""
        way = pose - prop.track.last
        short = pose - flown * way * [1, 1, 0, 1, 0] + [0, 0, 30, 0, 0]
        self._release([prop], self._take([prop], [short], 0.28))
        landed = self.free_at + flown * float(np.hypot(*way[:2])) / THROW_SPEED + 0.04
        prop.track.move(self.free_at, landed, pose)
        return landed

    def _does(self, habit: Habit, probability: float) -> bool:
        return habit in self._habits and chance(self._rng, probability)

    def _reach(self, pose: Floats) -> None:
        if self.held:
            self._take([], [pose], 0.3)
        else:
            super()._reach(pose)

    def _let_go(self) -> None:
        super()._let_go()
        self._hover(self.free_at)
        if self.lean and chance(self._rng, 0.3):
            lean = self._rng.uniform(180, 330) * chance(self._rng, 0.5)
            self.lean.move(self.free_at, self.free_at + 0.9, np.array([lean]))
        if self.held and (len(self.held.props) != self._held_count or chance(self._rng, 0.25)):
            self._sway(self.held)

    def _hover(self, start: float) -> None:
        """Plans the hand's idle wandering, which its next gesture cuts short."""
        if Habit.HOVERING not in self._habits:
            return
        rng, t, seconds = self._rng, start, 0.35 * self._pace
        side = 1 if self._hand is self.hands[0] else -1
        while t < start + HOVER_SECONDS:
            spot = self.point(side * rng.uniform(-70, 190), self._depth + rng.uniform(-35, 95))
            height = 2 if chance(rng, 0.2) else rng.uniform(25, 70)
            self._hand.track.move(t, t + seconds, np.array([*spot, height]))
            t, seconds = t + seconds + rng.uniform(0.1, 0.9), rng.uniform(0.4, 0.9)

    def _sway(self, held: Heap) -> None:
        """The holding hand shifts, and closes up its fan."""
        self._shift(held, 6)
        self._held_count, start, end = len(held.props), self.free_at, self.free_at + 0.3
        for prop, pose in zip(held.props, self._poses_in(held), strict=True):
            prop.track.move(start, end, pose)
        self.hands[1].track.move(start, end, self._grip(held))

    def _grip(self, held: Heap) -> Floats:
        return np.array([*held.at + self.point(0, 22), held.height + 5])

    def _shift(self, heap: Heap, spread: float) -> Floats:
        """Moves a heap's place, though never far from its home. Returns the step."""
        axes, before = turn(heap.angle)[:2, :2], heap.at
        offset = (heap.at - heap.home) @ axes + self._rng.normal(0, spread, 2)
        heap.at = heap.home + axes @ offset.clip(-WANDER, WANDER)
        return np.asarray(heap.at - before)

    def _poses_in(self, heap: Heap) -> Sequence[Floats]:
        return [
            _least_turned(heap.pose_of(self._rng, number, prop.track.last[4]), prop)
            for number, prop in enumerate(heap.props)
        ]


def _least_turned(pose: Floats, prop: Prop) -> Floats:
    """The pose, or the same turned half round, whichever the card reaches with less twisting."""
    pose[3] += 180 * round((prop.track.last[3] - pose[3]) / 180)
    return pose
