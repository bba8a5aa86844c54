"""`learn-deck`: learns a deck's looks, a suit at a time."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from cardref.calibration.advice import Advice
from cardref.calibration.lesson import suit_in_order
from cardref.calibration.lesson_order import CheckedLesson
from cardref.live.cameras import chosen_camera
from cardref.live.deck_lesson import LOOKS_PER_SECOND, DeckLesson, learned
from cardref.messages.console import note
from cardref.messages.errors import InputError
from cardref.output.announcer import Announcer
from cardref.referee.cards import DECK, Suit
from cardref.sources.live import is_file, open_live
from cardref.sources.pictures import load_picture
from cardref.sources.video import VideoFile
from cardref.storage.decks import deck_file
from cardref.storage.outputs import note_saved, unused
from cardref.vision.sighting import Frame
from cardref.vision.types import Image


def learn_deck(
    pictures: Sequence[str], camera: str | None, name: str, announcer: Announcer
) -> None:
    path = unused(deck_file(name))
    with announcer:
        suits = (
            _from_pictures(pictures) if pictures else _from_camera(chosen_camera(camera), announcer)
        )
        lesson = learned(list(suits), path, list(pictures))
        announcer.announce([Advice.DECK_LEARNED], 0)
    _show_what_was_learned(lesson, path)


def _show_what_was_learned(lesson: CheckedLesson, sheet: Path) -> None:
    note("I learned these cards, in the order in which they lay:")
    for names in lesson.names:
        note("  " + " ".join(map(str, names)))
    if [card for names in lesson.names for card in names] != list(DECK):
        note("That is not the order that I asked for, so I put it right.")
    if unread := len(DECK) - lesson.confirmed:
        note(f"I could not read {unread} of them myself, and named those by where they lay.")
    note_saved(sheet)
    note("Its rows should be spades, hearts, diamonds and clubs, ace to king.")
    note(f'If they are not, run: cardref decks --forget "{sheet.stem}"')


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
    lesson = DeckLesson()
    frames = (
        (frame for frame in VideoFile(camera).frames(LOOKS_PER_SECOND))
        if is_file(camera)
        else open_live(camera, LOOKS_PER_SECOND)
    )
    announcer.announce([Advice.LAY_SPADES], 0)
    with closing(frames):
        for frame in frames:
            if isinstance(frame, Frame) and lesson.watch(frame):
                yield lesson.suits[-1]
                if not lesson.prompt:
                    return
                announcer.announce([lesson.prompt], frame.t)
    raise InputError(camera, "ended before all four suits were laid out")
