"""Teaching a deck in front of the camera, a suit at a time."""

from dataclasses import replace
from math import inf
from pathlib import Path

import numpy as np

from cardref.calibration.advice import Advice
from cardref.calibration.lesson import Lesson
from cardref.calibration.lesson_order import CheckedLesson, MuddleError
from cardref.messages.errors import InputError
from cardref.referee.cards import DECK
from cardref.storage.decks import save_deck
from cardref.vision import quads
from cardref.vision.sighting import Frame, Scene, Sighting
from cardref.vision.types import Image

LOOKS_PER_SECOND = 3
ORDINALS = ("first", "second", "third", "fourth")
PROMPTS = (Advice.LAY_SPADES, Advice.LAY_HEARTS, Advice.LAY_DIAMONDS, Advice.LAY_CLUBS)
SAME_SPOT = 0.3
"""In shares of a card."""
GONE_SECONDS = 1.0
"""For which a card must be missing, with no hand over its place, to have been cleared away."""


class DeckLesson:
    def __init__(self) -> None:
        self.suits: list[Image] = []
        self._lesson, self._looked_at = Lesson(), -inf

    @property
    def prompt(self) -> Advice | None:
        """What the players should do next. None once every suit has been seen."""
        return PROMPTS[len(self.suits)] if len(self.suits) < len(PROMPTS) else None

    @property
    def cards_in_view(self) -> int:
        return self._lesson.cards_in_view

    def watch(self, frame: Frame) -> bool:
        """Returns whether it has taken one more suit."""
        if frame.t - self._looked_at < 0.9 / LOOKS_PER_SECOND:
            return False
        self._looked_at, faces = frame.t, self._lesson.watch(frame.picture)
        self.suits += [] if faces is None else [faces]
        return faces is not None


class Leftovers:
    """The cards that a lesson leaves lying. They are no part of any game until they are cleared."""

    def __init__(self) -> None:
        self._before: list[Sighting] = []
        self._seen_at: dict[Sighting, float] = {}
        """Each as it was last seen, and when its place last showed a card or a hand."""

    def begin_lesson(self, scene: Scene | None) -> None:
        self._before = _faces(scene) if scene else []

    def note(self, scene: Scene) -> None:
        """Takes a scene of the lesson. A card that has lain since before it is not the lesson's."""
        faces = _faces(scene)
        old = [e for e in faces if any(_is_at(e, it) and _is_like(e, it) for it in self._before)]
        hidden = {e: t for e, t in self._seen_at.items() if _is_hidden(e, scene, faces)}
        self._seen_at = hidden | {seen: scene.t for seen in faces if seen not in old}

    def removed_from(self, scene: Scene) -> Scene:
        """They are known by their places, or by their names if they or the camera are nudged."""
        if not self._seen_at:
            return scene
        faces, cards = _faces(scene), list(self._seen_at)
        named = {card: [seen for seen in faces if _is_like(seen, card)] for card in cards}
        is_all_there = 2 * sum(map(bool, named.values())) > len(cards)
        found, seen_at = set(), {}
        for card, t in self._seen_at.items():
            same = [seen for seen in faces if _is_at(seen, card) and not _is_unlike(seen, card)]
            same = same or (named[card] if is_all_there else [])
            found |= set(same)
            if same or _is_hidden(card, scene, faces):
                seen_at[same[0] if same else card] = scene.t
            elif scene.t - t < GONE_SECONDS:
                seen_at[card] = t
        self._seen_at = seen_at
        return replace(scene, sightings=[seen for seen in scene.sightings if seen not in found])


def _faces(scene: Scene) -> list[Sighting]:
    return [seen for seen in scene.sightings if seen.reading]


def _is_at(seen: Sighting, other: Sighting) -> bool:
    return quads.distance(seen.quad, other.quad) < SAME_SPOT


def _is_like(seen: Sighting, other: Sighting) -> bool:
    return bool(seen.reading and other.reading and seen.reading.same_card(other.reading) > 0.5)


def _is_unlike(seen: Sighting, other: Sighting) -> bool:
    are_plain = all(each.reading and each.reading.beyond_doubt for each in (seen, other))
    return are_plain and not _is_like(seen, other)


def _is_hidden(card: Sighting, scene: Scene, faces: list[Sighting]) -> bool:
    is_covered = scene.arms.within(card.quad, outside=0) > 0.5
    return is_covered and not any(_is_at(seen, card) for seen in faces)


def learned(suits: list[Image], path: Path, sources: list[str] | None = None) -> CheckedLesson:
    """Checks the four suits, and saves them as a deck. `sources` names each suit's picture."""
    try:
        lesson = CheckedLesson(np.concatenate(suits))
    except MuddleError as muddle:
        which = (sources or [f"the {nth} suit" for nth in ORDINALS])[muddle.suit]
        raise InputError(which, f"{muddle}; nothing was learned") from None
    save_deck(path, lesson.faces_of(DECK))
    return lesson
