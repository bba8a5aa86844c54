"""Lines for the terminal, which step around a progress bar."""

import os
import sys

from tqdm import tqdm

from cardref.errors import printable


class NobodyReadsError(Exception):
    """Standard output was closed, as `head` closes it. Later lines go nowhere."""


def show(*lines: str) -> None:
    """Results, on standard output."""
    if lines:
        try:
            tqdm.write("\n".join(map(printable, lines)), sys.stdout)
            sys.stdout.flush()
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise NobodyReadsError from None


def note(line: str) -> None:
    """Everything else, on standard error."""
    tqdm.write(printable(line), sys.stderr)
