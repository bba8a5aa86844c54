"""A table that a test plays by hand, watched by a real Session.

Places are b0 to b5 (the bottom row), t0 to t5 (the top row), c0 to c3, and the stock, s.
"""

from contextlib import contextmanager
from dataclasses import replace
from math import dist

import numpy as np

from cardref.events import Advice, event_json
from cardref.referee import HouseRules
from cardref.session.session import Session
from cardref.session.setup import Setup
from cardref.vision.eye import FRAMES_TO_READ
from tests.support.records import gist
from tests.support.scenes import BACK, OVERHEAD, SURE, hand, scene, sighting

SPOTS = {
    **{f"b{n}": (76 * (n - 2), 130) for n in range(6)},
    **{f"t{n}": (76 * (n - 2), -130) for n in range(6)},
    **{f"c{n}": (x, 0) for n, x in enumerate((-45, 45, 125, 205))},
    "s": (-150, 0),
    "short of s": (-150, -118),
    "short of c0": (-45, 83),
    "edge of c0": (-45, 40),
    "behind b1": (-76, 230),
}
REACH_MM = 110
"""From where a hand is first seen, to where it goes."""
DRIFTED_MM = 25
AROUND_THE_PLAY = {"opening", "new_round", "deal", "seen", "standing", "put_right"}
ARM_ENDS = {"b": 420, "t": -420}


class Table:
    def __init__(self, bottom, top, fps=15, rules=None):
        self.session = Session(Setup(rules=HouseRules().with_settings(rules or {})))
        self.camera = OVERHEAD
        self.t, self._step = 0.0, 1 / fps
        self.events, self.advice = [], []
        self.piles = {place: [] for place in SPOTS}
        """Each a list of the keywords for `sighting`, from the bottom card up."""
        self.covered, self.glaring, self.arm = set(), set(), None
        self._view, self._frames_read = (None, None), 0
        self._rng = np.random.default_rng(0)
        for row, names in (("b", bottom), ("t", top)):
            for n, name in enumerate(names.split()):
                for card in [BACK] * n + [name]:
                    self.put(f"{row}{n}", card)

    def put(self, place, name, **looks):
        x, y = SPOTS[place] + self._rng.uniform(-6, 6, 2) * (1 if place[0] == "c" else 0.4)
        # No card is thrown onto the centre at just the angle of the last.
        angle = 3 * (-1) ** len(self.piles[place]) if place[0] == "c" else 0
        self.piles[place].append({"name": name, "x": x, "y": y, "angle": angle, **looks})

    def take(self, place):
        return self.piles[place].pop()["name"]

    def wait(self, seconds):
        for _ in range(round(seconds / self._step)):
            self.t += self._step
            self.note(self.scene())

    def note(self, scene):
        for report in self.see(scene):
            if isinstance(report, Advice):
                self.advice.append(report)
            else:
                self.events.append(event_json(report, self.t))

    def see(self, scene):
        return self.session.update(scene)

    @contextmanager
    def hand_over(self, *places, by=None):
        """With `by`, b or t, an arm shows too."""
        before = self.covered, self.arm
        self.covered = self.covered | set(places)
        for short, seconds in ((REACH_MM, self._step), (0, 0.2 - self._step)):
            self.arm = by and (by, places[-1], short)
            self.wait(seconds)
        yield
        self.wait(0.13)
        self.covered, self.arm = before

    def move(self, source, target, then=0.35, by=None, **looks):
        with self.hand_over(source, target, by=by):
            self.put(target, self.take(source), **looks)
        self.wait(then)

    def lay(self, name, target, by=None, then=1):
        """From a hand."""
        with self.hand_over(target, by=by):
            self.put(target, name)
        self.wait(then)

    def turn(self, place, name):
        with self.hand_over(place):
            self.take(place)
            self.put(place, name)
        self.wait(0.3)

    def flip(self, first, second, **looks):
        with self.hand_over("c0", "c1"):
            self.put("c0", first, **looks)
            self.put("c1", second)
        self.wait(0.5)

    def said(self, *kinds):
        """Events of these types, or else of the play itself, as strings without their times."""
        return list(map(gist, self.events_of(*kinds)))

    def events_of(self, *kinds):
        if kinds:
            return [event for event in self.events if event["type"] in kinds]
        return [event for event in self.events if event["type"] not in AROUND_THE_PLAY]

    def _where(self, place):
        """A hand goes to where a pile lies now, if that is well off its spot."""
        top = self.piles[place][-1] if self.piles[place] else None
        has_drifted = top and dist((top["x"], top["y"]), SPOTS[place]) > DRIFTED_MM
        return (top["x"], top["y"]) if has_drifted else SPOTS[place]

    def _fresh_scene(self):
        tops = [pile[-1] for at, pile in self.piles.items() if pile and at not in self.covered]
        hands, glare = (
            [sighting(BACK, *self._where(at), self.camera).quad for at in places]
            for places in (self.covered, self.glaring)
        )
        fingers = [top for top in tops if top.get("under_hand")]
        grips = [((top["x"], top["y"] + 30), "b" if top["y"] > -60 else "t") for top in fingers]
        hands += [sighting(BACK, top["x"], top["y"] + 70, self.camera).quad for top in fingers]
        if self.arm:
            (x, y), end = SPOTS[self.arm[1]], ARM_ENDS[self.arm[0]]
            corners = [(x - 20, y, 0), (x + 20, y, 0), (x + 20, end, 0), (x - 20, end, 0)]
            grips.append(((x, y + np.sign(end) * self.arm[2]), self.arm[0]))
            hands.append(self.camera.project(np.array(corners)))
        sightings = [sighting(**{"camera": self.camera, **top}) for top in tops]
        found = [hand(grip, (grip[0], ARM_ENDS[by]), self.camera) for grip, by in grips]
        return scene(sightings, self.t, hands, glare=glare, hands=found)

    @property
    def last_scene(self):
        return self._view[1]

    def scene(self):
        """Like the real eye, it reads a few frames, and then repeats itself until a change."""
        view = repr((self.piles, self.covered, self.glaring, self.arm, self.camera))
        self._frames_read = self._frames_read + 1 if view == self._view[0] else 0
        if self._frames_read < FRAMES_TO_READ:
            self._view = view, self._fresh_scene()
        return replace(self.last_scene, t=self.t)


def begun(bottom="6S 8H KD KC 2S", top="6D TC TD 2H 2C", centre=("5H", "9S"), odds=SURE, **setup):
    """A round of Spit just after its first flip, with what was said so far forgotten."""
    table = Table(bottom, top, **setup)
    table.wait(2.5)
    table.flip(*centre, odds=odds)
    table.events.clear()
    table.advice.clear()
    return table


def spite_and_malice(bottom="9H", top="QC", **rules):
    """A deal with the pay-off piles at b0 and t4."""
    table = Table("", "", rules=rules)
    for place, name in (("s", BACK), ("b0", BACK), ("b0", bottom), ("t4", BACK), ("t4", top)):
        table.put(place, name)
    table.wait(2)
    return table


def speed(first="5H", second="9S", by=None):
    """A deal with the side piles at s and c2, and the draw piles at b4 and t0."""
    table = Table("", "")
    for place in ("s", "c2", "b4", "t0"):
        table.put(place, BACK)
    if by:
        table.lay(first, "c0", by=by[0], then=0)
        table.lay(second, "c1", by=by[1], then=0)
    else:
        table.flip(first, second)
    table.wait(2)
    return table


def rules_called(table):
    return [event["rule"] for event in table.events if event["type"] == "foul"]
