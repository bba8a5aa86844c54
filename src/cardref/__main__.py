"""Starts the command line. Its libraries take a moment to load, and one of them may not."""

import os
import sys
from importlib import import_module
from pathlib import Path

from cardref.system.quiet import native_errors_hidden
from cardref.system.signals import on_stop
from cardref.system.traits import this_system

CANNOT_START, INTERRUPTED = 2, 130
NATIVE_LIBRARIES = ("cv2", "av", "onnxruntime")


def main() -> None:
    on_stop(lambda *_: os._exit(INTERRUPTED))  # a library that is interrupted says it is broken
    sys.stdout, sys.stderr = (  # either may have been closed
        stream or Path(os.devnull).open("w")  # noqa: SIM115
        for stream in (sys.stdout, sys.stderr)
    )
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    for library in NATIVE_LIBRARIES:
        _load(library)
    import_module("cardref.cli").main()


def _load(library: str) -> None:
    try:
        # On a Mac, OpenCV and PyAV each bring FFmpeg's unused capture classes, and it complains.
        with native_errors_hidden():
            import_module(library)
    except ImportError as error:
        cause = " ".join(str(error).split())
        remedy = this_system().library_remedies.get(library, "Install cardref again.")
        print(f"cardref: {library} cannot be loaded ({cause}). {remedy}", file=sys.stderr)
        sys.exit(CANNOT_START)


if __name__ == "__main__":
    main()
