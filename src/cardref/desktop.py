"""Starts the app. With no arguments it opens the page, and with any it is the command line."""

import os
import runpy
import subprocess
import sys
import webbrowser
from contextlib import redirect_stderr
from html import escape
from pathlib import Path
from tempfile import TemporaryFile, mkdtemp

from cardref.__main__ import CANNOT_START
from cardref.__main__ import main as run_command
from cardref.catalogue import language, tr
from cardref.system import HELPER, STDERR, this_system


def main() -> None:
    _leave_the_environment_as_found()
    match sys.argv[1:]:
        case [flag, module] if flag == HELPER and module.startswith("cardref."):
            runpy.run_module(module, run_name="__main__")
        case [] if this_system().launches_an_app_once:  # so a second launch can reopen the page
            subprocess.Popen([sys.executable, "--detached"], start_new_session=True)
        case [] | ["--detached"]:
            _open_the_page()
        case _:
            run_command()


def _leave_the_environment_as_found() -> None:
    """The browser must not be started with the app's libraries in place of the system's."""
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # so a helper finds them again


def _open_the_page() -> None:
    """If it fails, its last words are shown in the browser, since there is no terminal."""
    sys.argv[1:] = ["open"]
    with TemporaryFile("w+", encoding="utf-8", errors="replace") as errors, redirect_stderr(errors):
        os.dup2(errors.fileno(), STDERR)  # on Windows it is closed
        try:
            run_command()
        except SystemExit as ending:
            if ending.code != CANNOT_START:
                raise
        except Exception:
            sys.excepthook(*sys.exc_info())
        else:
            return
        errors.seek(0)
        _show(errors.read().strip().rpartition("\n")[2].removeprefix("cardref: "))
    sys.exit(CANNOT_START)


def _show(cause: str) -> None:
    page, title = Path(mkdtemp(prefix="cardref-")) / "stopped.html", tr("app.stopped")
    head = f'<!doctype html><html lang="{language().code}"><meta charset="utf-8">'
    head += f"<title>{escape(title)}</title>"
    style = "max-width: 36em; margin: 3em auto; font: 1.3rem system-ui"
    body = f"<h1>{escape(title)}</h1><p>{escape(cause)}"
    page.write_text(f'{head}<body style="{style}">{body}', "utf-8")
    webbrowser.open(page.as_uri())
