"""Cards that move through time, and the heaps that they lie in."""

from bisect import bisect_right
from dataclasses import dataclass, field

import numpy as np

from cardref.referee.cards import Card
from cardref.vision.types import Floats
from training.chance import Rng
from training.scene.camera import turn
from training.scene.canvas import Pose

THICKNESS = 0.3
MOST_SPLAYED = 4
FACE_UP, FACE_DOWN = 0, 180
IN_THE_AIR = np.inf
"""The layer of a card that is being carried."""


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

    def over(self, times: Floats) -> Floats:
        """`at`, for many times at once."""
        keys = np.interp(times, self._times, np.arange(len(self._times)))
        before, share = keys.astype(int), keys[:, None] % 1
        values = np.array([*self._values, self.last])
        first, second = values[before], values[before + 1]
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
    layers: list[tuple[float, float]] = field(default_factory=lambda: [(-1, -1)])
    """Each time at which its layer changes, with the new layer."""

    def pose(self, t: float) -> Pose:
        return Pose(*self.track.at(t))

    def layer(self, t: float) -> float:
        """When it was last put down. Where piles overlap, the later card lies on top."""
        return self.layers[bisect_right(self.layers, (t, IN_THE_AIR)) - 1][1]

    def lift(self, t: float) -> None:
        self.layers.append((t, IN_THE_AIR))

    def land(self, t: float) -> None:
        self.layers.append((t, t))

    @property
    def face_up(self) -> bool:
        return bool(self.track.last[4] == FACE_UP)


@dataclass(eq=False)
class Heap:
    at: Floats
    slip: float = 1.2
    twist: float = 2
    splay: float = 0
    """Millimetres along its length by which each card is set off from the last."""
    angle: float = 0
    props: list[Prop] = field(default_factory=list)
    settled_at: float = 0
    uncovered_at: float = 0
    shown_at: float = 0
    """When its top card came to lie there. Tidying does not change that."""
    widest: float = np.inf
    """The most by which a card slips."""
    fan: float = 0
    """Degrees by which each card is turned from the last, and millimetres across."""
    height: float = 0
    """Above the table, if it is held."""
    tilt: float | None = None
    """The way up that its cards lie, however they come."""
    drift: float = 0
    """Millimetres by which it may be dragged when a card is taken from it."""
    home: Floats = field(init=False)

    def __post_init__(self) -> None:
        self.home = self.at

    def next_pose(self, rng: Rng, tilt: float) -> Floats:
        return self.pose_of(rng, len(self.props), tilt)

    def pose_of(self, rng: Rng, number: int, tilt: float) -> Floats:
        """For the card that has `number` cards beneath it."""
        fanned = self.fan * (number - 2)
        set_off = turn(self.angle)[:2, :2] @ [fanned, self.splay * min(number, MOST_SPLAYED)]
        x, y = self.at + set_off + rng.normal(0, self.slip, 2).clip(-self.widest, self.widest)
        z, angle = self.height + number * THICKNESS, rng.normal(self.angle + fanned, self.twist)
        return np.array([x, y, z, angle, tilt if self.tilt is None else self.tilt])

    def stack(self, rng: Rng, prop: Prop, tilt: float) -> None:
        """Puts a card here before the film begins."""
        prop.track = Track(self.next_pose(rng, tilt))
        self.props.append(prop)

    @property
    def top(self) -> Card:
        return self.props[-1].card
