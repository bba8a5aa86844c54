"""A file on the desktop that opens cardref."""

import re
import shlex
import sys
from pathlib import Path

from platformdirs import user_desktop_path

from cardref.errors import blamed_on
from cardref.storage.outputs import unused, write_whole

ARGUMENTS = "-m cardref open"


def make_shortcut() -> Path:
    """Another file of its name is left alone."""
    name, text = shortcut_for(sys.platform, sys.executable)
    path = user_desktop_path() / name
    with blamed_on("The shortcut", "made"):
        if not (path.is_file() and path.read_bytes() == text.encode()):
            path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path := unused(path), text.encode())
        path.chmod(0o755)
    return path


def shortcut_for(platform: str, python: str) -> tuple[str, str]:
    """Its name and its text. Each system has its own way to quote a path."""
    if platform == "win32":
        quoted = python.replace("%", "%%")
        return "cardref.cmd", f'@chcp 65001 >nul\r\n@"{quoted}" {ARGUMENTS}\r\n'
    if platform == "darwin":
        return "cardref.command", f"#!/bin/sh\nexec {shlex.quote(python)} {ARGUMENTS}\n"
    quoted = re.sub(r'["`$\\]', r"\\\g<0>", python).replace("\\", "\\\\").replace("%", "%%")
    entry = f'Type=Application\nName=cardref\nExec="{quoted}" {ARGUMENTS}\nTerminal=true\n'
    return "cardref.desktop", f"[Desktop Entry]\n{entry}"
