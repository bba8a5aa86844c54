"""Frames as they happen. A reader that is slow misses frames, and never falls behind."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from queue import Empty, Queue
from urllib.parse import urlsplit

import cv2
from cv2_enumerate_cameras import enumerate_cameras

from cardref.errors import InputError
from cardref.sources.files import VideoFile
from cardref.sources.sampling import Sampler
from cardref.vision.sighting import Frame

WIDTH, HEIGHT = 1280, 720
LATE_SECONDS = 0.15
TIMEOUT_SECONDS = 5
PERMISSION_SECONDS = 15
NATIVE_BACKEND = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(
    sys.platform, cv2.CAP_V4L2
)


def open_live(camera: str, per_second: float) -> Iterator[Frame]:
    """`camera` is an index, a part of a camera's name, a URL or a video file."""
    if "://" in camera:
        address = _without_password(camera)
        return newest_frames(_open_stream(camera, address), address, per_second)
    path = Path(camera)
    if (
        not camera.isdecimal()
        and not path.is_char_device()
        and (path.exists() or _is_file_name(path))
    ):
        return at_own_speed(VideoFile(camera).frames(per_second))
    return newest_frames(_open_camera(camera), f"camera {camera}", per_second)


def at_own_speed(frames: Iterator[Frame]) -> Iterator[Frame]:
    started = None
    for frame in frames:
        if started is None:
            yield frame  # the first look loads the models; a camera would not start without them
            started = time.monotonic()
        elif (early := frame.t - (time.monotonic() - started)) > -LATE_SECONDS:
            time.sleep(max(early, 0))
            yield frame


def newest_frames(capture: cv2.VideoCapture, name: str, per_second: float) -> Iterator[Frame]:
    newest: Queue[Frame | None] = Queue(maxsize=1)
    stop = threading.Event()

    def offer(frame: Frame | None) -> None:
        with suppress(Empty):
            newest.get_nowait()
        newest.put(frame)

    def drain() -> None:
        sampler, started = Sampler(per_second), None
        while not stop.is_set() and capture.grab():
            started = started or time.monotonic()
            t = time.monotonic() - started
            if sampler.wants(t) and (retrieved := capture.retrieve())[0]:
                offer(Frame(t, retrieved[1]))
        capture.release()
        offer(None)

    thread = threading.Thread(target=drain, daemon=True)
    thread.start()
    try:
        while frame := newest.get():
            yield frame
    finally:
        stop.set()
        thread.join(TIMEOUT_SECONDS)
    raise InputError(name, "stopped sending pictures")


def _open_stream(url: str, address: str) -> cv2.VideoCapture:
    timeouts = [
        cv2.CAP_PROP_OPEN_TIMEOUT_MSEC,
        TIMEOUT_SECONDS * 1000,
        cv2.CAP_PROP_READ_TIMEOUT_MSEC,
        TIMEOUT_SECONDS * 1000,
    ]
    capture = cv2.VideoCapture(url, cv2.CAP_FFMPEG, timeouts)
    if not capture.isOpened():
        raise InputError(address, "no video stream answers at this address")
    return capture


def _open_camera(wanted: str) -> cv2.VideoCapture:
    cameras = enumerate_cameras(NATIVE_BACKEND)
    if wanted.isdecimal():
        matches = [camera for camera in cameras if camera.index == int(wanted)]
    else:
        matches = [c for c in cameras if wanted.casefold() in c.name.casefold() or wanted == c.path]
    if not matches:
        attached = ", ".join(f"{camera.index} ({camera.name})" for camera in cameras)
        raise InputError(f"camera {wanted}", f"no such camera; attached: {attached or 'none'}")
    capture = cv2.VideoCapture(matches[0].index, NATIVE_BACKEND)
    # macOS fails the first attempt while it asks for the user's permission.
    deadline = time.monotonic() + (PERMISSION_SECONDS if sys.platform == "darwin" else 0)
    while not capture.isOpened() and time.monotonic() < deadline:
        time.sleep(1)
        capture.open(matches[0].index, NATIVE_BACKEND)
    if not capture.isOpened():
        raise InputError(
            f"camera {wanted}", "cannot be opened; it is in use, or access is not allowed"
        )
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, WIDTH)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, HEIGHT)
    capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))  # uncompressed HD is slow
    return capture


def _is_file_name(path: Path) -> bool:
    """Names such as "USB2.0 Camera" have a dot too."""
    return len(path.parts) > 1 or (path.suffix[1:].isalnum() and not path.suffix[1:].isdecimal())


def _without_password(url: str) -> str:
    with suppress(ValueError):
        if password := urlsplit(url).password:
            return url.replace(f":{password}@", "@", 1)
    return url
