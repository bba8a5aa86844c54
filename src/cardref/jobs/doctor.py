"""`cameras` and `doctor`: is this computer ready for a game?"""

import json
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict, dataclass
from itertools import chain, takewhile
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory

from cardref.analysis import archive
from cardref.calibration.aim import DARK
from cardref.live.cameras import chosen_camera, shown_name
from cardref.messages.console import note, show
from cardref.messages.errors import InputError, blamed_on
from cardref.pipeline.sight import FRAMES_PER_SECOND, Sight
from cardref.session.session import Session
from cardref.sources.addresses import is_address
from cardref.sources.cameras import HEIGHT, attached
from cardref.sources.live import open_live
from cardref.sources.video import DEMO, VideoFile
from cardref.storage.decks import usable_decks
from cardref.storage.home import games_folder, log_file
from cardref.storage.log import installation, last_fault
from cardref.storage.outputs import probe
from cardref.storage.settings import stored_settings
from cardref.system.traits import this_system
from cardref.vision.crops import brightest
from cardref.vision.sighting import Frame
from cardref.voice.clips import synthesised_files
from cardref.voice.diction import Diction
from cardref.voice.manner import Manner
from cardref.voice.phrases import SPIT
from cardref.voice.speaker import NoSpeakerError, Speaker

WARM_UP, WATCHED = 1.0, 2.0
"""Seconds: a camera takes a moment to find its exposure."""
SLOWEST_CAMERA, EVERY_FRAME = 9, 120
DIM = 2.5 * DARK
BUSY_PART = (4, 10)


@dataclass(frozen=True)
class Finding:
    check: str
    ok: bool
    found: str
    remedy: str


def cameras(*, as_json: bool) -> None:
    found = attached()
    for index, name in found.items():
        show(json.dumps({"index": index, "name": name}) if as_json else f"{index}  {name}")
    if not found:
        note("No camera is attached. A phone's camera app will do: give its address to --camera.")


def doctor(camera: str | None, *, as_json: bool) -> bool:
    """Returns whether all is well."""
    stored, is_well = list(_files()), True  # before anything sets a damaged file aside
    for finding in chain(_camera(chosen_camera(camera)), _sound(), _speed(), stored, _log()):
        is_well &= finding.ok
        remedy = "" if finding.ok else finding.remedy
        text = f"{'ok ' if finding.ok else 'FIX'}  {finding.check:11}{finding.found}. {remedy}"
        show(json.dumps(asdict(finding) | {"remedy": remedy}) if as_json else text.rstrip())
    return is_well


def _camera(camera: str) -> Iterator[Finding]:
    remedy = "Plug one in, or give --camera the address of a phone's camera app."
    if is_address(camera):
        remedy = "Check its address, and that it is on the same network as this computer."
    elif attached():
        remedy = this_system().camera_remedy
    count, last, first_t = 0, None, inf
    try:
        with closing(open_live(camera, EVERY_FRAME)) as frames:
            for frame in takewhile(lambda frame: isinstance(frame, Frame), frames):
                assert isinstance(frame, Frame)
                first_t = min(first_t, frame.t)
                if frame.t - first_t >= WARM_UP + WATCHED:
                    break
                count, last = count + (frame.t - first_t >= WARM_UP), frame
        if not last:
            raise InputError(shown_name(camera), "sends no pictures")
    except InputError as error:
        yield Finding("camera", False, str(error), remedy)
        return
    (height, width), rate = last.picture.shape[:2], count / WATCHED
    remedy = "Keep the cards close to it, or use a camera of 720p or more."
    yield Finding(
        "camera",
        min(width, height) >= HEIGHT,
        f"{shown_name(camera)}, {width}x{height}",
        remedy,
    )
    remedy = "Add light, since cameras slow down in the dark, and plug it in without a hub."
    yield Finding("frame rate", rate >= SLOWEST_CAMERA, f"{rate:.0f} a second", remedy)
    level = brightest(last.picture) / 255
    remedy = "Turn on a lamp, to one side so that it does not glare."
    yield Finding("light", level >= DIM, f"the brightest part is at {level:.0%}", remedy)


def _sound() -> Iterator[Finding]:
    try:
        with closing(Speaker()) as speaker:
            speaker.play(Diction(Manner()).sound((SPIT,)))
            speaker.wait()
        yield Finding("speaker", True, f'you should have heard "{SPIT}"; if not, turn it up', "")
    except NoSpeakerError as error:
        yield Finding(
            "speaker",
            False,
            f"none was found ({error})",
            "Connect one, or read the calls on the page.",
        )
    with TemporaryDirectory() as empty_cache:
        speaks = bool(synthesised_files([SPIT], Path(empty_cache), None))
    found = "names can be spoken" if speaks else "there is no engine to speak names"
    yield Finding("speech", speaks, found, this_system().speech_remedy)


def _speed() -> Iterator[Finding]:
    sight, session = Sight(), Session()
    first, *frames = VideoFile(str(DEMO)).frames(FRAMES_PER_SECOND, *BUSY_PART)
    sight.see(first)
    started = time.perf_counter()
    for frame in frames:
        session.update(sight.see(frame))
    rate = len(frames) / (time.perf_counter() - started)
    found = f"{rate:.0f} frames a second, where {FRAMES_PER_SECOND} are needed"
    remedy = "Plug the laptop in and close other programs, or fast plays may be missed."
    yield Finding("speed", rate >= FRAMES_PER_SECOND, found, remedy)


def _files() -> Iterator[Finding]:
    problems: list[str] = []
    for check in (stored_settings, _probe_games_folder):
        try:
            check()
        except InputError as error:
            problems.append(str(error))
    usable_decks(problems.append)
    archive.games(problems.append)
    found = "; ".join(each.rstrip(".") for each in problems) or f"games go in {games_folder()}"
    yield Finding("files", not problems, found, "Mend, move or delete each. Games go on meanwhile.")


def _probe_games_folder() -> None:
    with blamed_on(games_folder(), "written"):
        games_folder().mkdir(parents=True, exist_ok=True)
        probe(games_folder() / "game.txt")


def _log() -> Iterator[Finding]:
    yield Finding("system", True, installation(), "")
    fault = last_fault()
    found = f"{log_file()} has a fault of cardref's own: {fault}" if fault else str(log_file())
    yield Finding("log", not fault, found, "Send that file to the developers, and then delete it.")
