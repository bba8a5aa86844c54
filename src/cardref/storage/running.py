"""Where a running cardref leaves its page's address, for a second launch to find."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from cardref.storage.home import data_folder
from cardref.storage.locks import InUseError, Lock
from cardref.storage.outputs import replacing

VERSION = "cardref page 1"


@contextmanager
def announcing(address: str) -> Iterator[None]:
    """Only the first of several does."""
    with ExitStack() as stack:
        with suppress(InUseError, OSError):
            stack.enter_context(Lock(_file()))
            with replacing(_file()) as partial:
                partial.touch(mode=0o600)  # it may hold the phones' token
                partial.write_text(f"{VERSION}\n{address}", "ascii")
            stack.callback(_file().unlink, missing_ok=True)
        yield


def running_page() -> str | None:
    try:
        Lock(_file()).release()
    except InUseError:
        with suppress(OSError, ValueError):
            return _file().read_text("ascii").partition(f"{VERSION}\n")[2] or None
    return None


def _file() -> Path:
    return data_folder() / "locks" / "page.txt"
