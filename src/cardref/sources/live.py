"""Frames as they happen. A reader that is slow misses frames, and never falls behind."""

import os
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from queue import Empty, Queue
from urllib.parse import urlsplit

import cv2

from cardref.errors import InputError
from cardref.sources.ahead import ahead
from cardref.sources.cameras import open_camera
from cardref.sources.sampling import Sampler
from cardref.sources.video import VideoFile, moderate
from cardref.vision.sighting import Frame

LATE_SECONDS = 0.12
TIMEOUT_SECONDS = 3
SILENT_SECONDS = 2.0
"""Without a frame, after which the camera counts as gone."""
RETRY_SECONDS = 0.5
# Phones' streams need no second of probing, which would all be delay.
FFMPEG_OPTIONS = "OPENCV_FFMPEG_CAPTURE_OPTIONS"
QUICK_START = "probesize;32768|analyzeduration;100000|fflags;nobuffer"


@dataclass(frozen=True)
class Outage:
    """The camera has sent nothing for a while. It is being tried again."""

    t: float


def is_file(camera: str) -> bool:
    """Names such as "USB2.0 Camera" have a dot too."""
    path = Path(camera)
    if "://" in camera or camera.isdecimal():
        return False
    suffix = path.suffix[1:]
    like_a_file = len(path.parts) > 1 or (suffix.isalnum() and not suffix.isdecimal())
    with suppress(OSError):
        return not path.is_char_device() and (like_a_file or path.exists())
    return like_a_file


def open_live(camera: str, per_second: float) -> Generator[Frame | Outage, None, None]:
    """`camera` is an index, a part of a camera's name, a URL or a video file."""
    if is_file(camera):
        return at_own_speed(ahead(VideoFile(camera).frames(per_second)))
    connect = partial(_open_stream if "://" in camera else open_camera, camera)
    return newest_frames(connect(), connect, per_second)


def at_own_speed(
    frames: Iterator[Frame], is_held: Callable[[], bool] = lambda: False
) -> Generator[Frame, None, None]:
    """While it `is_held`, the video stands still."""
    started = None
    for frame in frames:
        while started is not None and is_held():
            time.sleep(LATE_SECONDS)
            started = time.monotonic() - frame.t
        if started is None:
            yield frame  # the first look loads the models; a camera would not start without them
            started = time.monotonic()
        elif (early := frame.t - (time.monotonic() - started)) > -LATE_SECONDS:
            time.sleep(max(early, 0))
            yield frame


def newest_frames(
    capture: cv2.VideoCapture, reconnect: Callable[[], cv2.VideoCapture], per_second: float
) -> Generator[Frame | Outage, None, None]:
    newest: Queue[Frame] = Queue(maxsize=1)
    stop, started = threading.Event(), time.monotonic()

    def drain(capture: cv2.VideoCapture) -> None:
        sampler = Sampler(per_second)
        while not stop.is_set():
            if not capture.grab():
                capture.release()
                if not stop.wait(RETRY_SECONDS):
                    with suppress(InputError):
                        capture = reconnect()
            elif sampler.wants(t := time.monotonic() - started) and (got := capture.retrieve())[0]:
                with suppress(Empty):
                    newest.get_nowait()
                newest.put(Frame(t, moderate(got[1])))
        capture.release()

    thread = threading.Thread(target=drain, args=(capture,), daemon=True)
    thread.start()
    try:
        while True:
            try:
                yield newest.get(timeout=SILENT_SECONDS)
            except Empty:
                yield Outage(time.monotonic() - started)
    finally:
        stop.set()
        thread.join(2 * TIMEOUT_SECONDS)


def _open_stream(url: str) -> cv2.VideoCapture:
    timeouts = [
        cv2.CAP_PROP_OPEN_TIMEOUT_MSEC,
        TIMEOUT_SECONDS * 1000,
        cv2.CAP_PROP_READ_TIMEOUT_MSEC,
        TIMEOUT_SECONDS * 1000,
    ]
    is_ours = os.environ.setdefault(FFMPEG_OPTIONS, QUICK_START) == QUICK_START
    capture = cv2.VideoCapture(url, cv2.CAP_FFMPEG, timeouts)
    if is_ours:
        del os.environ[FFMPEG_OPTIONS]  # they would cost a file its first frames
    if not capture.isOpened():
        raise InputError(without_password(url), "no video stream answers at this address")
    return capture


def without_password(url: str) -> str:
    with suppress(ValueError):
        if password := urlsplit(url).password:
            return url.replace(f":{password}@", "@", 1)
    return url
