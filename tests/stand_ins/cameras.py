"""OpenCV's back ends, after cap_dshow.cpp and cap_avfoundation_mac.mm. Each ends with Ctrl-C."""

import _thread
import atexit
import os
import threading
import time
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import cv2
import cv2_enumerate_cameras
import numpy as np

from tests.stand_ins.computer import tell

FRAME_SECONDS, TIMEOUT = 1 / 30, 1.0
DEAL = Path(__file__).parent.parent / "fixtures" / "deal.jpg"
calls = Counter()


class Capture:
    """A camera that works. Its sensor adds noise."""

    def __init__(self, index, backend):
        self.table, self.noise = cv2.imread(str(DEAL)), np.random.default_rng(0)
        self.open(index, backend)

    def open(self, index, _):
        calls["open"] += 1
        self.index, self.opened_at = index, time.monotonic()

    def isOpened(self):  # noqa: N802
        return True

    def set(self, *_):
        return True

    def release(self):
        pass

    def grab(self):
        time.sleep(FRAME_SECONDS)
        return True

    def retrieve(self):
        calls["frames"] += 1
        return True, cv2.add(self.table, (int(self.noise.integers(6)),) * 3)

    def read(self):
        """It goes by the picture, and not by what `retrieve` says."""
        picture = self.retrieve()[1] if self.grab() else None
        return picture is not None, picture


class DirectShow(Capture):
    """`grab` only asks whether it is plugged in. `retrieve` waits, for a second at most.

    It makes the picture before it waits, so one that has timed out gives a blank one.
    """

    stalls_after = None

    def grab(self):
        calls["grab"] += 1
        return True

    def retrieve(self):
        has_stalled = self.stalls_after and time.monotonic() - self.opened_at > self.stalls_after
        time.sleep(TIMEOUT if has_stalled else FRAME_SECONDS)
        return (False, np.zeros_like(self.table)) if has_stalled else super().retrieve()


class StallingDirectShow(DirectShow):
    stalls_after = 0.5


class SlowAVFoundation(Capture):
    """`grab` gives up after a second, and the camera takes longer than that to wake."""

    def grab(self):
        is_awake = time.monotonic() - self.opened_at > 1.5 * TIMEOUT
        time.sleep(FRAME_SECONDS if is_awake else TIMEOUT)
        return is_awake


class AskingAVFoundation(Capture):
    """It fails, aloud, until the user has answered."""

    def open(self, index, backend):
        super().open(index, backend)
        if not self.isOpened():
            os.write(2, b"OpenCV: not authorized to capture video (status 0), requesting...\n")

    def isOpened(self):  # noqa: N802
        return calls["open"] > 2


class StandingBy(Capture):
    """A virtual camera whose program is not running."""

    def retrieve(self):
        picture = np.full((720, 1280, 3), (110, 60, 40), np.uint8)
        return True, cv2.putText(picture, "No signal", (400, 380), 0, 3, (255, 255, 255), 6)


def attach(kind, names=("Webcam",), seconds=3):
    listed = [SimpleNamespace(index=n, name=name, path=f"id{n}") for n, name in enumerate(names)]
    cv2_enumerate_cameras.enumerate_cameras = lambda _: listed
    ctrl_c = threading.Timer(seconds, _thread.interrupt_main)
    ctrl_c.daemon = True

    def opened(index, backend):
        if not calls:
            ctrl_c.start()
        calls["index"] = index
        return globals()[kind](index, backend)

    cv2.VideoCapture = opened
    atexit.register(lambda: tell(*(f"{name}={count}" for name, count in calls.items())))


def plugged_in_later():
    """AVFoundation learns of it only when the main thread's run loop turns, as a listing does."""
    listed, started = [], time.monotonic()

    def enumerate_cameras(_):
        is_main = threading.current_thread() is threading.main_thread()
        if is_main and time.monotonic() > started + 3:
            listed[:] = [SimpleNamespace(index=0, name="Webcam", path="id0")]
        return listed

    cv2_enumerate_cameras.enumerate_cameras = enumerate_cameras


def opencv_without_ffmpeg():
    """As the wheels for Intel Macs are. OpenCV 4.11 would also ignore a rotation tag."""
    closed = SimpleNamespace(isOpened=lambda: False, get=lambda _: 0, grab=lambda: False)
    cv2.VideoCapture = cv2.VideoWriter = lambda *_: closed
