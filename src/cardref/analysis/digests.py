"""What the history needs of each saved game. It is worked out once, and kept in the cache."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, fields
from datetime import datetime
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from cardref.analysis.figures import Figures, Reaction
from cardref.analysis.history import PastGame, Showing
from cardref.referee.cards import Rank
from cardref.referee.record import FOLLOWS
from cardref.referee.table import Seat
from cardref.storage.home import cache_folder, name_for
from cardref.storage.records import DATE, is_abandoned, load_record
from cardref.umpire.changes import changes_in, with_results_logged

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
    follows: str
    """The record of the game before, as this one names it."""
    cut_short: int | None
    undo: str | None
    """The players' last change to it."""
    can_go_on: bool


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
    record = with_results_logged(load_record(path))
    game = PastGame.of(record, record.details.get("date", changed.strftime(DATE)))
    return SavedGame(
        path,
        record.players,
        game,
        counts=game.is_finished or not is_abandoned(record),
        video=record.details.get("video", ""),
        follows=record.details.get(FOLLOWS, ""),
        cut_short=record.cut_short,
        undo=next((change.kind for change in reversed(changes_in(record))), None),
        can_go_on=not (game.is_finished or record.exact),
    )


def _restored(path: Path, stored: dict[str, Any]) -> SavedGame:
    players = {Seat(seat): name for seat, name in stored["players"].items()}
    showings = tuple(map(_showing, stored["game"]["players"]))
    game = PastGame(**stored["game"] | {"players": showings})
    restored = {each.name: stored[each.name] for each in fields(SavedGame)}
    restored.update(path=path, players=players, game=game)
    return SavedGame(**restored)


def _showing(stored: dict[str, Any]) -> Showing:
    figures = Figures(**stored["figures"])
    figures.timed_plays = [Reaction(t, _RANKS[rank], pile) for t, rank, pile in figures.timed_plays]
    return Showing(stored["name"], stored["won"], stored["rounds_won"], figures)


def _file(record: Path) -> Path:
    return cache_folder() / "games-1" / f"{name_for(record)}.json"


@cache
def _code_version() -> str:
    """Another release may judge the same record otherwise."""
    packages = map(files, ("cardref.referee", "cardref.analysis"))
    sources = (each for at in packages for each in at.iterdir() if each.name.endswith(".py"))
    return hashlib.sha256(b"".join(sorted(each.read_bytes() for each in sources))).hexdigest()
