"""`cameras` and `doctor`: is this computer ready for a game?"""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from itertools import chain
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from cardref.calibration.aim import DARK
from cardref.catalogue import language, section, tr
from cardref.cli import FOUND_A_FAULT, options
from cardref.console import note, show
from cardref.errors import InputError, writing
from cardref.live.cameras import chosen_camera, shown_name
from cardref.reports import archive
from cardref.session.session import Session
from cardref.sources.cameras import HEIGHT, attached
from cardref.sources.live import open_live
from cardref.sources.streams import is_address
from cardref.sources.timing import FRAMES_PER_SECOND
from cardref.sources.video import DEMO, VideoFile
from cardref.storage.decks import usable_decks
from cardref.storage.files import probe
from cardref.storage.folders import games_folder, log_file
from cardref.storage.log import installation, last_fault
from cardref.storage.settings import VoiceSettings, stored_settings
from cardref.system import this_system
from cardref.vision.crops import brightest
from cardref.vision.eye import Eye
from cardref.vision.sighting import Frame
from cardref.voice.clips import name_files
from cardref.voice.diction import Diction
from cardref.voice.phrases import spoken
from cardref.voice.speaker import NoSpeakerError, Speaker

WARM_UP, WATCHED = 1.0, 2.0
"""Seconds: a camera takes a moment to find its exposure."""
SLOWEST_CAMERA, EVERY_FRAME = 9, 120
DIM = 2.5 * DARK
BUSY_PART = (4, 10)


class Check(NamedTuple):
    check: str
    ok: bool
    found: str
    remedy: str = ""
    """By default, the catalogue's for this check."""


@options.command("cameras")
@options.json_option
def cameras_command(*, as_json: bool) -> None:
    for index, name in (found := attached()).items():
        show(json.dumps({"index": index, "name": name}) if as_json else f"{index}  {name}")
    if not found:
        note(tr("camera.none_listed"))


@options.command("doctor")
@options.camera_option
@options.flag("--strict")
@options.json_option
def doctor_command(camera: str | None, *, strict: bool, as_json: bool) -> None:
    stored, is_well = _files(), True  # before anything sets a damaged file aside
    for each in chain(
        _camera(chosen_camera(camera, has_page=False)), _sound(), _speed(), [stored], _log()
    ):
        name, is_well = each.check.replace(" ", "_"), is_well and each.ok
        remedy = "" if each.ok else each.remedy or tr(f"doctor.remedy.{name}")
        verdict = _padded("doctor.ok" if each.ok else "doctor.fix", ["doctor.ok", "doctor.fix"])
        found = tr("list.sentence", text=each.found)
        title = _padded(f"doctor.check.{name}", section("doctor.check"))
        text = f"{verdict}  {title} {found} {remedy}"
        show(json.dumps(each._asdict() | {"remedy": remedy}) if as_json else text.rstrip())
    if strict and not is_well:
        sys.exit(FOUND_A_FAULT)


def _camera(camera: str) -> Iterator[Check]:
    count, last, first_t = 0, None, inf
    try:
        with closing(open_live(camera, EVERY_FRAME)) as frames:
            for frame in frames:
                first_t = min(first_t, frame.t)
                if not isinstance(frame, Frame) or frame.t - first_t >= WARM_UP + WATCHED:
                    break
                count, last = count + (frame.t - first_t >= WARM_UP), frame
        if not last:
            raise InputError(shown_name(camera), tr("camera.no_pictures"))
    except InputError as error:
        remedy = this_system().remedy("camera") if attached() else tr("doctor.remedy.no_camera")
        remedy = tr("doctor.remedy.stream") if is_address(camera) else remedy
        yield Check("camera", False, str(error), remedy)
        return
    (height, width), rate, level = last.picture.shape[:2], count / WATCHED, brightest(last.picture)
    yield Check("camera", min(width, height) >= HEIGHT, f"{shown_name(camera)}, {width}x{height}")
    yield Check("frame rate", rate >= SLOWEST_CAMERA, tr("doctor.rate", rate=rate))
    yield Check("light", level / 255 >= DIM, tr("doctor.light", level=level / 255))


def _padded(key: str, among: list[str]) -> str:
    return tr(key).ljust(max(len(tr(each)) for each in among))


def _sound() -> Iterator[Check]:
    call = spoken("voice.spit")
    try:
        with closing(Speaker()) as speaker:
            speaker.play(Diction(VoiceSettings()).sound(call))
            speaker.wait()
        yield Check("speaker", True, tr("doctor.heard"))
    except NoSpeakerError as error:
        yield Check("speaker", False, tr("doctor.no_speaker", why=error))
    with TemporaryDirectory() as empty_cache:
        speaks = bool(name_files(call, Path(empty_cache), None, language().code))
    found = tr("doctor.speech" if speaks else "doctor.no_speech")
    yield Check("speech", speaks, found, tr("system.reinstall"))


def _speed() -> Iterator[Check]:
    eye = Eye()
    first, *frames = VideoFile(str(DEMO)).frames(FRAMES_PER_SECOND, *BUSY_PART)
    eye.see(first)
    started = time.perf_counter()
    rate = len(list(Session().follow(map(eye.see, frames)))) / (time.perf_counter() - started)
    found = tr("doctor.pace", rate=rate, needed=FRAMES_PER_SECOND)
    yield Check("speed", rate >= FRAMES_PER_SECOND, found)


def _files() -> Check:
    problems: list[str] = []
    for check in (stored_settings, _probe_games_folder):
        try:
            check()
        except InputError as error:
            problems.append(str(error))
    usable_decks(problems.append)
    archive.games(problems.append)
    found = "; ".join(each.rstrip(".") for each in problems)
    return Check("files", not problems, found or tr("doctor.folder", folder=games_folder()))


def _probe_games_folder() -> None:
    with writing(games_folder()):
        games_folder().mkdir(parents=True, exist_ok=True)
        probe(games_folder() / "game.txt")


def _log() -> Iterator[Check]:
    yield Check("system", True, installation())
    found = tr("doctor.fault", file=log_file(), fault=(fault := last_fault()))
    yield Check("log", not fault, found if fault else str(log_file()))
