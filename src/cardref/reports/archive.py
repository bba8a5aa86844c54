"""The saved games: listing them, adding a filmed one, changing one, and deleting one."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from cardref.catalogue import tr
from cardref.console import progress_bar
from cardref.errors import InputError, blamed_on, readable
from cardref.referee import Record, Seat, corrections
from cardref.referee.actions import Result
from cardref.referee.scoresheet import Scoresheet, carry_score
from cardref.referee.text import decoded
from cardref.reports.digests import SavedGame, digest_of, forget_digest
from cardref.storage.files import write_whole
from cardref.storage.folders import games_folder, saved_games
from cardref.storage.keeping import amending
from cardref.storage.locks import InUseError, Lock
from cardref.storage.records import DATE, beside_record, cut_short_notes
from cardref.storage.replays import forget_replays
from cardref.storage.videos import is_signed


@dataclass(frozen=True)
class Filmed:
    """A video, known by its date and its size, so that its games cannot be added twice."""

    date: datetime
    size: int

    def path_of(self, record: Record) -> Path:
        which = f"{self.size}-{record.actions[0].t:.0f}"
        return games_folder() / f"{self.date:%Y-%m-%d-%H%M%S}-film-{which}.txt"

    @staticmethod
    def gave(record: Path) -> bool:
        return "-film-" in record.name

    def add(self, record: Record, details: Mapping[str, str]) -> bool:
        """Returns whether it is new to the saved games."""
        path = self.path_of(record)
        if path.exists():
            return False
        head = {"date": self.date.strftime(DATE), **details, **record.details}
        write_whole(path, str(replace(record, details=head)).encode())
        return True


def games(warn: Callable[[str], None]) -> list[SavedGame]:
    """By date, without those that cannot be read."""
    return readable_games(saved_games(warn), warn)


def readable_games(paths: Sequence[Path], warn: Callable[[str], None]) -> list[SavedGame]:
    found = []
    for path in progress_bar("terminal.reading_games", paths, delay=1):
        try:
            found.append(opened(path, warn))
        except InputError as error:
            warn(tr("file.left_out", error=error))
    return sorted(found, key=lambda each: (each.game.date, each.path.stem))


def opened(path: Path, warn: Callable[[str], None]) -> SavedGame:
    with blamed_on(path):
        saved = digest_of(readable(path))
    for remark in cut_short_notes(path, saved.cut_short):
        warn(remark)
    return saved


def give_result(path: Path, winner: Seat | None) -> None:
    with amending(path) as sheet:
        t = max((action.t for action in sheet.record.actions), default=0)
        corrections.add(sheet, Result(t, winner))
    hand_on_score(sheet)


def undo(path: Path) -> corrections.Change:
    """Takes back the players' last change to a game, and returns it."""
    with amending(path) as sheet:
        if not (standing := corrections.changes_in(sheet.record)):
            raise InputError(path, tr("history.no_change"))
        corrections.take_back(sheet, standing[-1].number)
    hand_on_score(sheet)
    return standing[-1]


def delete(saved: SavedGame) -> list[Path]:
    """Its replays go too, and a recording that is its alone. Returns the files."""
    deleted = [saved.path]
    with Lock(saved.path), blamed_on(saved.path, "file.undeletable"):
        saved.path.unlink()
    forget_replays(saved.path)
    forget_digest(saved.path)
    if video := _own_recording(saved):
        with suppress(InUseError), Lock(video), blamed_on(video, "file.undeletable"):
            video.unlink()
            deleted.append(video)
    return deleted


def _own_recording(saved: SavedGame) -> Path | None:
    """The video that `live` made of a game, unless any other saved game may name it."""
    video = beside_record(saved.path, saved.video)
    if not video or video.name != saved.video or video.suffix != ".mkv" or not is_signed(video):
        return None
    try:  # by their text, since a record that cannot be read today may be mended
        others = (decoded(path.read_bytes()) for path in saved_games())
        return None if any(video.name in text for text in others) else video
    except OSError:
        return None


def hand_on_score(changed: Scoresheet) -> None:
    """To each later game in its series. One that is in play is left to its own referee."""
    waiting, earlier_games = {each.path: each.follows for each in games(lambda _: None)}, [changed]
    for earlier in earlier_games:
        assert earlier.saved_as
        name = earlier.saved_as.name
        for path in [path for path, follows in waiting.items() if follows == name]:
            del waiting[path]
            with suppress(InUseError), amending(path) as later:
                carry_score(earlier, later)
                earlier_games.append(later)
