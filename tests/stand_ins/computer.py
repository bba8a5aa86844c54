"""The system itself: its name, its files, its pipes, its libraries and its power."""

import errno
import importlib
import io
import os
import signal
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import wakepy


def tell(*words):
    print("stand-in:", *words, file=sys.stderr, flush=True)


def be(platform):
    """The libraries are loaded first, since they would reach for that system's own parts."""
    libraries = "av click cv2 filelock flask ifaddr miniaudio onnxruntime platformdirs segno tqdm"
    libraries += " babel.messages"
    of_python = "_pyio webbrowser concurrent.futures.thread multiprocessing.synchronize"
    for library in f"{libraries} {of_python}".split():
        importlib.import_module(library)
    for own_part in ("msvcrt", "termios", "tty"):
        try:
            importlib.import_module(own_part)
        except ImportError:
            sys.modules[own_part] = SimpleNamespace()
    sys.platform = platform
    power()


def lacks(*modules):
    sys.modules.update(dict.fromkeys(modules))


def power():
    @contextmanager
    def presenting(**_):
        tell("awake")
        yield SimpleNamespace(active=True)
        tell("may sleep")

    wakepy.keep.presenting = presenting


def excel_holds(name):
    """Windows lets nobody else write to it, or replace it."""
    replace, opened = os.replace, io.open

    def refuse(path):
        if isinstance(path, str | Path) and Path(path).name == name:
            raise PermissionError(errno.EACCES, "Permission denied")

    os.replace = lambda source, target: refuse(target) or replace(source, target)
    io.open = lambda path, mode="r", *rest, **more: (
        (set(mode) & set("wa+") and refuse(path)) or opened(path, mode, *rest, **more)
    )


def output_fails(code, after=0):
    """A closed pipe is EINVAL on Windows, and a full disk is ENOSPC."""
    pipe = os.fstat(1)

    class Failing(io.FileIO):
        writes = 0

        def write(self, data):
            self.writes += 1
            if self.writes > after and os.path.samestat(os.fstat(1), pipe):
                raise OSError(getattr(errno, code), os.strerror(getattr(errno, code)))
            return super().write(data)

    sys.stdout = io.TextIOWrapper(io.BufferedWriter(Failing(1, "w", closefd=False)))


def files_stop_at(size):
    import resource  # noqa: PLC0415 - Windows has none

    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def on_import(library, act):
    def find_spec(name, *_):
        if name == library:
            act()

    sys.modules.pop(library, None)
    sys.meta_path.insert(0, SimpleNamespace(find_spec=find_spec))


def lacks_the_runtime():
    def fail():
        raise ImportError("DLL load failed while importing onnxruntime_pybind11_state: not found")

    on_import("onnxruntime", fail)


def ctrl_c_at_launch():
    on_import("onnxruntime", lambda: signal.raise_signal(signal.SIGINT))


def slow_networks(seconds):
    session = importlib.import_module("onnxruntime").InferenceSession
    run = session.run
    session.run = lambda *arguments: time.sleep(seconds) or run(*arguments)


def is_the_home_network():
    exec(importlib.import_module("benchmarks.filming").AT_HOME)
