"""Paints the cards of a still, and keeps their labels."""

from dataclasses import replace
from enum import Enum, auto

import numpy as np

from cardref.vision import quads
from cardref.vision.types import Floats, Quad
from training.art.deck import JOKER, Deck
from training.art.finishes import worn
from training.chance import Rng, chance, pick
from training.scene.camera import turn
from training.scene.canvas import Canvas, Pose
from training.scene.faults import gloss, smear
from training.scene.labels import BACK, NO_RANK

RANKS_DEALT = [*range(13), 10, 11, 12]
"""Courts come twice: they are the hardest to tell apart."""


class Load(Enum):
    """What a hand holds."""

    NOTHING = auto()
    FACE = auto()
    BACK = auto()
    FAN = auto()
    PILE = auto()


class Dealer:
    """Its cards are random ones of one deck, in one state of wear."""

    def __init__(self, rng: Rng, canvas: Canvas, deck: Deck) -> None:
        self.canvas = canvas
        self.cards: list[tuple[Quad, int, int, bool]] = []
        self._rng, self._deck = rng, deck
        self._size = rng.uniform(56, 64), 88
        self._paper = rng.uniform(0.85, 1) * rng.uniform((0.9, 0.97, 1), 1)
        self._unevenness = min(canvas.shadow / 6, 0.025)
        self._is_glossy, self._is_worn = chance(rng, 0.25), chance(rng, 0.1)
        self.light = np.r_[rng.normal(0, 0.35, 2), -1]

    def lay(self, pose: Pose, face_up: bool) -> None:
        corners = pose.corners(self._size) + self._rng.normal(0, 0.3, (4, 3))  # none is quite flat
        self._paint(corners, face_up, lifted=False)

    def hold(self, load: Load, grip: Floats, heading: float, streak: Floats) -> list[Floats]:
        """Paints what a hand holds, smeared by `streak` pixels. Returns each card's corners."""
        rng, first = self._rng, len(self.cards) + 1
        count = {Load.NOTHING: 0, Load.FAN: int(rng.integers(3, 9)), Load.PILE: 5}.get(load, 1)
        face_up = load is Load.FACE or (load is not Load.BACK and chance(rng, 0.55))
        is_fan = load is Load.FAN
        sweep = rng.uniform(6, 17) if is_fan else rng.uniform(0, 2)
        pitch = np.radians(rng.normal(22, 24) if is_fan else rng.normal(6, 15))
        sin, cos = np.sin(pitch), np.cos(pitch)
        tipped = turn(heading + rng.normal(0, 30)) @ [[1, 0, 0], [0, cos, sin], [0, -sin, cos]]
        # A card is pinched by its end, its side or a corner.
        x, y = (0, -rng.uniform(18, 38)) if is_fan else (rng.normal(0, 6), -rng.uniform(10, 34))
        angle = 0 if is_fan else pick(rng, [0, 0, 90, rng.uniform(0, 180)])
        card = Pose(x, y, angle=angle, tilt=rng.normal(0, 9)).corners(self._size)
        held = []
        for n in range(count):
            corners = card @ (tipped @ turn((n - (count - 1) / 2) * sweep)).T + grip
            corners[:, 2] += max(0, 4 - corners[:, 2].min()) + 1.5 * n * (load is Load.PILE)
            held += self._lift(corners, face_up, casts_shadow=n in {0, count - 1})
        if held and streak.any():
            self.canvas.smear(range(first, len(self.cards) + 1), streak)
        return held

    def throw(self, pose: Pose) -> None:
        rng, owner = self._rng, len(self.cards) + 1
        self._lift(replace(pose, tilt=rng.normal(0, 20)).corners(self._size), chance(rng, 0.8))
        smear(rng, self.canvas.picture, self.canvas.owners == owner)

    def _lift(self, corners: Floats, face_up: bool, *, casts_shadow: bool = True) -> list[Floats]:
        """Its corners, unless it is edge on to the camera."""
        quad = self.canvas.camera.project(corners)
        if quads.area(quad) < 0:
            corners, quad = corners[[1, 0, 3, 2]], quad[[1, 0, 3, 2]]
        if not quads.is_convex(quad):
            return []
        if casts_shadow:
            shadow = corners + corners[:, 2:] * self.light
            self.canvas.cast_shadow(shadow, self._rng.uniform(0.1, 0.4), self._rng.uniform(2, 6))
        self._paint(corners, face_up, lifted=True)
        return [corners]

    def _paint(self, corners: Floats, face_up: bool, *, lifted: bool) -> None:
        rng = self._rng
        rank = JOKER if chance(rng, 0.012) else pick(rng, RANKS_DEALT)
        suit = int(rng.integers(4))
        art = self._deck.face(rank, suit) if face_up else self._deck.back
        art = worn(rng, art) if self._is_worn else art
        art = gloss(rng, art) if self._is_glossy and chance(rng, 0.6) else art
        corners = np.roll(corners, pick(rng, [0, 2]), axis=0)
        tint = self._paper * (1 + rng.uniform(-1, 1) * self._unevenness)
        tint *= rng.uniform(0.75, 1.05) if lifted else 1
        bow = rng.normal(0, 2.5) if self._is_worn else 0
        quad = self.canvas.paint_card(art, corners, len(self.cards) + 1, tint, bow)
        rank = rank if self._deck.has_ranks else NO_RANK
        self.cards.append((quad, rank if face_up else BACK, suit, lifted))
