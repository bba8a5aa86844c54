"""What the history needs of each saved game. It is worked out once, and kept in the cache."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from cardref.analysis.figures import Figures, Reaction
from cardref.analysis.history import PastGame, Showing
from cardref.referee.cards import Rank
from cardref.referee.table import Seat
from cardref.storage.home import cache_folder, name_in_cache
from cardref.storage.records import DATE, beside_record, is_abandoned, load_record

_RANKS = {rank.value: rank for rank in Rank}


@dataclass(frozen=True)
class SavedGame:
    path: Path
    players: Mapping[Seat, str]
    game: PastGame
    counts: bool
    """Enough was played for the statistics."""
    video: str
    """As the record names it."""
    cut_short: int | None

    @property
    def recording(self) -> Path | None:
        """The video that `live` made of it. It names its own with no folder, and `replay` never."""
        name = Path(self.video)
        is_own = len(name.parts) == 1 and name.suffix == ".mkv"
        return beside_record(self.path, self.video) if is_own else None


def digest_of(path: Path) -> SavedGame:
    """A cache that is stale, damaged or full costs only time."""
    status, kept = path.stat(), _file(path)
    stamp = [_code_version(), status.st_mtime_ns, status.st_ctime_ns, status.st_size]
    with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
        stored = json.loads(kept.read_bytes())
        if stored["stamp"] == stamp:
            return _restored(path, stored)
    saved = _worked_out(path, datetime.fromtimestamp(status.st_mtime))
    with suppress(OSError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps({**vars(saved), "path": None, "stamp": stamp}, default=vars))
    return saved


def forget_digest(path: Path) -> None:
    with suppress(OSError):
        _file(path).unlink()


def _worked_out(path: Path, changed: datetime) -> SavedGame:
    record = load_record(path)
    game = PastGame.of(record, record.details.get("date", changed.strftime(DATE)))
    counts, video = game.is_finished or not is_abandoned(record), record.details.get("video", "")
    return SavedGame(path, record.players, game, counts, video, record.cut_short)


def _restored(path: Path, stored: dict[str, Any]) -> SavedGame:
    players = {Seat(seat): name for seat, name in stored["players"].items()}
    showings = tuple(map(_showing, stored["game"]["players"]))
    game = PastGame(**stored["game"] | {"players": showings})
    return SavedGame(path, players, game, stored["counts"], stored["video"], stored["cut_short"])


def _showing(stored: dict[str, Any]) -> Showing:
    figures = Figures(**stored["figures"])
    figures.timed_plays = [Reaction(t, _RANKS[rank], pile) for t, rank, pile in figures.timed_plays]
    return Showing(stored["name"], stored["won"], stored["rounds_won"], figures)


def _file(record: Path) -> Path:
    return cache_folder() / "games-1" / f"{name_in_cache(record)}.json"


@cache
def _code_version() -> str:
    """Another release may judge the same record otherwise."""
    packages = map(files, ("cardref.referee", "cardref.analysis"))
    sources = (each for at in packages for each in at.iterdir() if each.name.endswith(".py"))
    return hashlib.sha256(b"".join(sorted(each.read_bytes() for each in sources))).hexdigest()
