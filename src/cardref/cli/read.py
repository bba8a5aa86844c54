"""`read`: names the cards in pictures and videos."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from cardref.catalogue import tr
from cardref.cli import fail, options
from cardref.console import OutputError, note, show
from cardref.errors import InputError
from cardref.events import Json, clock
from cardref.sources.pictures import Photo, load_photo
from cardref.sources.video import NoVideoError, Recording
from cardref.storage.files import note_saved, unused, write_whole
from cardref.vision.drawing import Mark, jpeg_of, marked
from cardref.vision.photo import UserModels, find_cards
from cardref.vision.sighting import Reading, Sighting, are_unreadable, nameable

SAMPLES_PER_SECOND = 5


@options.command("read")
@click.argument("files", nargs=-1, required=True)
@options.flag("--draw")
@click.option("--out", type=click.Path(file_okay=False, path_type=Path))
@options.detector_option
@options.json_option
def read_command(
    files: Sequence[str], out: Path | None, detector: str | None, *, draw: bool, as_json: bool
) -> None:
    """Reads every file that it can, and then says what was wrong with the others."""
    errors, models = [], options.models_for(detector)
    for name in files:
        try:
            _read(name, models, out or (Path() if draw else None), as_json=as_json)
        except OutputError:
            raise
        except InputError as error:
            errors.append(error)
    fail(*errors)


def _read(name: str, models: UserModels, draw_in: Path | None, *, as_json: bool) -> None:
    in_full_view: list[Reading] = []
    for t, (picture, reduction) in _pictures(name):
        found = find_cards(picture, models)
        named = nameable(found)
        tops = (seen for seen in nameable(found, unread=True) if not seen.under_card)
        in_full_view += [seen.reading for seen in tops if seen.reading and not seen.under_hand]
        cards = [card_json(seen, seen.reading, reduction) for seen in named if seen.reading]
        if as_json:
            when = {} if t is None else {"t": round(t, 2)}
            show(json.dumps({"image": name, **when, "cards": cards}))
        else:
            names = " ".join(str(card["card"]) for card in cards) or tr("terminal.no_cards")
            show(f"{name}: {names}" if t is None else f"{name} {clock(t)}: {names}")
        if draw_in:
            stem = Path(name).stem + ("" if t is None else f"-{t:06.1f}")
            path = unused(draw_in / f"{stem}-cards.jpg")
            write_whole(path, jpeg_of(marked(picture, map(Mark.of, named)), quality=95))
            note_saved(path)
    if are_unreadable(in_full_view):
        note(tr("terminal.unknown_deck", file=name))


def _pictures(name: str) -> Iterator[tuple[float | None, Photo]]:
    if photo := load_photo(name):
        yield None, photo
        return
    try:
        video = Recording([name])
    except NoVideoError:
        raise InputError(name, tr("picture.or_video")) from None
    yield from ((frame.t, Photo(frame.picture, 1)) for frame in video.frames(SAMPLES_PER_SECOND))
    note(*video.damage_notes(name))


def card_json(seen: Sighting, reading: Reading, reduction: int) -> Json:
    return {
        "card": str(reading.card()),
        "confidence": round(reading.confidence, 3),
        "top": not seen.under_card,
        "lifted": seen.lifted,
        "corners": (seen.quad * reduction).round(1).tolist(),
    }
