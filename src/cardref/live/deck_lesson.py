"""Teaching a deck in front of the camera, a suit at a time."""

from math import inf
from pathlib import Path

import numpy as np

from cardref.calibration.advice import Advice
from cardref.calibration.lesson import Lesson
from cardref.calibration.lesson_order import CheckedLesson, MuddleError
from cardref.messages.errors import InputError
from cardref.referee.cards import DECK
from cardref.storage.decks import save_deck
from cardref.vision.sighting import Frame
from cardref.vision.types import Image

LOOKS_PER_SECOND = 3
ORDINALS = ("first", "second", "third", "fourth")
PROMPTS = (Advice.LAY_SPADES, Advice.LAY_HEARTS, Advice.LAY_DIAMONDS, Advice.LAY_CLUBS)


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


def learned(suits: list[Image], path: Path, sources: list[str] | None = None) -> CheckedLesson:
    """Checks the four suits, and saves them as a deck. `sources` names each suit's picture."""
    try:
        lesson = CheckedLesson(np.concatenate(suits))
    except MuddleError as muddle:
        which = (sources or [f"the {nth} suit" for nth in ORDINALS])[muddle.suit]
        raise InputError(which, f"{muddle}; nothing was learned") from None
    save_deck(path, lesson.faces_of(DECK))
    return lesson
