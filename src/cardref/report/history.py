"""Past games and careers, in words."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple

from cardref.analysis.careers import Career, Habits, Trend
from cardref.analysis.history import PastGame
from cardref.games import GAMES

_HEADS = (
    "Player", "Game", "Played", "Won", "Rounds won", "Plays", "Fouls", "Plays a minute",
    "Reaction, s",
)  # fmt: skip
_BESTS = {
    "plays_a_minute": "{:g} plays a minute",
    "reaction": "a reaction of {:g} s",
    "longest_run": "a run of {:g}",
}


def games_text(games: Sequence[PastGame], remarks: Sequence[str] = ()) -> list[str]:
    """With a remark for each, they are numbered too."""
    rows = [(game.date, GAMES[game.game].title, _players(game), game.result) for game in games]
    numbered = [
        (str(n), *row, remark)
        for n, (row, remark) in enumerate(zip(rows, remarks, strict=False), 1)
    ]
    return _table(numbered or rows)


def career_notes(career: Career) -> dict[str, str]:
    """What stands out in it, under each heading that has something."""
    parts = {
        "Head to head": [f"{e.won} to {e.lost} against {e.opponent}" for e in career.head_to_head],
        "Lately": _trend(career.trend) if career.trend else [],
        "Best": [f"{_BESTS[n].format(b.value)} ({b.date[:10]})" for n, b in career.bests.items()],
        "Habits": _habits(career.habits),
    }
    return {heading: f"{'; '.join(words)}." for heading, words in parts.items() if words}


def careers_text(careers: Sequence[Career]) -> Iterator[str]:
    values = (astuple(career)[: len(_HEADS)] for career in careers)
    yield from _table([_HEADS, *(["-" if v is None else str(v) for v in row] for row in values)])
    for career in careers:
        if lines := [f"  {heading}: {words}" for heading, words in career_notes(career).items()]:
            yield from ("", f"{career.player}, at {GAMES[career.game].title}", *lines)


def _players(game: PastGame) -> str:
    has_rounds = GAMES[game.game].has_rounds
    return ", ".join(f"{p.name} {p.rounds_won}" if has_rounds else p.name for p in game.players)


def _trend(trend: Trend) -> list[str]:
    changes = {
        "plays a minute": trend.plays_a_minute,
        "s to react": trend.reaction,
        "fouls a game": trend.fouls_a_game,
    }
    return [
        f"from {before:g} to {lately:g} {unit}"
        for unit, (before, lately) in changes.items()
        if before is not None and lately is not None and before != lately
    ]


def _habits(habits: Habits) -> list[str]:
    words = []
    if habits.slowest_rank:
        words.append("slowest with the rank {} ({:g} s)".format(*habits.slowest_rank))
    if habits.slowest_pile:
        words.append("slowest from pile {} from the left ({:g} s)".format(*habits.slowest_pile))
    if habits.seconds_to_turn and habits.seconds_turning_a_game:
        in_all = f"{habits.seconds_turning_a_game:.0f} s a game"
        words.append(f"takes {habits.seconds_to_turn:g} s to turn a card up, which is {in_all}")
    return words


def _table(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
