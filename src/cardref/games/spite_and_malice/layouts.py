"""How a table of Spite and Malice looks: a pay-off pile for each player, around a stock."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from math import log

import numpy as np

from cardref.calibration.advice import Advice
from cardref.calibration.layout import Layout
from cardref.calibration.rows import IN_A_ROW, Facing, Pile, Spread, as_point
from cardref.referee.rules import HouseRules
from cardref.referee.spite_and_malice import MOST_CENTRES, MOST_SIDES, PARTNERSHIP, STOCK
from cardref.referee.table import Place, Role, Seat

PLAYERS = {2: 1, 3: 0.2, 4: 0.2, 5: 0.05, 6: 0.05}
"""How usual each number is."""
USUAL_DEPTH_MM = {2: 150, 3: 260, 4: 280, 5: 360, 6: 420}
LEAST_DEPTH_MM, REACH_MM = 62, 330
MOST_STRAYS = 3
ALIGNED = np.cos(np.radians(35))
STOCK_DEPTH, STOCK_FIT = 0.65, 3.0
"""The share of the way to a row within which the stock lies, and its log-odds in the middle."""


def layouts(spread: Spread, rules: HouseRules) -> Iterator[Layout | Advice]:
    faces = [face for face in spread.faces if face.look.let_go]
    for players, usual in PLAYERS.items():
        if 0 <= len(faces) - players <= MOST_STRAYS:
            for payoffs in combinations(faces, players):
                is_odd = rules.partners and players != PARTNERSHIP
                yield from _dealt(spread, payoffs, usual * (0.1 if is_odd else 1))
    for facing in spread.facing_rows:
        yield from _in_progress(spread, facing)


def _dealt(spread: Spread, payoffs: Sequence[Pile], usual: float) -> Iterator[Layout]:
    if not (ring := _ring(payoffs)):
        return
    middle, rows = ring
    seats = spread.seats(middle, rows)
    by_row = dict(zip(rows, payoffs, strict=True))
    roles = {Place(Role.PAYOFF, 0, s): by_row[complex(*way)].look for s, way in seats.items()}
    fit = sum(
        IN_A_ROW
        + 0.5
        - payoff.strayness
        - (log(abs(row) / USUAL_DEPTH_MM[len(rows)]) / 0.4) ** 2 / 2
        - (((payoff.at - middle) / row).imag * abs(row) / (0.7 * REACH_MM)) ** 4
        - (np.angle((payoff.axis / row) ** 4) / 4 / 0.2) ** 2 / 2
        for row, payoff in by_row.items()
    )
    stock, stock_fit, prior = _stock(spread, middle, rows)
    roles |= {STOCK: stock.look} if stock else {}
    yield Layout(
        "spite-and-malice", spread.plane, as_point(middle), seats, [roles],
        float(fit) + stock_fit, prior * usual, is_fresh=True,
    )  # fmt: skip


def _in_progress(spread: Spread, facing: Facing) -> Iterator[Layout]:
    """Either end of a row may be its pay-off pile."""
    rows = [row.best(1 + MOST_SIDES) for row in facing.rows]
    centres = facing.between(spread.faces, REACH_MM)
    centres = [pile for pile in centres if not pile.strayness or abs(facing.offset(pile)) < 200]
    centres, sides = centres[:MOST_CENTRES], [len(row.gains) - 1 for row in rows]
    if not centres and not any(sides):
        return
    ways = [facing.outward, -facing.outward]
    seats = spread.seats(facing.middle, ways)
    stock, stock_fit, prior = _stock(spread, facing.middle, ways)
    shared = {Place(Role.CENTRE, n): pile.look for n, pile in enumerate(centres, 1)}
    shared |= {STOCK: stock.look} if stock else {}
    choices = [
        _row_roles(seat, spread.from_the_left(list(rows[complex(*way) != ways[0]].gains), way))
        for seat, way in seats.items()
    ]
    roles = [
        shared | {place: pile.look for row in chosen for place, pile in row.items()}
        for chosen in product(*choices)
    ]
    # Each discard takes a turn, and an ace is seldom long in coming.
    prior *= 0.1 * 0.4 ** abs(sides[0] - sides[1]) * (1 if centres else 0.7 ** sum(sides))
    prior *= 1 if all(sides) else 0.1 ** (1 + (not any(sides)))
    fit = sum(row.fit for row in rows) + stock_fit + IN_A_ROW * len(centres)
    middle = as_point(facing.middle)
    yield Layout("spite-and-malice", spread.plane, middle, seats, roles, fit, prior, is_fresh=False)


def _row_roles(seat: Seat, row: list[Pile]) -> list[dict[Place, Pile]]:
    return [
        {Place(Role.PAYOFF, 0, seat): payoff}
        | {Place(Role.SIDE, n, seat): pile for n, pile in enumerate(row, 1) if pile is not payoff}
        for payoff in dict.fromkeys((row[0], row[-1]))
    ]


def _stock(
    spread: Spread, middle: complex, rows: Sequence[complex]
) -> tuple[Pile | None, float, float]:
    """The back nearest the middle, its log-odds, and how usual it is to see these backs."""
    depths = {
        back: max(((back.at - middle) / row).real for row in rows)
        for back in spread.backs
        if back.look.let_go and abs(back.at - middle) < REACH_MM + abs(rows[0])
    }
    stock = min(depths, key=depths.__getitem__, default=None)
    others = [depth for back, depth in depths.items() if back is not stock]
    # A hand that was laid down lies by its player.
    prior = float(np.prod([0.03 if depth < 1.3 else 0.5 for depth in others]))
    if not stock or depths[stock] > STOCK_DEPTH:
        return None, 0, 0.04 * prior * (0.3 if stock else 1)
    return stock, STOCK_FIT - (depths[stock] / 0.35) ** 2 / 2, prior


def _ring(payoffs: Sequence[Pile]) -> tuple[complex, list[complex]] | None:
    """The middle, and the way from it to each row. A pay-off pile points at its player."""
    centres = np.array([as_point(pile.at) for pile in payoffs])
    axes = np.array([as_point(pile.axis) for pile in payoffs])
    mean = centres.mean(axis=0)
    offsets = centres - mean
    if len(payoffs) == 2 and abs(axes[0] @ axes[1]) > ALIGNED:
        axis = axes[0] + axes[1] * np.sign(axes[0] @ axes[1])
        axis /= np.linalg.norm(axis)
        lies_sideways = abs(offsets[0] @ axis) < LEAST_DEPTH_MM
        axes = np.array([axis[::-1] * (1, -1) if lies_sideways else axis] * 2)
    outward = axes * np.sign((offsets * axes).sum(axis=1))[:, None]
    if any(first @ second > ALIGNED for first, second in combinations(outward, 2)):
        return None
    # The point from which every row is equally far, or as nearly as can be.
    terms = np.column_stack([outward, np.ones(len(outward))])
    depths = (offsets * outward).sum(axis=1)
    shift = np.linalg.solve(terms.T @ terms + np.diag([0.02, 0.02, 0]), terms.T @ depths)[:2]
    depths -= outward @ shift
    if depths.min() < LEAST_DEPTH_MM:
        return None
    return complex(*(mean + shift)), [complex(*way) for way in outward * depths[:, None]]
