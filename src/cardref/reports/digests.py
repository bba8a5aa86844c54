"""What the history needs of each saved game. It is worked out once, and kept in the cache."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from cardref.catalogue import tr
from cardref.referee import Record, Seat
from cardref.referee.actions import Result
from cardref.referee.corrections import changes_in, with_results_logged
from cardref.referee.rules import GameName
from cardref.reports.figures import Figures, figures
from cardref.reports.story import Story
from cardref.storage.cache import cached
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
    def was_watched(self) -> bool:
        """If not, only its result is known."""
        return any(player.figures.plays or player.figures.fouls for player in self.players)

    @property
    def winners(self) -> list[str]:
        return [player.name for player in self.players if player.won]

    @property
    def result(self) -> str:
        if self.winners:
            return tr(
                "history.won", names=tr("list.and").join(self.winners), count=len(self.winners)
            )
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
    cut_short: int | None
    undo: str | None
    """The players' last change to it."""
    can_go_on: bool
    has_moves: bool


def digest_of(path: Path) -> SavedGame:
    changed = datetime.fromtimestamp(path.stat().st_mtime)
    return cached(path, SavedGame, lambda: _worked_out(path, changed))


def _worked_out(path: Path, changed: datetime) -> SavedGame:
    record = with_results_logged(load_record(path))
    game = PastGame.of(record, record.details.get("date", changed.strftime(DATE)))
    return SavedGame(
        path,
        record.players,
        game,
        counts=game.is_finished or not is_abandoned(record),
        video=record.details.get("video", ""),
        cut_short=record.cut_short,
        undo=next((change.kind.words("undo") for change in reversed(changes_in(record))), None),
        can_go_on=not (game.is_finished or record.exact),
        has_moves=not all(isinstance(action, Result) for action in record.actions),
    )
