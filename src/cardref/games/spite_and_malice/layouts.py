"""How a table of Spite and Malice looks: a pay-off pile for each player, around a stock."""

from collections.abc import Iterator, Sequence
from itertools import chain, combinations, product
from math import log, prod
from typing import NamedTuple

import numpy as np

from cardref.events import Advice
from cardref.games.spread import IN_A_ROW, ON_A_BOX, PlacedPile, Row, Spread, as_point
from cardref.referee import HouseRules, Place, Role, Seat
from cardref.referee.spite_and_malice import PARTNERSHIP, STOCK
from cardref.tracking.layout import Layout
from cardref.tracking.track import CardTrack

PLAYERS = {2: 1, 3: 0.2, 4: 0.2, 5: 0.05, 6: 0.05}
"""How usual each number is."""
USUAL_DEPTH_MM = {2: 150, 3: 260, 4: 280, 5: 360, 6: 420}
LEAST_DEPTH_MM, REACH_MM, BEHIND_MM = 62, 330, 30
MOST_STRAYS, MOST_TO_JOIN = 3, 4
CROWDED_CENTRE = 6
"""The most stacks that are looked for, where there may be any number."""
CENTRE_DEPTH, STRAY_REACH_MM = 0.55, 200
ALIGNED = np.cos(np.radians(35))
STOCK_DEPTH, STOCK_FIT = 0.65, 3.0
"""The share of the way to a row within which the stock lies, and its log-odds in the middle."""


class Ring(NamedTuple):
    middle: complex
    ways: list[complex]
    """The shortest way from the middle to each row."""

    def depth(self, pile: PlacedPile) -> float:
        """0 in the middle, and 1 in a row."""
        return max(((pile.at - self.middle) / way).real for way in self.ways)


def layouts(spread: Spread, rules: HouseRules) -> Iterator[Layout | Advice]:
    faces = [face for face in spread.faces if face.track.let_go]
    plain = sum(not face.strayness and not face.track.is_crowded for face in faces)
    for players, usual in PLAYERS.items():
        prior = usual * (0.1 if rules.partners and players != PARTNERSHIP else 1)
        if plain - players <= MOST_STRAYS and len(faces) <= 2 * players + MOST_STRAYS:
            for payoffs in combinations(faces, players):
                if ring := _ring(payoffs):
                    yield _dealt(spread, payoffs, ring, prior)
        for rows, ring in _rings_of_rows(spread, players, rules):
            yield from _in_progress(spread, rows, ring, prior, rules)


def _dealt(spread: Spread, payoffs: Sequence[PlacedPile], ring: Ring, usual: float) -> Layout:
    middle, ways = ring
    seats = spread.seats(middle, ways)
    by_way = dict(zip(ways, payoffs, strict=True))
    roles = {Place(Role.PAYOFF, 0, s): by_way[complex(*way)].track for s, way in seats.items()}
    fit = _depth_fit(ways) + sum(
        IN_A_ROW
        + 0.5
        - max(payoff.strayness, ON_A_BOX * payoff.track.is_crowded)
        - (((payoff.at - middle) / way).imag * abs(way) / (0.7 * REACH_MM)) ** 4
        - (np.angle((payoff.axis / way) ** 4) / 4 / 0.2) ** 2 / 2
        for way, payoff in by_way.items()
    )
    stock, stock_fit, prior = _stock(spread, ring)
    roles |= {STOCK: stock.track} if stock else {}
    return Layout(
        "spite-and-malice", spread.plane, as_point(middle), seats, [roles],
        float(fit) + stock_fit, prior * usual, is_fresh=True, names_the_game=stock is not None,
    )  # fmt: skip


def _rings_of_rows(
    spread: Spread, players: int, rules: HouseRules
) -> Iterator[tuple[Sequence[Row], Ring]]:
    """The ways in which a row for each player can lie around one middle."""
    if players == 2:
        for facing in spread.facing_rows:
            yield facing.rows, Ring(facing.middle, [facing.outward, -facing.outward])
    elif players <= MOST_TO_JOIN and spread.backs:
        for rows in combinations(spread.rows, players):
            piles = [pile for row in rows for pile in row.gains]
            is_most = len(spread.faces) - len(piles) <= _centres_in(rules) + MOST_STRAYS + players
            if is_most and len(set(piles)) == len(piles) and (ring := _ring(rows)):
                yield rows, ring


