"""`read`: names the cards in pictures and videos."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import cv2

from cardref.calibration.advice import are_unreadable
from cardref.messages.console import OutputError, note, show
from cardref.messages.errors import InputError, blamed_on
from cardref.output.formats import cards_json, clock, damage_notes, nameable
from cardref.sources.pictures import Photo, load_photo
from cardref.sources.video import VideoFile
from cardref.storage.outputs import unused, write_whole
from cardref.vision.drawing import Mark, marked
from cardref.vision.photo import Aids, find_cards
from cardref.vision.sighting import Reading, Sighting
from cardref.vision.types import Image

VIDEO_SAMPLES_PER_SECOND = 5


def read(
    names: Sequence[str], aids: Aids, *, as_json: bool, draw_in: Path | None
) -> list[InputError]:
    """Reads every file that it can, and returns what was wrong with the others."""
    errors = []
    for name in names:
        try:
            faces: list[Reading] = []
            for t, (picture, reduction) in _pictures(name):
                found = find_cards(picture, aids)
                faces += _faces_in_full_view(found)
                sightings = nameable(found)
                in_the_file = [replace(seen, quad=seen.quad * reduction) for seen in sightings]
                show(_line(name, t, in_the_file, as_json=as_json))
                if draw_in:
                    stem = Path(name).stem + ("" if t is None else f"-{t:06.1f}")
                    _save(marked(picture, map(Mark.of, sightings)), draw_in / f"{stem}-cards.jpg")
            if are_unreadable(faces):
                note(f"{name}: I can't read this deck. `cardref learn-deck` teaches it to me.")
        except OutputError:
            raise
        except InputError as error:
            errors.append(error)
    return errors


def _faces_in_full_view(sightings: list[Sighting]) -> list[Reading]:
    return [
        seen.reading
        for seen in nameable(sightings, unread=True)
        if seen.reading and not seen.under_card and not seen.under_hand
    ]


def _pictures(name: str) -> Iterator[tuple[float | None, Photo]]:
    if photo := load_photo(name):
        yield None, photo
        return
    video = VideoFile(name, expected="a picture or a video")
    yield from ((f.t, Photo(f.picture, 1)) for f in video.frames(VIDEO_SAMPLES_PER_SECOND))
    for remark in damage_notes(name, video.broke_off_at, video.spoilt_at):
        note(remark)


def _line(name: str, t: float | None, sightings: list[Sighting], *, as_json: bool) -> str:
    cards = cards_json(sightings)
    if as_json:
        when = {} if t is None else {"t": round(t, 2)}
        return json.dumps({"image": name, **when, "cards": cards})
    listed = " ".join(str(card["card"]) for card in cards) or "no cards"
    return f"{name}: {listed}" if t is None else f"{name} {clock(t)}: {listed}"


def _save(picture: Image, wanted: Path) -> None:
    with blamed_on(wanted, "written"):
        wanted.parent.mkdir(parents=True, exist_ok=True)
    path = unused(wanted)
    write_whole(path, cv2.imencode(".jpg", picture)[1].tobytes())
    note(f"Saved {path}")
