"""The outputs that a user names. They replace only what cardref can show that it made."""

import csv
import json
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from cardref.catalogue import tr
from cardref.errors import InputError, refuse_unless_ordinary, writing
from cardref.referee.corrections import with_results_logged
from cardref.referee.head import FIRST_LINE
from cardref.storage.files import note_saved, probe, replacing, write_to_disk
from cardref.storage.folders import is_saved_game
from cardref.storage.locks import CLIP, Lock
from cardref.storage.problems import ABOUT, RECORD
from cardref.storage.records import load_record
from cardref.storage.videos import is_signed
from cardref.system import this_system

IsOwn = Callable[[Path], bool]
"""Whether a file is an earlier output of the same kind."""


class Outputs:
    """A job's results, of which one that cannot be written does not cost the others."""

    def __init__(
        self,
        wanted: Iterable[tuple[Path | None, IsOwn]],
        inputs: Iterable[str | Path | None],
        *,
        force: bool = False,
    ) -> None:
        """Refuses now what could not be written after minutes of work."""
        self.failures: list[InputError] = []
        self._force = force
        named = [(path, is_own) for path, is_own in wanted if path]
        self._kinds: Mapping[Path, IsOwn] = dict(named)
        taken = [(Path(name), "output.is_an_input") for name in inputs if name]
        for path, _ in named:
            with writing(path):
                _refuse_if_taken(path, taken)
                self._refuse_if_anothers(path)
                _refuse_if_unwritable(path)
            taken.append((path, "output.is_another"))

    @contextmanager
    def attempt(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.failures.append(error)

    @contextmanager
    def replacing(self, path: Path) -> Iterator[Path]:
        """A path to write to, which takes the place of `path` if that may still be replaced."""
        with writing(path), replacing(path) as unfinished:
            yield unfinished
            self._refuse_if_anothers(path)
        note_saved(path)

    def write(self, path: Path | None, contents: Callable[[], bytes]) -> None:
        """With no `path`, it is not wanted, and is not made."""
        if path:
            with self.attempt(), self.replacing(path) as unfinished:
                write_to_disk(unfinished, contents())

    def _refuse_if_anothers(self, path: Path) -> None:
        if not path.exists():
            return
        refuse_unless_ordinary(path)
        Lock(path).release()
        is_own = self._kinds.get(path, lambda _: False)
        if not self._force and path.stat().st_size and not is_own(path):
            raise InputError(path, tr("output.not_ours"))


def _refuse_if_taken(path: Path, taken: Iterable[tuple[Path, str]]) -> None:
    for other, refusal in taken:
        both_exist = path.exists() and other.exists()
        if path.samefile(other) if both_exist else path.resolve() == other.resolve():
            raise InputError(path, tr(refusal))


def _refuse_if_unwritable(path: Path) -> None:
    if not path.parent.is_dir():
        raise InputError(path, tr("output.no_folder"))
    probe(path)
    if this_system().locks_open_files and path.exists():
        try:
            path.open("r+b").close()
            path.replace(path)  # a program may share its file for writing, and still hold it
        except PermissionError:
            raise InputError(path, tr("output.held")) from None


SHEET_COLUMNS = ("game", "t", "type", "seat", "player", "card", "onto", "verdict", "rule")
_TRACE_FIELDS = frozenset({"t", "decided", "step", "probability"})
_REPORT_HEAD = re.compile(
    rb"\s*<!doctype html>\s+<html lang=\"[a-z]+\">\s+(<meta [^>]*>\s+){3}"
    rb"<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; [^>]*>\s+"
    rb"<title>[^<]* \xc2\xb7 cardref</title>"
)
_FIRST_BYTES = 4096


def is_own_record(path: Path) -> bool:
    """One that a camera wrote and nobody has added to. A saved game is no output."""
    with suppress(InputError):
        record, lines = load_record(path), path.read_text("utf-8", "replace").splitlines()
        is_bare = not any("#" in line for line in lines if '"' not in line)
        is_changed = any(e.edits or e.overruled for e in with_results_logged(record).actions)
        is_saved = "date" in record.details and is_saved_game(path)
        is_ours = FIRST_LINE.fullmatch(lines[0]) and not record.exact and not record.cut_short
        return bool(is_ours and is_bare and not is_changed and not is_saved)
    return False


def is_own_report(path: Path) -> bool:
    with path.open("rb") as file:
        return _REPORT_HEAD.match(file.read(_FIRST_BYTES)) is not None


def is_own_sheet(path: Path) -> bool:
    """One with no column or row of anybody's own."""
    with suppress(ValueError, csv.Error), path.open(encoding="utf-8-sig", newline="") as file:
        rows = csv.reader(file)
        return tuple(next(rows, ())) == SHEET_COLUMNS and all(
            len(row) == len(SHEET_COLUMNS) and row[0].isdecimal() for row in rows
        )
    return False


def is_own_trace(path: Path) -> bool:
    with suppress(ValueError, TypeError, RecursionError), path.open("rb") as file:
        return all(_TRACE_FIELDS.issubset(json.loads(line)) for line in file)
    return False


def is_own_problem(path: Path) -> bool:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return set(archive.namelist()) == {ABOUT, CLIP, RECORD}
    return False


KINDS = {
    "save": is_own_record,
    "report": is_own_report,
    "csv": is_own_sheet,
    "annotate": is_signed,
    "trace": is_own_trace,
}
"""By the option of `replay` that names each."""
