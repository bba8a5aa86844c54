"""A table of Spit that a test plays by hand, watched by a real Session.

Places are b0 to b4 (bottom row), t0 to t4 (top row), c0 and c1.
"""

from contextlib import contextmanager

import numpy as np

from cardref.calibration.advice import Advice
from cardref.formats import event_json
from cardref.games import GAMES
from cardref.session import Session
from tests.support.scenes import BACK, OVERHEAD, scene, sighting

SPOTS = {
    **{f"b{n}": (76 * (n - 2), 130) for n in range(5)},
    **{f"t{n}": (76 * (n - 2), -130) for n in range(5)},
    "c0": (-55, 0),
    "c1": (55, 0),
}


class Table:
    def __init__(self, bottom, top, fps=15):
        self.session = Session(GAMES["spit"])
        self.camera = OVERHEAD
        self.t, self._step = 0.0, 1 / fps
        self.events, self.advice = [], []
        self.piles = {place: [] for place in SPOTS}
        """Each a list of the keywords for `sighting`, from the bottom card up."""
        self._covered = set()
        self._rng = np.random.default_rng(0)
        for row, names in (("b", bottom), ("t", top)):
            for n, name in enumerate(names.split()):
                for card in [BACK] * n + [name]:
                    self.put(f"{row}{n}", card)

    def put(self, place, name, **looks):
        x, y = SPOTS[place] + self._rng.uniform(-6, 6, 2) * (1 if place[0] == "c" else 0.4)
        self.piles[place].append({"name": name, "x": x, "y": y, **looks})

    def take(self, place):
        return self.piles[place].pop()["name"]

    def wait(self, seconds):
        for _ in range(round(seconds / self._step)):
            self.t += self._step
            for report in self.session.update(self._scene()):
                if isinstance(report, Advice):
                    self.advice.append(report)
                else:
                    self.events.append(event_json(report, self.t))

    @contextmanager
    def hand_over(self, *places):
        before, self._covered = self._covered, self._covered | set(places)
        self.wait(0.2)
        yield
        self.wait(0.13)
        self._covered = before

    def move(self, source, target, then=0.35, **looks):
        with self.hand_over(source, target):
            self.put(target, self.take(source), **looks)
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
        self.wait(0.4)

    def said(self, *kinds):
        """Events of these types, or of all, as strings without their times."""
        return [
            " ".join(str(value) for key, value in event.items() if key not in {"t", "decided"})
            for event in self.events
            if not kinds or event["type"] in kinds
        ]

    def _scene(self):
        tops = [
            pile[-1] for place, pile in self.piles.items() if pile and place not in self._covered
        ]
        hands = [sighting(BACK, *SPOTS[place], self.camera).quad for place in self._covered]
        return scene([sighting(camera=self.camera, **top) for top in tops], self.t, hands)


def begun(bottom="6S 8H KD KC 2S", top="6D TC TD 2H 2C", centre=("5H", "9S"), fps=15, **looks):
    """A round just after its first flip, with the events so far forgotten."""
    table = Table(bottom, top, fps)
    table.wait(2.5)
    table.flip(*centre, **looks)
    table.events.clear()
    return table
