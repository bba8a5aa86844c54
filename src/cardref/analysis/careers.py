"""Each player's results and speed across games."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import median

from cardref.analysis.figures import Figures, figures
from cardref.analysis.story import Story
from cardref.referee.events import RoundOver
from cardref.referee.record import Record
from cardref.voice.script import Script


@dataclass(frozen=True)
class Career:
    player: str
    game: str
    played: int
    won: int
    rounds_won: int
    plays: int
    fouls: int
    plays_a_minute: float | None
    reaction: float | None


@dataclass(frozen=True)
class _Result:
    name: str
    won: bool
    rounds_won: int
    figures: Figures


def careers(records: Iterable[Record]) -> list[Career]:
    """A player is known by name, in any case, wherever they sat."""
    results: defaultdict[tuple[str, str], list[_Result]] = defaultdict(list)
    for story in map(Story.of, records):
        outcome, script = story.game.outcome, Script(story.record.players)
        for seat, own in figures(story).items():
            won = outcome is not None and seat in {outcome.seat, *outcome.seats}
            rounds = sum(end.seat is seat for end in story.all(RoundOver))
            name = script.name(seat)
            results[story.record.game, name.casefold()].append(_Result(name, won, rounds, own))
    return [_career(game, each) for (game, _), each in sorted(results.items())]


def _career(game: str, results: list[_Result]) -> Career:
    timed = [result.figures for result in results if result.figures.seconds]
    minutes = sum(each.seconds for each in timed) / 60
    reactions = [reaction for each in timed for reaction in each.reactions]
    return Career(
        results[0].name,
        game,
        len(results),
        sum(result.won for result in results),
        sum(result.rounds_won for result in results),
        sum(result.figures.plays for result in results),
        sum(result.figures.fouls for result in results),
        round(sum(each.plays for each in timed) / minutes, 1) if minutes else None,
        round(median(reactions), 2) if reactions else None,
    )
