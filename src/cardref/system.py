"""All that differs between macOS, Windows and Linux. No other module asks which one this is."""

import ctypes
import errno
import gc
import locale
import os
import platform
import plistlib
import re
import shlex
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from math import inf
from pathlib import Path
from types import FrameType

from cardref.catalogue import CATALOGUE, tr

IS_AN_APP = hasattr(sys, "frozen")
"""Whether this is the app, which has a Python of its own and no terminal."""


@dataclass(frozen=True, kw_only=True)
class System:
    name: str
    camera_backend: str
    """The name of OpenCV's constant."""
    asks_for_the_camera: bool = False
    """A camera fails to open until the user has answered, and only the main thread may ask."""
    lists_cameras_on_main_thread: bool = False
    launches_an_app_once: bool = False
    """A double-click on an app that is running starts nothing."""
    has_natural_voices: bool = True
    speech_is_written_late: bool = False
    """The speech engine returns before its file is whole, and says later that it has finished."""
    closed_pipe: frozenset[int] = frozenset({errno.EPIPE})
    """What a write fails with, once nobody reads."""
    locks_open_files: bool = False
    """A file that another program has open cannot be replaced."""
    display_variables: tuple[str, ...] = ()
    """If there are any, there is a desktop only when one of them is set."""

    @property
    def has_desktop(self) -> bool:
        return not self.display_variables or any(map(os.environ.get, self.display_variables))

    def remedy(self, part: str) -> str:
        """For the camera, for speech, or for a library that will not load."""
        key = f"system.{self.name}.{part}"
        return tr(key if key in CATALOGUE else "system.reinstall")


LINUX = System(
    name="linux",
    camera_backend="CAP_V4L2",
    has_natural_voices=False,
    speech_is_written_late=True,
    display_variables=("DISPLAY", "WAYLAND_DISPLAY"),
)
MACOS = System(
    name="macos",
    camera_backend="CAP_AVFOUNDATION",
    asks_for_the_camera=True,
    lists_cameras_on_main_thread=True,
    launches_an_app_once=True,
)
WINDOWS = System(
    name="windows",
    camera_backend="CAP_DSHOW",  # the default back end can take 20 s to open a camera
    closed_pipe=frozenset({errno.EPIPE, errno.EINVAL}),
    locks_open_files=True,
)


def this_system() -> System:
    return {"darwin": MACOS, "win32": WINDOWS}.get(sys.platform, LINUX)


def preferred_languages() -> list[str]:
    """The user's, with the best first. An app that no terminal has started must ask the system."""
    for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        if value := os.environ.get(variable):
            return value.split(":")
    if sys.platform == "win32":
        return [locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")]
    with suppress(OSError, ValueError):
        mac_preferences = Path.home() / "Library/Preferences/.GlobalPreferences.plist"
        return list(plistlib.loads(mac_preferences.read_bytes()).get("AppleLanguages", []))
    return []


HANG_UP = getattr(signal, "SIGHUP", None) or signal.Signals["SIGBREAK"]
"""What a terminal that is closed sends. The second is Windows'."""


def on_stop(handler: Callable[[int, FrameType | None], object]) -> None:
    """For Ctrl-C, `kill` and a closed terminal. Under `nohup`, that last stays ignored."""
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, handler)
    if signal.getsignal(HANG_UP) is not signal.SIG_IGN:
        signal.signal(HANG_UP, handler)


STDERR = 2
standard_error = threading.RLock()
"""Held while it leads nowhere, so that another thread's line waits and is not lost."""


@contextmanager
def native_errors_hidden() -> Iterator[None]:
    """ALSA prints a screenful when it finds no device, and OpenCV some for a closed camera."""
    with standard_error:
        saved = os.dup(STDERR)
        try:
            with Path(os.devnull).open("wb") as nowhere:
                os.dup2(nowhere.fileno(), STDERR)
            yield
        finally:
            os.dup2(saved, STDERR)
            os.close(saved)


HELPER = "--helper"


def helper_command(module: str) -> list[str]:
    """Runs one of cardref's modules as a process of its own."""
    return [sys.executable, *([HELPER] if IS_AN_APP else ["-P", "-m"]), module]


def give_way() -> None:
    """Lowers a helper process's priority."""
    if sys.platform != "win32":
        os.nice(10)


TRIM_SECONDS, COLLECT_SECONDS = 2.0, 60.0


class Housekeeping:
    """Frames leave holes in glibc's heap, and Python is slow to collect a finished deal."""

    def __init__(self) -> None:
        self._trimmed_at = self._collected_at = -inf
        self._glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None

    def tend(self, now: float) -> None:
        if now - self._collected_at >= COLLECT_SECONDS:
            self._collected_at = now
            gc.collect()
        if self._glibc and now - self._trimmed_at >= TRIM_SECONDS:
            self._trimmed_at = now
            self._glibc.malloc_trim(0)


SHORTCUT_ARGUMENTS = "-P -m cardref open"
"""Without -P, a file on the desktop such as random.py would stand in for a library."""


def shortcut_for(platform: str, python: str) -> tuple[str, str]:
    """The name and text of a desktop's shortcut. Each system quotes a path in its own way."""
    if platform == "win32":
        quoted = python.replace("%", "%%")
        return "cardref.cmd", f'@chcp 65001 >nul\r\n@"{quoted}" {SHORTCUT_ARGUMENTS} || pause\r\n'
    if platform == "darwin":
        return "cardref.command", f"#!/bin/sh\nexec {shlex.quote(python)} {SHORTCUT_ARGUMENTS}\n"
    quoted = re.sub(r'["`$\\]', r"\\\g<0>", python).replace("\\", "\\\\").replace("%", "%%")
    entry = f'Type=Application\nName=cardref\nExec="{quoted}" {SHORTCUT_ARGUMENTS}\nTerminal=true\n'
    return "cardref.desktop", f"[Desktop Entry]\n{entry}"


if sys.platform == "win32":
    import msvcrt

    @contextmanager
    def _terminal() -> Iterator[Callable[[], str]]:
        def pressed() -> str:
            keys = ""
            while msvcrt.kbhit():
                keys += msvcrt.getwch()
            # An arrow or a function key is one of these, and then a letter. The second is also à.
            return "" if keys[-2:-1] in {"\0", "\xe0"} else keys[-1:]

        yield pressed

else:
    import select
    import termios
    import tty

    @contextmanager
    def _terminal() -> Iterator[Callable[[], str]]:
        terminal = sys.stdin.fileno()

        def is_ours() -> bool:
            """A job in the background would be stopped for touching it."""
            try:
                return os.tcgetpgrp(terminal) == os.getpgrp()
            except OSError:  # it has been closed, or is not this process's own
                return False

        def pressed() -> str:
            if not (is_ours() and select.select([terminal], [], [], 0)[0]):
                return ""
            keys = os.read(terminal, 64).decode(errors="ignore")
            return "" if keys.startswith("\x1b") else keys[:1]  # the code of F1 has an O in it

        before = termios.tcgetattr(terminal)
        if is_ours():
            tty.setcbreak(terminal)
        try:
            yield pressed
        finally:
            if is_ours():
                termios.tcsetattr(terminal, termios.TCSAFLUSH, before)


@contextmanager
def keyboard() -> Iterator[Callable[[], str]]:
    """Gives a function that returns the key which has been pressed, or else nothing."""
    if sys.stdin and sys.stdin.isatty():
        with _terminal() as pressed:
            yield pressed
    else:
        yield str


def usable_cores() -> int:
    """Linux may keep a process to some of them."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
