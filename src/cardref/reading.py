"""The `read` job: names the cards in pictures and videos."""

import json
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from cardref.announcer import note, show
from cardref.errors import InputError
from cardref.formats import cards_json, clock, nameable
from cardref.refereeing import note_damage
from cardref.sources.files import VideoFile, load_picture, save_picture
from cardref.vision.drawing import marked
from cardref.vision.photo import find_cards
from cardref.vision.types import Image

VIDEO_SAMPLES_PER_SECOND = 5


def read(names: Sequence[str], *, as_json: bool, draw_in: Path | None) -> list[InputError]:
    """Reads every file that it can, and returns what was wrong with the others."""
    errors = []
    for name in names:
        try:
            for t, picture in _pictures(name):
                _report(name, t, picture, as_json=as_json, draw_in=draw_in)
        except InputError as error:
            errors.append(error)
    return errors


def _pictures(name: str) -> Iterator[tuple[float | None, Image]]:
    picture = load_picture(name)
    if picture is not None:
        yield None, picture
        return
    video = VideoFile(name, expected="a picture or a video")
    yield from ((frame.t, frame.picture) for frame in video.frames(VIDEO_SAMPLES_PER_SECOND))
    note_damage(video)


def _report(
    name: str, t: float | None, picture: Image, *, as_json: bool, draw_in: Path | None
) -> None:
    sightings = nameable(find_cards(picture))
    cards = cards_json(sightings)
    if as_json:
        when = {} if t is None else {"t": round(t, 2)}
        show(json.dumps({"image": name, **when, "cards": cards}))
    else:
        listed = " ".join(str(card["card"]) for card in cards) or "no cards"
        show(f"{name}: {listed}" if t is None else f"{name} {clock(t)}: {listed}")
    if draw_in:
        stem = Path(name).stem + ("" if t is None else f"-{t:06.1f}")
        path = _unused(draw_in, f"{stem}-cards")
        save_picture(path, marked(picture, sightings))
        note(f"Saved {path}")


def _unused(folder: Path, stem: str) -> Path:
    paths = (
        folder / (f"{stem}-{number}.jpg" if number > 1 else f"{stem}.jpg") for number in count(1)
    )
    return next(path for path in paths if not path.exists())
