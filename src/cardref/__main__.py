"""Starts the command line. Its libraries take a moment to load, and one of them may not."""

import os
import sys
from importlib import import_module
from pathlib import Path

from cardref.catalogue import tr
from cardref.system import native_errors_hidden, on_stop, this_system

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
        remedy = this_system().remedy(library)
        print(tr("system.no_library", library=library, why=cause, remedy=remedy), file=sys.stderr)
        sys.exit(CANNOT_START)


if __name__ == "__main__":
    main()
