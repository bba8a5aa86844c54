"""The saved games: listing them, adding a filmed one, changing one, and deleting one."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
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
from cardref.referee.text import decoded
from cardref.session.scores import carry_score
from cardref.storage.clips import is_signed
from cardref.storage.home import games_folder, saved_games
from cardref.storage.keeping import amending
from cardref.storage.locks import InUseError, Lock
from cardref.storage.outputs import write_whole
from cardref.storage.records import DATE, beside_record
from cardref.storage.replays import forget_replays
from cardref.umpire import changes
from cardref.umpire.match import Match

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


def give_result(path: Path, winner: Seat | None) -> None:
    with amending(path) as match:
        t = max((action.t for action in match.record.actions), default=0)
        changes.add(match, Result(t, winner))
    hand_on_score(match)


def undo(path: Path) -> changes.Change:
    """Takes back the players' last change to a game, and returns it."""
    with amending(path) as match:
        if not (standing := changes.changes_in(match.record)):
            raise InputError(path, "has no change to take back")
        changes.take_back(match, standing[-1].number)
    hand_on_score(match)
    return standing[-1]


def delete(saved: SavedGame) -> list[Path]:
    """Its replays go too, and a recording that is its alone. Returns the files."""
    deleted = [saved.path]
    with Lock(saved.path), blamed_on(saved.path, "deleted"):
        saved.path.unlink()
    forget_replays(saved.path)
    forget_digest(saved.path)
    if video := _own_recording(saved):
        with suppress(InUseError), Lock(video), blamed_on(video, "deleted"):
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


def hand_on_score(changed: Match) -> None:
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
