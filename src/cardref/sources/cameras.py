"""The cameras that are attached to this computer."""

import sys
import threading
import time

import cv2
from cv2_enumerate_cameras import enumerate_cameras

from cardref.errors import InputError

WIDTH, HEIGHT = 1280, 720
PERMISSION_SECONDS = 15
# Windows' default back end can take 20 s to open a camera.
BACKEND = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)


def attached() -> dict[int, str]:
    return {camera.index: camera.name for camera in enumerate_cameras(BACKEND)}


def find_camera(wanted: str) -> int:
    """The index of a camera, given by its index, its path or a part of its name."""
    for camera in enumerate_cameras(BACKEND):
        by_name = wanted.casefold() in camera.name.casefold() or wanted == camera.path
        if camera.index == int(wanted) if wanted.isdecimal() else by_name:
            return int(camera.index)
    listed = ", ".join(f"{index} ({name})" for index, name in attached().items())
    raise InputError(f"camera {wanted}", f"no such camera; attached: {listed or 'none'}")


def lasting_name(wanted: str) -> str:
    """Indices change as cameras are plugged in, so a name that is one camera's is better."""
    index, cameras = find_camera(wanted), attached()
    return cameras[index] if cameras[index] and find_camera(cameras[index]) == index else wanted


def open_camera(wanted: str) -> cv2.VideoCapture:
    index = find_camera(wanted)
    capture = cv2.VideoCapture(index, BACKEND)
    # macOS fails the first attempt while it asks for permission, and asks only on the main thread.
    may_ask = sys.platform == "darwin" and threading.current_thread() is threading.main_thread()
    deadline = time.monotonic() + PERMISSION_SECONDS * may_ask
    while not capture.isOpened() and time.monotonic() < deadline:
        time.sleep(1)
        capture.open(index, BACKEND)
    if not capture.isOpened():
        raise InputError(
            f"camera {wanted}", "cannot be opened; it is in use, or access is not allowed"
        )
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, WIDTH)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, HEIGHT)
    capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))  # uncompressed HD is slow
    return capture
