"""What the history needs of each saved game. It is worked out once, and kept in the cache."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from importlib.resources import files
from pathlib import Path

import msgspec

from cardref.catalogue import tr
from cardref.referee import Record, Seat
from cardref.referee.corrections import changes_in, with_results_logged
from cardref.referee.record import FOLLOWS
from cardref.referee.rules import GameName
from cardref.reports.figures import Figures, figures
from cardref.reports.story import Story
from cardref.storage.folders import cache_folder, name_for
from cardref.storage.records import DATE, is_abandoned, load_record
from cardref.voice.script import Script


@dataclass(frozen=True)
class PlayerResult:
    """How one player did."""

    name: str
    won: bool
    rounds_won: int
    figures: Figures


@dataclass(frozen=True)
class PastGame:
    game: GameName
    date: str
    players: tuple[PlayerResult, ...]
    is_finished: bool

    @classmethod
    def of(cls, record: Record, date: str) -> "PastGame":
        story, script = Story.of(record), Script(record.players)
        end, own = story.outcome, figures(story)
        winners, rounds = {end.seat, *end.seats} if end else set(), story.rounds_won
        players = tuple(
            PlayerResult(script.name(seat), seat in winners, rounds[seat], own[seat])
            for seat in record.players
        )
        return cls(record.game, date, players, end is not None)

    @property
    def winners(self) -> list[str]:
        return [player.name for player in self.players if player.won]

    @property
    def result(self) -> str:
        if self.winners:
            return tr("history.won", names=tr("list.and").join(self.winners))
        return tr("history.drawn" if self.is_finished else "history.unfinished")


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
    stamp = f"{_code_version()} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_size}"
    with suppress(OSError, ValueError, msgspec.DecodeError):
        head, _, body = kept.read_bytes().partition(b"\n")
        if head == stamp.encode():
            return msgspec.json.decode(body, type=SavedGame, dec_hook=lambda *_: path)
    saved = _worked_out(path, datetime.fromtimestamp(status.st_mtime))
    with suppress(OSError, ValueError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(f"{stamp}\n".encode() + msgspec.json.encode(saved, enc_hook=lambda _: ""))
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
        undo=next((change.kind.words("undo") for change in reversed(changes_in(record))), None),
        can_go_on=not (game.is_finished or record.exact),
    )


def _file(record: Path) -> Path:
    return cache_folder() / "games-1" / f"{name_for(record)}.json"


@cache
def _code_version() -> str:
    """Another release may judge the same record otherwise."""
    packages = map(files, ("cardref.referee", "cardref.reports"))
    sources = (each for at in packages for each in at.iterdir() if each.name.endswith(".py"))
    return hashlib.sha256(b"".join(sorted(each.read_bytes() for each in sources))).hexdigest()
