"""One writer at a time for each file, across every cardref that is running."""

from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import Self

from filelock import FileLock, Timeout

from cardref.messages.errors import InputError
from cardref.storage.home import data_folder, name_for


class InUseError(InputError):
    """A running cardref is writing this file."""


class Lock:
    """It is held from when it is made until it is released, or its process ends in any way."""

    def __init__(self, path: Path, wait: float = 0) -> None:
        """Raises InUseError if another still holds it after `wait` seconds."""
        self._lock = FileLock(
            data_folder() / "locks" / f"{name_for(path)}.lock", thread_local=False
        )
        with suppress(OSError):  # where no lock can be made, nobody else holds one
            try:
                self._lock.acquire(timeout=wait)
            except Timeout:
                raise InUseError(path, "is in use by a cardref that is running") from None

    def release(self) -> None:
        self._lock.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        trace: TracebackType | None,
    ) -> None:
        self.release()
