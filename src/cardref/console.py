"""Lines for the terminal, which step around a progress bar."""

import sys

from tqdm import tqdm

from cardref.errors import printable


def show(*lines: str) -> None:
    """Results, on standard output."""
    if lines:
        tqdm.write("\n".join(map(printable, lines)), sys.stdout)
        sys.stdout.flush()


def note(line: str) -> None:
    """Everything else, on standard error."""
    tqdm.write(printable(line), sys.stderr)
