"""`live` and `open`: referee what a camera sees, until Ctrl-C or the page's Quit."""

from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path

from cardref.live.cameras import chosen_camera
from cardref.live.sitting import Keeping, last_unfinished
from cardref.live.station import Station
from cardref.messages.console import note
from cardref.messages.errors import InputError
from cardref.output.announcer import Announcer
from cardref.page.server import serving
from cardref.session.session import Setup
from cardref.storage.outputs import check_outputs
from cardref.storage.settings import remember
from cardref.system.keys import keyboard
from cardref.vision.photo import Aids


@dataclass(frozen=True)
class Extras:
    save: Path | None = None
    trace: Path | None = None
    record: bool = False
    page: bool = True
    phone: bool = False
    resume: bool = False


def live(
    camera: str | None, setup: Setup, aids: Aids, announcer: Announcer, extras: Extras
) -> None:
    source = chosen_camera(camera)
    check_outputs([(extras.save, ".txt"), (extras.trace, ".jsonl")], [source])
    if extras.resume and not last_unfinished():
        raise InputError("--resume", "the last game is finished, or there is none")
    keeping = Keeping(extras.save, extras.trace, extras.record, replays=extras.page)
    station = Station(setup, aids, announcer, keeping)
    announcer.has_other_work = True
    with suppress(KeyboardInterrupt), closing(station), ExitStack() as stack:
        frames = station.open(source, is_chosen=camera is not None)
        remember(note, players=setup.names, rules=setup.rules)
        stack.enter_context(announcer)
        if extras.page:
            stack.enter_context(serving(station, phone=extras.phone))
        note("Watching for a deal. Ctrl-C stops. Space pauses, O overrules, and U undoes.")
        pressed = stack.enter_context(keyboard())
        station.watch(frames, pressed, resume=extras.resume)
        if station.is_asked_for_more:
            station.serve(pressed)


def open_page(setup: Setup, aids: Aids, announcer: Announcer) -> None:
    """Like `live`, but a camera that cannot be used is a matter for the page."""
    station = Station(setup, aids, announcer, Keeping())
    station.is_new_here, announcer.has_other_work = not setup.names, True
    with (
        suppress(KeyboardInterrupt),
        closing(station),
        announcer,
        serving(station, always_opens=True),
        keyboard() as pressed,
    ):
        note("Everything else is done there. Its Quit button, or Ctrl-C here, stops cardref.")
        try:
            frames = station.open(chosen_camera(None), is_chosen=False)
        except InputError as error:
            station.note_trouble(error)
        else:
            station.watch(frames, pressed)
        station.serve(pressed)
