"""Each player's results, speed and habits across games. docs/reports.md defines them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import median
from typing import TypeVar

from cardref.referee.cards import rank_text
from cardref.referee.rules import GameName
from cardref.referee.text import name_key
from cardref.reports.digests import PastGame, PlayerResult
from cardref.reports.figures import Figures

RECENT_GAMES = 5
"""A trend needs these, and as many before them."""
FEWEST_GAMES = 5
"""Before anything is called a habit."""
FEWEST_REACTIONS = 5
"""For a rank or a pile, before it can be called the slowest."""
Key = TypeVar("Key")


@dataclass(frozen=True)
class Rivalry:
    opponent: str
    won: int
    lost: int


@dataclass(frozen=True)
class Trend:
    """The latest games, against all before them."""

    games: int
    plays_a_minute: tuple[float | None, float | None]
    reaction: tuple[float | None, float | None]
    fouls_a_game: tuple[float, float]


@dataclass(frozen=True)
class Best:
    value: float
    date: str


@dataclass(frozen=True)
class Habits:
    slowest_rank: tuple[str, float] | None
    slowest_pile: tuple[int, float] | None
    """Each with its median reaction."""
    seconds_to_turn: float | None
    seconds_turning_a_game: float | None


@dataclass(frozen=True)
class Career:
    player: str
    game: GameName
    played: int
    won: int
    rounds_won: int
    plays: int
    fouls: int
    plays_a_minute: float | None
    reaction: float | None
    head_to_head: list[Rivalry]
    trend: Trend | None
    bests: dict[str, Best]
    habits: Habits
    watched: int
    """The games whose moves are known, from which its figures come."""


def careers(games: Iterable[PastGame]) -> list[Career]:
    """From games in the order of their dates. A player is known by name, wherever they sat."""
    played: defaultdict[tuple[str, str], list[tuple[PastGame, PlayerResult]]] = defaultdict(list)
    for game in games:
        for player in game.players:
            played[game.game, name_key(player.name)].append((game, player))
    return [_career(each) for _, each in sorted(played.items())]


def _career(played: Sequence[tuple[PastGame, PlayerResult]]) -> Career:
    showings = [showing for _, showing in played]
    figures = [own.figures for game, own in played if game.was_watched]
    return Career(
        showings[0].name,
        played[0][0].game,
        len(played),
        sum(showing.won for showing in showings),
        sum(showing.rounds_won for showing in showings),
        sum(each.plays for each in figures),
        sum(each.fouls for each in figures),
        _pace(figures),
        _reaction(figures),
        _rivalries(played),
        _trend(figures),
        _bests(played),
        _habits(figures if len(figures) >= FEWEST_GAMES else []),
        len(figures),
    )


def _pace(figures: Sequence[Figures]) -> float | None:
    minutes = sum(each.seconds for each in figures) / 60
    plays = sum(each.plays for each in figures if each.seconds)
    return round(plays / minutes, 1) if minutes else None


def _reaction(figures: Sequence[Figures]) -> float | None:
    return _median([seconds for each in figures for seconds in each.reactions])


def _median(values: Sequence[float]) -> float | None:
    return round(median(values), 2) if values else None


def _rivalries(played: Sequence[tuple[PastGame, PlayerResult]]) -> list[Rivalry]:
    """Only a game that one of the two won counts between them."""
    names: dict[str, str] = {}
    results = Counter[tuple[str, bool]]()
    for game, own in played:
        for other in (other for other in game.players if other.won != own.won):
            results[names.setdefault(name_key(other.name), other.name), own.won] += 1
    return [Rivalry(name, results[name, True], results[name, False]) for name in names.values()]


def _trend(figures: Sequence[Figures]) -> Trend | None:
    if len(figures) < 2 * RECENT_GAMES:
        return None
    before, lately = figures[:-RECENT_GAMES], figures[-RECENT_GAMES:]
    earlier, later = (round(sum(e.fouls for e in part) / len(part), 1) for part in (before, lately))
    paces, reactions = (_pace(before), _pace(lately)), (_reaction(before), _reaction(lately))
    return Trend(RECENT_GAMES, paces, reactions, (earlier, later))


def _bests(played: Sequence[tuple[PastGame, PlayerResult]]) -> dict[str, Best]:
    def best(value_of: Callable[[Figures], float | None], sign: int = 1) -> Best | None:
        values = ((value_of(own.figures), game.date) for game, own in played)
        found = (Best(value, date) for value, date in values if value)
        return max(found, key=lambda each: sign * each.value, default=None)

    bests = {
        "plays_a_minute": best(lambda each: _pace([each])),
        "reaction": best(lambda each: _reaction([each]), sign=-1),
        "longest_run": best(lambda each: each.longest_run),
    }
    return {name: each for name, each in bests.items() if each}


def _habits(figures: Sequence[Figures]) -> Habits:
    reactions = [reaction for each in figures for reaction in each.timed_plays]
    turning = [seconds for each in figures for seconds in each.turning]
    return Habits(
        _slowest((rank_text(each.rank), each.seconds) for each in reactions),
        _slowest((each.pile, each.seconds) for each in reactions),
        _median(turning),
        _median([sum(each.turning) for each in figures if each.turning]),
    )


def _slowest(reactions: Iterable[tuple[Key, float]]) -> tuple[Key, float] | None:
    """None unless there are at least two to compare."""
    groups: defaultdict[Key, list[float]] = defaultdict(list)
    for key, seconds in reactions:
        groups[key].append(seconds)
    enough = {key: times for key, times in groups.items() if len(times) >= FEWEST_REACTIONS}
    medians = [(key, round(median(times), 2)) for key, times in enough.items()]
    return max(medians, key=lambda pair: pair[1]) if len(medians) > 1 else None
