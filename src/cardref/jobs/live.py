"""`live` and `open`: referee what a camera sees, until Ctrl-C or the page's Quit."""

from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from cardref.live.cameras import chosen_camera
from cardref.live.sitting import Keeping
from cardref.live.station import Station
from cardref.messages.console import note, printing_aside
from cardref.messages.errors import InputError, blamed_on
from cardref.output.announcer import Announcer
from cardref.page.server import open_running_page, serving
from cardref.session.session import Setup
from cardref.storage.locks import Lock
from cardref.storage.named import Leave, Outputs
from cardref.storage.records import SavedRecord, can_go_on
from cardref.storage.settings import load_settings, remember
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
    leave: Leave = field(default_factory=Leave)


def live(
    camera: str | None, setup: Setup, aids: Aids, announcer: Announcer, extras: Extras
) -> None:
    source = chosen_camera(camera)
    named = [path for path in (extras.save, extras.trace) if path]
    resumed = _last_game() if extras.resume else None
    Outputs([(path, _is_spared) for path in named], [source, resumed], extras.leave)
    keeping = Keeping(extras.save, extras.trace, extras.record, replays=extras.page)
    station = Station(setup, aids, announcer, keeping)
    announcer.has_other_work = True
    with printing_aside(), suppress(KeyboardInterrupt), closing(station), ExitStack() as stack:
        frames = station.open(source, is_chosen=camera is not None)
        for path in named if extras.leave.force else ():
            with blamed_on(path, "replaced"):
                path.unlink(missing_ok=True)
        remember(note, players=setup.names, rules=setup.rules)
        stack.enter_context(announcer)
        if extras.page:
            stack.enter_context(serving(station, phone=extras.phone))
        note("Watching for a deal. Ctrl-C stops. Space pauses, O overrules, and U undoes.")
        pressed = stack.enter_context(keyboard())
        station.watch(frames, pressed, resume=extras.resume)
        if station.is_asked_for_more:
            station.serve(pressed)


def _is_spared(_: Path) -> bool:
    """Whoever's it is, since `live` takes another name."""
    return True


def _last_game() -> Path:
    """Raises InputError if it cannot be resumed."""
    name = load_settings().last_game
    if not (name and (match := SavedRecord(Path(name)).match) and can_go_on(match)):
        raise InputError("--resume", "the last game is finished, or there is none")
    Lock(Path(name)).release()
    return Path(name)


def open_page(setup: Setup, aids: Aids, announcer: Announcer) -> None:
    """Like `live`, but a camera that cannot be used is a matter for the page."""
    if open_running_page():
        return
    station = Station(setup, aids, announcer, Keeping())
    station.is_new_here, announcer.has_other_work = not setup.names, True
    with (
        printing_aside(),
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
