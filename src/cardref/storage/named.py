"""The outputs that a user names. They replace only what cardref can show that it made."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from cardref.messages.errors import InputError, blamed_on
from cardref.storage.locks import Lock
from cardref.storage.outputs import note_saved, probe, replacing, write_to_disk
from cardref.system.traits import this_system

IsOwn = Callable[[Path], bool]
"""Whether a file is an earlier output of the same kind."""


@dataclass(frozen=True)
class Leave:
    """What a command has leave to replace."""

    force: bool = False
    """Anything that is not an input."""
    inputs: tuple[str, ...] = ()
    """The files that its options name."""


class Outputs:
    """A job's results, of which one that cannot be written does not cost the others."""

    def __init__(
        self,
        wanted: Iterable[tuple[Path | None, IsOwn]],
        inputs: Iterable[str | Path | None],
        leave: Leave,
    ) -> None:
        """Refuses now what could not be written after minutes of work."""
        self.failures: list[InputError] = []
        self._force = leave.force
        named = [(path, is_own) for path, is_own in wanted if path]
        self._kinds: Mapping[Path, IsOwn] = dict(named)
        taken = [(Path(name), "an input") for name in (*inputs, *leave.inputs) if name]
        for path, _ in named:
            with blamed_on(path, "written"):
                _refuse_if_taken(path, taken)
                self._refuse_if_anothers(path)
                _refuse_if_unwritable(path)
            taken.append((path, "another output"))

    @contextmanager
    def attempt(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.failures.append(error)

    @contextmanager
    def replacing(self, path: Path) -> Iterator[Path]:
        """A path to write to, which takes the place of `path` if that may still be replaced."""
        with blamed_on(path, "written"), replacing(path) as partial:
            yield partial
            self._refuse_if_anothers(path)

    def write(self, path: Path | None, contents: Callable[[], bytes]) -> None:
        """With no `path`, it is not wanted, and is not made."""
        if path:
            with self.attempt():
                with self.replacing(path) as partial:
                    write_to_disk(partial, contents())
                note_saved(path)

    def _refuse_if_anothers(self, path: Path) -> None:
        if not path.exists():
            return
        if not path.is_file():
            raise InputError(path, "is a folder" if path.is_dir() else "is not an ordinary file")
        Lock(path).release()
        is_own = self._kinds.get(path, lambda _: False)
        if not self._force and path.stat().st_size and not is_own(path):
            cause = "exists, and is not cardref's own earlier output"
            raise InputError(path, f"{cause}; choose another name, or add --force")


def _refuse_if_taken(path: Path, taken: Iterable[tuple[Path, str]]) -> None:
    for other, what in taken:
        both_exist = path.exists() and other.exists()
        if path.samefile(other) if both_exist else path.resolve() == other.resolve():
            raise InputError(path, f"would overwrite {what}; choose another name")


def _refuse_if_unwritable(path: Path) -> None:
    if not path.parent.is_dir():
        raise InputError(path, "its folder does not exist")
    probe(path)
    if this_system().locks_open_files and path.exists():
        try:
            path.open("r+b").close()
            path.replace(path)  # a program may share its file for writing, and still hold it
        except PermissionError:
            raise InputError(path, "is open in another program, or is read-only") from None
