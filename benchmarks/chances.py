"""Checks the stated chances of winning against games played out: `python -m benchmarks.chances`.

Each game is played on a board. The chances are stated from what a referee would know of it, which
leaves out every hidden card, and are compared with who then won. A draw counts as half a win.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from itertools import chain
from pathlib import Path
from random import Random
from statistics import fmean
from typing import NamedTuple

import click
import numpy as np
from scipy.optimize import minimize_scalar

from cardref.games import GAMES, tactics_of
from cardref.referee import Board, Seat
from cardref.referee.record import GAMES as REFEREES
from cardref.referee.rules import GAME_NAMES, GameName
from cardref.reports.chances import chances_in

FIRST, SECOND = SEATS = Seat.BOTTOM, Seat.TOP
POSITIONS = 4
"""Of each game, at random."""
BINS = (0.55, 0.65, 0.75, 0.85, 0.95, 1.01)


class Forecast(NamedTuple):
    game: GameName
    stated: float
    """For whoever was ahead."""
    won: float


def played(name: GameName, seed: int) -> list[Board]:
    """The board after each move."""
    tactics, chance = tactics_of(REFEREES[name](SEATS)), Random(seed)
    boards = [tactics.board(SEATS, seed=seed)]
    while not boards[-1].outcome:
        boards.append(board := boards[-1].copy())
        board.push(tactics.choose(board, chance))
    return boards


def share_of_the_win(board: Board) -> float:
    """The first player's."""
    winner = board.outcome.seat if board.outcome else None
    return float(winner is FIRST) if winner else 0.5


def forecasts(seed: int) -> list[Forecast]:
    name = GAME_NAMES[seed % len(GAME_NAMES)]
    *positions, last = played(name, seed)
    won, found = share_of_the_win(last), []
    for board in Random(seed).sample(positions, min(POSITIONS, len(positions))):
        game = board.referee(SEATS)
        game.rewrite(board.actions)
        if not game.deal_is_over:
            first = chances_in(game)[FIRST]
            found.append(Forecast(name, *((first, won) if first >= 0.5 else (1 - first, 1 - won))))
    return found


def binned(made: Sequence[Forecast]) -> Iterator[tuple[float, float, int]]:
    """For each range of stated chances: their mean, the share that was won, and their number."""
    bins = defaultdict[int, list[Forecast]](list)
    for each in made:
        bins[int(np.digitize(each.stated, BINS))].append(each)
    for _, some in sorted(bins.items()):
        yield fmean(e.stated for e in some), fmean(e.won for e in some), len(some)


def plot(path: Path, made: Sequence[Forecast]) -> None:
    figure = import_module("matplotlib.figure").Figure((6, 3.6), layout="constrained")
    axes = figure.subplots()
    axes.plot([0.5, 1], [0.5, 1], ":", color="grey", label="exactly as stated")
    for name, game in GAMES.items():
        stated, won, _ = zip(*binned([each for each in made if each.game == name]), strict=True)
        axes.plot(stated, won, "o-", alpha=0.5, linewidth=1, label=game.title)
    stated, won, _ = zip(*binned(made), strict=True)
    axes.plot(stated, won, "o-", color="black", label="all three")
    axes.set(xlabel="stated chance of the player who was ahead", ylabel="share that won")
    axes.legend(fontsize="small")
    figure.savefig(path, dpi=110)


def fitted_power(name: GameName, seeds: range) -> float:
    """The likeliest `Tactics.lead_counts`, at the positions to which it is applied."""
    tactics, rows = tactics_of(REFEREES[name](SEATS)), []
    for seed in seeds:
        *boards, last = played(name, seed)
        by_deal = {board.deals: board for board in reversed(boards)}
        for board in by_deal.values() if GAMES[name].has_rounds else boards:
            left = tactics.cards_left(board)
            rows.append((np.log((left[SECOND] + 1) / (left[FIRST] + 1)), share_of_the_win(last)))
    lead, won = np.array(rows).T
    fit = minimize_scalar(lambda power: np.mean(np.logaddexp(0, power * lead) - won * power * lead))
    return float(fit.x)


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--games", default=1000)
@click.option("--seed", default=0, help="The first game's.")
@click.option("--plot", "picture", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--fit", is_flag=True, help="Only fit each game's `lead_counts`.")
def main(*, games: int, seed: int, picture: Path | None, fit: bool) -> None:
    seeds = range(seed, seed + games)
    if fit:
        print(*(f"{name}: {fitted_power(name, seeds):.2f}" for name in GAME_NAMES), sep="\n")
        return
    with ProcessPoolExecutor() as pool:
        made = list(chain(*pool.map(forecasts, seeds, chunksize=10)))
    for name in (*GAME_NAMES, None):
        rows = binned([each for each in made if name in {None, each.game}])
        print(
            f"{name or 'all':17}",
            *(f"{stated:.2f}: {won:.2f} of {n:<5}" for stated, won, n in rows),
        )
    if picture:
        plot(picture, made)


if __name__ == "__main__":
    main()
