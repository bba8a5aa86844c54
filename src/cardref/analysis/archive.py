"""The saved games: listing them, adding a filmed one, giving one a result, and deleting one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from tqdm import tqdm

from cardref.analysis.digests import SavedGame, digest_of, forget_digest
from cardref.messages.errors import InputError, blamed_on, readable
from cardref.output.formats import cut_short_note
from cardref.referee.actions import Result
from cardref.referee.record import Record
from cardref.referee.table import Seat
from cardref.storage.home import games_folder, saved_games
from cardref.storage.outputs import write_whole
from cardref.storage.records import DATE, append_action, load_record
from cardref.storage.replays import forget_replays

PROGRESS = "Reading games: {n} of {total}, {remaining} to go"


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
        with blamed_on(path, "written"):
            path.parent.mkdir(parents=True, exist_ok=True)
        head = {"date": self.date.strftime(DATE), **details, **record.details}
        write_whole(path, str(replace(record, details=head)).encode())
        return True


def games(warn: Callable[[str], None]) -> list[SavedGame]:
    """By date, without those that cannot be read."""
    return readable_games(saved_games(warn), warn)


def readable_games(paths: Sequence[Path], warn: Callable[[str], None]) -> list[SavedGame]:
    found = []
    for path in tqdm(paths, bar_format=PROGRESS, delay=1, disable=None, leave=False):
        try:
            found.append(opened(path, warn))
        except InputError as error:
            warn(f"Left out {error}")
    return sorted(found, key=lambda each: (each.game.date, each.path.stem))


def opened(path: Path, warn: Callable[[str], None]) -> SavedGame:
    with blamed_on(path):
        saved = digest_of(readable(path))
    if saved.cut_short:
        warn(cut_short_note(path, saved.cut_short))
    return saved


def give_result(saved: SavedGame, winner: Seat | None) -> None:
    record = load_record(saved.path)
    t = max((action.t for action in record.actions), default=0)
    append_action(saved.path, record, Result(t, winner))


def delete(saved: SavedGame) -> list[Path]:
    """Its replays go too, and its recording if no other game is in it. Returns the files."""
    others = (each for each in games(lambda _: None) if each.path != saved.path)
    video = saved.recording
    is_own = video and video.is_file() and all(each.recording != video for each in others)
    paths = [saved.path, video] if video and is_own else [saved.path]
    for path in paths:
        with blamed_on(path, "deleted"):
            path.unlink()
    forget_replays(saved.path)
    forget_digest(saved.path)
    return paths
