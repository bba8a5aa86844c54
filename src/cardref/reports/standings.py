"""The wins and points between the same people, over every game that they have played."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from cardref.catalogue import tr
from cardref.errors import InputError, blamed_on
from cardref.events import AnyEvent, Measure, Standing, TargetReached
from cardref.referee.record import FOLLOWS, Score
from cardref.referee.rules import GameName
from cardref.referee.scoresheet import Scoresheet
from cardref.referee.text import name_key
from cardref.storage.cache import cached
from cardref.storage.folders import saved_games
from cardref.storage.notebook import Company, Page, Target, Totals, company_of, read_notebook
from cardref.storage.records import load_record


@dataclass(frozen=True)
class Result:
    """What one game adds to the standings."""

    game: GameName
    date: str
    players: tuple[Totals, ...]
    is_finished: bool
    follows: str
    """The record of the game before, as this one names it."""

    @classmethod
    def of(cls, sheet: Scoresheet) -> "Result":
        record, seats = sheet.record, tuple(sheet.record.players)
        score, details = Score.parse(seats, {}).after(sheet.game), record.details
        players = tuple(
            Totals(record.players[seat], won, score.points[seat] + won * record.scored())
            for seat, won in score.wins.items()
        )
        is_finished, date = sheet.game.outcome is not None, details.get("date", "")
        return cls(record.game, date, players, is_finished, details.get(FOLLOWS, ""))

    @property
    def counts(self) -> bool:
        """Players are known from one sitting to the next only by their names."""
        return self.is_finished and all(player.name for player in self.players)


@dataclass
class Standings:
    game: GameName
    totals: dict[str, Totals] = field(default_factory=dict)
    """By the key of each name, with the notebook's."""
    games: int = 0
    """The saved ones."""
    notebook: Page | None = None
    first_to_the_target: list[str] = field(default_factory=list)
    """The keys of their names."""

    @property
    def target(self) -> Target | None:
        return self.notebook.target if self.notebook else None

    @property
    def ranked(self) -> list[Totals]:
        by_points = self.target is not None and self.target.of == "points"
        return sorted(
            self.totals.values(), key=lambda e: (-e.points * by_points, -e.wins, -e.points)
        )

    @property
    def leaders(self) -> list[Totals]:
        """Whoever reached the target first, or else is nearest to it."""
        if self.first_to_the_target:
            return [self.totals[key] for key in self.first_to_the_target]
        of, ranked = self.target.of if self.target else "wins", self.ranked
        return [each for each in ranked if getattr(each, of) == getattr(ranked[0], of)]

    def add(self, players: Iterable[Totals]) -> None:
        for name, wins, points in ((each.name, each.wins, each.points) for each in players):
            had = self.totals.get(name_key(name), Totals(name))
            self.totals[name_key(name)] = Totals(name, had.wins + wins, had.points + points)
        target, leaders = self.target, self.leaders
        if target and getattr(leaders[0], target.of) >= target.total:
            self.first_to_the_target = [name_key(each.name) for each in leaders]


def results(paths: Iterable[Path]) -> dict[Path, Result]:
    """Without the records that cannot be read."""
    found = {}
    for path in paths:
        with suppress(InputError), blamed_on(path):
            found[path] = cached(path, Result, partial(_result_in, path))
    return found


def standings(games: Iterable[Result], notebook: Iterable[Page] = ()) -> dict[Company, Standings]:
    found: dict[Company, Standings] = {}
    for page in notebook:
        found[page.company] = table = Standings(page.game, notebook=page)
        table.add(page.players)
    for result in sorted((each for each in games if each.counts), key=lambda each: each.date):
        company = company_of(result.game, (player.name for player in result.players))
        table = found.setdefault(company, Standings(result.game))
        table.add(result.players)
        table.games += 1
    return found


def saved_standings(
    warn: Callable[[str], None], without: Path | None = None
) -> dict[Company, Standings]:
    try:
        notebook = read_notebook()
    except InputError as error:
        notebook = []
        warn(tr("file.left_out", error=error))
    others = (path for path in saved_games() if not without or path.resolve() != without.resolve())
    return standings(results(others).values(), notebook)


def standings_after(sheet: Scoresheet, t: float) -> Iterator[AnyEvent]:
    """What is said of the standings, where that is more than this sitting's score."""
    result, players = Result.of(sheet), sheet.record.players
    if not result.counts:
        return
    saved = saved_standings(lambda _: None, without=sheet.saved_as)
    table = saved.get(company_of(result.game, players.values())) or Standings(result.game)
    was_reached = bool(table.first_to_the_target)
    table.add(result.players)
    totals = {seat: table.totals[name_key(name)] for seat, name in players.items()}
    sitting = sheet.record.score(sheet.game)
    points, wins = (
        [(s, getattr(own, of)) for s, own in totals.items()] for of in ("points", "wins")
    )
    if any(total > sitting.points[seat] for seat, total in points):
        yield Standing(t, Measure.ALL_POINTS, tuple(points))
    if any(total > sitting.wins[seat] for seat, total in wins):
        yield Standing(t, Measure.ALL_GAMES, tuple(wins))
    if table.first_to_the_target and not was_reached:
        yield TargetReached(t, tuple(s for s, own in totals.items() if own in table.leaders))


def _result_in(path: Path) -> Result:
    return Result.of(Scoresheet(load_record(path)))
