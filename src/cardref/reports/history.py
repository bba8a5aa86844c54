"""Past games and careers, in words."""

from collections.abc import Iterable, Iterator, Sequence

from cardref.catalogue import language, listed, tr
from cardref.games import GAMES
from cardref.referee.cards import RANK_SPELLINGS, index_of
from cardref.reports.careers import Career, Habits, Trend
from cardref.reports.digests import PastGame
from cardref.reports.standings import Standings

_COLUMNS = (
    "player", "game", "played", "won", "rounds_won", "plays", "fouls", "plays_a_minute", "reaction"
)  # fmt: skip


def game_row(game: PastGame) -> tuple[str, ...]:
    kind, names = GAMES[game.game], listed(player.name for player in game.players)
    has_rounds = kind.has_rounds and (game.was_watched or not game.is_finished)
    return game.date, kind.title, rounds_won(game) if has_rounds else names, game.result


def rounds_won(game: PastGame) -> str:
    return listed(f"{player.name} {player.rounds_won}" for player in game.players)


def career_notes(career: Career) -> dict[str, str]:
    """What stands out in it, under each heading that has something."""
    parts = {
        "history.heading.rivals": [tr("history.rivalry", **vars(e)) for e in career.head_to_head],
        "history.heading.lately": _trend(career.trend) if career.trend else [],
        "history.heading.best": [
            tr(f"history.best.{name}", value=best.value, date=best.date[:10])
            for name, best in career.bests.items()
        ],
        "history.heading.habits": list(_habits(career.habits)),
    }
    joined = {tr(heading): tr("list.semicolon").join(words) for heading, words in parts.items()}
    return {heading: tr("list.sentence", text=text) for heading, text in joined.items() if text}


def careers_text(careers: Sequence[Career]) -> Iterator[str]:
    rows = ([_cell(getattr(career, column)) for column in _COLUMNS] for career in careers)
    heads = [tr(f"history.column.{column}") for column in _COLUMNS]
    yield from table_text([heads, *rows])
    for career in careers:
        notes = career_notes(career).items()
        if lines := ["  " + tr("list.labelled", label=label, text=text) for label, text in notes]:
            title = tr("history.career", name=career.player, game=GAMES[career.game].title)
            yield from ("", title, *lines)


def standings_title(table: Standings) -> str:
    return tr("standings.title", game=GAMES[table.game].title)


def standings_notes(table: Standings) -> list[str]:
    """Where the totals come from, and how the target stands."""
    has_totals = table.notebook and any(e.wins or e.points for e in table.notebook.players)
    sources = "standings.with_notebook" if has_totals else "standings.games"
    notes = [tr(sources, count=table.games)] if table.games else []
    if target := table.target:
        aim = tr(f"standings.target.{target.of}", count=target.total)
        leaders = table.leaders
        names = tr("list.and").join(each.name for each in leaders)
        needed = target.total - getattr(leaders[0], target.of)
        key = "standings.needs" if needed > 0 else "standings.reached"
        notes.append(tr(key, aim=aim, names=names, needed=needed, count=len(leaders)))
    return notes


def standings_text(tables: Iterable[Standings]) -> Iterator[str]:
    for table in tables:
        columns = ("name", "wins", "points")[: 2 + any(each.points for each in table.ranked)]
        rows = ([str(getattr(each, column)) for column in columns] for each in table.ranked)
        heads = [tr(f"standings.column.{column}") for column in columns]
        lines = [*table_text([heads, *rows]), *standings_notes(table)]
        yield from (standings_title(table), *(f"  {line}" for line in lines), "")


def table_text(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _cell(value: object) -> str:
    return "-" if value is None else language().format_field(value, "")


def _trend(trend: Trend) -> list[str]:
    changes = {name: pair for name, pair in vars(trend).items() if isinstance(pair, tuple)}
    return [
        tr(f"history.trend.{name}", before=before, lately=lately)
        for name, (before, lately) in changes.items()
        if before is not None and lately is not None and before != lately
    ]


def _habits(habits: Habits) -> Iterator[str]:
    if rank := habits.slowest_rank:
        yield tr(
            "history.slowest_rank", rank=index_of(RANK_SPELLINGS[rank[0].lower()]), seconds=rank[1]
        )
    if pile := habits.slowest_pile:
        yield tr("history.slowest_pile", pile=pile[0], seconds=pile[1])
    if (each := habits.seconds_to_turn) and (in_all := habits.seconds_turning_a_game):
        yield tr("history.turning", each=each, in_all=in_all)
