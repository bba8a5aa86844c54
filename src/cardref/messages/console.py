"""Lines for the terminal, which step around a progress bar."""

import logging
import os
import sys
from contextlib import suppress
from typing import Any, TextIO

import click
from tqdm import tqdm

from cardref.messages.errors import InputError, printable
from cardref.system.quiet import standard_error
from cardref.system.traits import this_system


class NobodyReadsError(Exception):
    """Standard output was closed, as `head` closes it. Later lines go nowhere."""


class OutputError(InputError):
    """Standard output refused a line, as a full disk does. Later lines go nowhere."""


def show(*lines: str, **style: Any) -> None:
    """Results, on standard output. In a terminal they have the `style` that click would give."""
    if not lines:
        return
    text = "\n".join(map(printable, lines))
    is_styled = style and sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    try:
        _write(click.style(text, **style) if is_styled else text, sys.stdout)
    except OSError as error:
        if error.errno in this_system().closed_pipe:
            raise NobodyReadsError from None
        raise OutputError("standard output", f"cannot be written ({error.strerror})") from None


def note(line: str) -> None:
    """Everything else, on standard error and in the log."""
    logging.getLogger(__name__).info(printable(line))
    note_privately(line)


def note_privately(*lines: str) -> None:
    """On standard error alone. A terminal that has gone stops nothing."""
    with suppress(OSError), standard_error:
        _write("\n".join(map(printable, lines)), sys.stderr)


def _write(text: str, stream: TextIO) -> None:
    """A stream that fails is given up, or what it still holds would fail again at exit."""
    try:
        tqdm.write(text, stream)
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        raise
