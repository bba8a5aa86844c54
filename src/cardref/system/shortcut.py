"""The kind of file that each system's desktop starts a program from."""

import re
import shlex
import sys

ARGUMENTS = "-P -m cardref open"
"""Without -P, a file on the desktop such as random.py would stand in for a library."""


def shortcut_here() -> tuple[str, str]:
    return shortcut_for(sys.platform, sys.executable)


def shortcut_for(platform: str, python: str) -> tuple[str, str]:
    """Its name and its text. Each system has its own way to quote a path."""
    if platform == "win32":
        quoted = python.replace("%", "%%")
        return "cardref.cmd", f'@chcp 65001 >nul\r\n@"{quoted}" {ARGUMENTS} || pause\r\n'
    if platform == "darwin":
        return "cardref.command", f"#!/bin/sh\nexec {shlex.quote(python)} {ARGUMENTS}\n"
    quoted = re.sub(r'["`$\\]', r"\\\g<0>", python).replace("\\", "\\\\").replace("%", "%%")
    entry = f'Type=Application\nName=cardref\nExec="{quoted}" {ARGUMENTS}\nTerminal=true\n'
    return "cardref.desktop", f"[Desktop Entry]\n{entry}"
