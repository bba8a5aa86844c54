"""The saved games: listing them, adding a filmed one, giving one a result, and deleting one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from cardref.analysis.history import PastGame
from cardref.errors import InputError, blamed_on, readable
from cardref.formats import cut_short_note
from cardref.referee.actions import Result
from cardref.referee.record import Record
from cardref.referee.table import Seat
from cardref.storage.home import games_folder, saved_games
from cardref.storage.outputs import write_whole
from cardref.storage.records import DATE, append_action, is_abandoned, load_record, video_of
from cardref.storage.replays import forget_replays


@dataclass(frozen=True)
class SavedGame:
    path: Path
    players: Mapping[Seat, str]
    game: PastGame
    counts: bool
    """Enough was played for the statistics."""
    recording: Path | None
    """The video that `live` made of it."""
    cut_short: int | None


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
    found = []
    for path in saved_games():
        try:
            found.append(opened(path, warn))
        except InputError as error:
            warn(f"Left out {error}")
    return sorted(found, key=lambda each: (each.game.date, each.path.stem))


def opened(path: Path, warn: Callable[[str], None]) -> SavedGame:
    with blamed_on(path):
        status = readable(path).stat()
        saved = _read(path, status.st_mtime, status.st_size)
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
    return paths


@lru_cache(maxsize=4096)
def _read(path: Path, changed_at: float, _size: int) -> SavedGame:
    """The time and the size tell a file from what it was before."""
    record = load_record(path)
    date = record.details.get("date", datetime.fromtimestamp(changed_at).strftime(DATE))
    game = PastGame.of(record, date)
    counts = game.is_finished or not is_abandoned(record)
    return SavedGame(path, record.players, game, counts, _recording(record, path), record.cut_short)


def _recording(record: Record, path: Path) -> Path | None:
    """`live` names its own video with no folder, and `replay` never does."""
    name = Path(record.details.get("video", ""))
    return video_of(record, path) if len(name.parts) == 1 and name.suffix == ".mkv" else None
