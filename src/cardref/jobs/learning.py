"""`learn-deck`: learns a deck's looks, a suit at a time."""

from collections.abc import Iterator, Sequence
from contextlib import closing

import numpy as np

from cardref.announcer import Announcer
from cardref.calibration.advice import Advice
from cardref.calibration.lesson import Lesson, suit_in_order
from cardref.console import note
from cardref.errors import InputError
from cardref.jobs.live import chosen_camera
from cardref.referee.cards import Suit
from cardref.sources.live import is_file, open_live
from cardref.sources.pictures import load_picture
from cardref.sources.video import VideoFile
from cardref.storage.decks import deck_file, save_deck
from cardref.storage.outputs import unused
from cardref.vision.sighting import Frame
from cardref.vision.types import Image

LOOKS_PER_SECOND = 3
PROMPTS = (Advice.LAY_SPADES, Advice.LAY_HEARTS, Advice.LAY_DIAMONDS, Advice.LAY_CLUBS)


def learn_deck(
    pictures: Sequence[str], camera: str | None, name: str, announcer: Announcer
) -> None:
    path = unused(deck_file(name))
    with announcer:
        suits = (
            _from_pictures(pictures) if pictures else _from_camera(chosen_camera(camera), announcer)
        )
        save_deck(path, np.concatenate(list(suits)))
        announcer.announce([Advice.DECK_LEARNED], 0)
    note(f"Saved {path}. Open it to see the cards; delete it to forget them.")


def _from_pictures(names: Sequence[str]) -> Iterator[Image]:
    if len(names) != len(Suit):
        raise InputError("learn-deck", "give four pictures: spades, hearts, diamonds and clubs")
    for name in names:
        picture = load_picture(name)
        if picture is None:
            raise InputError(name, "is not a picture; give a video with --camera")
        faces = suit_in_order(picture)
        if isinstance(faces, int):
            raise InputError(
                name, f"shows {faces} cards, and not a row of seven above a row of six"
            )
        yield faces


def _from_camera(camera: str, announcer: Announcer) -> Iterator[Image]:
    lesson, prompts = Lesson(), iter(PROMPTS)
    frames = (
        (frame for frame in VideoFile(camera).frames(LOOKS_PER_SECOND))
        if is_file(camera)
        else open_live(camera, LOOKS_PER_SECOND)
    )
    announcer.announce([next(prompts)], 0)
    with closing(frames):
        for frame in frames:
            if isinstance(frame, Frame) and (faces := lesson.watch(frame.picture)) is not None:
                yield faces
                if not (prompt := next(prompts, None)):
                    return
                announcer.announce([prompt], frame.t)
    raise InputError(camera, "ended before all four suits were laid out")