def _in_progress(
    spread: Spread, rows: Sequence[Row], ring: Ring, usual: float, rules: HouseRules
) -> Iterator[Layout]:
    middle, ways = ring
    by_way = {way: row.best(1 + rules.side_stacks) for way, row in zip(ways, rows, strict=True)}
    centres = _centres(spread, rows, ring)[: _centres_in(rules)]
    sides = [len(row.gains) - 1 for row in by_way.values()]
    if not centres and not any(sides):
        return
    seats = spread.seats(middle, ways)
    stock, stock_fit, prior = _stock(spread, ring)
    shared = {STOCK: stock.track} if stock else {}
    choices = [
        _row_roles(seat, spread.from_the_left(list(by_way[complex(*way)].gains), way))
        for seat, way in seats.items()
    ]
    # To keep the choices few, more than two players are taken to lay out their rows alike.
    chosen = product(*choices) if len(seats) == 2 else zip(*choices, strict=True)
    own = [dict(chain(*each)) for each in dict.fromkeys(chosen)]
    roles = [centre | shared | each for centre in _centre_roles(centres) for each in own]
    # Each discard takes a turn, and an ace is seldom long in coming.
    prior *= 0.1 * 0.4 ** (max(sides) - min(sides)) * (1 if centres else 0.7 ** sum(sides))
    prior *= 1 if all(sides) else 0.3 if any(sides) else 0.03
    fit = sum(row.fit for row in by_way.values()) + _depth_fit(ways)
    fit += stock_fit + IN_A_ROW * len(centres)
    yield Layout(
        "spite-and-malice", spread.plane, as_point(middle), seats, roles,
        fit, prior * usual, is_fresh=False, names_the_game=stock is not None and bool(centres),
    )  # fmt: skip


def _centres(spread: Spread, rows: Sequence[Row], ring: Ring) -> list[PlacedPile]:
    """The piles in the middle of the table, with the nearest to it first."""
    free = (pile for pile in spread.faces if not any(pile in row.gains for row in rows))
    gaps = {pile: abs(pile.at - ring.middle) for pile in free if ring.depth(pile) < CENTRE_DEPTH}
    near = (pile for pile in gaps if gaps[pile] < (STRAY_REACH_MM if pile.strayness else REACH_MM))
    return sorted(near, key=gaps.__getitem__)


def _centre_roles(centres: Sequence[PlacedPile]) -> list[dict[Place, CardTrack]]:
    """An ace of spades that nobody was seen to play may be a stack, or the picture on the box."""
    stacks = {Place(Role.CENTRE, n): pile for n, pile in enumerate(centres, 1)}
    # The strays that are sure count up from 1.
    aside = {Place(Role.ASIDE, -at.number) if p.strayness else at: p for at, p in stacks.items()}
    ways = [stacks] if aside == stacks else [stacks, aside]
    return [{place: pile.track for place, pile in way.items()} for way in ways]


def _centres_in(rules: HouseRules) -> int:
    return rules.centre_stacks or CROWDED_CENTRE


def _row_roles(seat: Seat, row: list[PlacedPile]) -> list[tuple[tuple[Place, CardTrack], ...]]:
    """Either end of a row may be its pay-off pile."""
    payoff = Place(Role.PAYOFF, 0, seat)
    sides = {Place(Role.SIDE, n, seat): pile for n, pile in enumerate(row, 1)}
    return [
        tuple((payoff if pile is end else side, pile.track) for side, pile in sides.items())
        for end in (row[0], row[-1])
    ]


def _depth_fit(ways: Sequence[complex]) -> float:
    """The log-odds that rows lie this far from the middle, beside the usual distance."""
    return -sum((log(abs(way) / USUAL_DEPTH_MM[len(ways)]) / 0.4) ** 2 / 2 for way in ways)


def _stock(spread: Spread, ring: Ring) -> tuple[PlacedPile | None, float, float]:
    """The back nearest the middle, its log-odds, and how usual it is to see these backs."""
    reach = REACH_MM + abs(ring.ways[0])
    lying = (back for back in spread.backs if back.track.let_go and not back.is_cut_off)
    depths = {back: ring.depth(back) for back in lying if abs(back.at - ring.middle) < reach}
    stock = min(depths, key=depths.__getitem__, default=None)
    # A player's hand lies behind the row.
    behind = 1 + BEHIND_MM / abs(ring.ways[0])
    prior = prod(0.03 if depths[back] < behind else 0.5 for back in depths if back is not stock)
    if not stock:
        return None, 0, 0.04 * prior
    # It lies beside the centre stacks, and among more than two that is towards somebody's row.
    off = max(depths[stock] - (CENTRE_DEPTH / 2 if len(ring.ways) > 2 else 0), 0)
    if off > STOCK_DEPTH:
        return None, 0, 0.012 * prior
    return stock, STOCK_FIT - (off / 0.35) ** 2 / 2, prior


def _ring(payoffs: Sequence[PlacedPile] | Sequence[Row]) -> Ring | None:
    """The ring that these piles or rows lie on, if any. Each points at its player."""
    least_gap = USUAL_DEPTH_MM[len(payoffs)] * 0.7
    if any(abs(a - b) < least_gap for a, b in combinations((each.at for each in payoffs), 2)):
        return None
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
    return Ring(complex(*(mean + shift)), [complex(*way) for way in outward * depths[:, None]])
