"""Frames as they happen. A reader that is slow misses frames, and never falls behind."""

import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, repeat
from pathlib import Path
from queue import Empty, Queue

import av
import cv2

from cardref.messages.errors import InputError
from cardref.sources.addresses import is_address
from cardref.sources.ahead import ahead
from cardref.sources.cameras import Camera, attached, notice_new_cameras
from cardref.sources.feed import PATIENCE_SECONDS, Feed
from cardref.sources.sampling import Sampler
from cardref.sources.streams import Stream
from cardref.sources.video import VideoFile
from cardref.vision.sighting import Frame

LATE_SECONDS = 0.12
SILENT_SECONDS, WAKING_SECONDS = 2.0, 6.0
"""Without a frame, after which the camera counts as gone. The first may wait for a keyframe."""
RETRY_SECONDS = 0.5


@dataclass(frozen=True)
class Outage:
    """The camera has sent nothing for a while. It is being tried again."""

    t: float


def is_file(camera: str) -> bool:
    """Names such as "USB2.0 Camera" have a dot too, and others even a slash."""
    path = Path(camera)
    if is_address(camera) or camera.isdecimal() or camera in attached().values():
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
    kind: Callable[[str], Feed] = Stream if is_address(camera) else Camera
    connect = partial(kind, camera)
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
    feed: Feed, reconnect: Callable[[], Feed], per_second: float
) -> Generator[Frame | Outage, None, None]:
    newest: Queue[Frame] = Queue(maxsize=1)
    stop, sampler, started = threading.Event(), Sampler(per_second), time.monotonic()

    def drain(feed: Feed) -> None:
        with closing(feed), suppress(cv2.error, av.FFmpegError):
            while not stop.is_set() and feed.advance():
                if sampler.wants(t := time.monotonic() - started):
                    frame = Frame(t, feed.picture())
                    with suppress(Empty):
                        newest.get_nowait()
                    newest.put(frame)

    def follow() -> None:
        drain(feed)
        while not stop.wait(RETRY_SECONDS):
            with suppress(InputError):
                drain(reconnect())

    thread = threading.Thread(target=follow, daemon=True)
    thread.start()
    try:
        for seconds in chain([WAKING_SECONDS], repeat(SILENT_SECONDS)):
            try:
                yield newest.get(timeout=seconds)
            except Empty:
                notice_new_cameras()
                yield Outage(time.monotonic() - started)
    finally:
        stop.set()
        thread.join(2 * PATIENCE_SECONDS)
