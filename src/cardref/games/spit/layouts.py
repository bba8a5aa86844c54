"""How a table of Spit looks: two facing rows, with the spit cards anywhere or nowhere."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from cardref.events import Advice
from cardref.games.spread import ROW_SPREAD_MM, Facing, PlacedPile, Row, Spread, as_point
from cardref.referee import HouseRules, Place, Role
from cardref.referee.racing import CENTRES
from cardref.referee.spit_cards import piles_in_row
from cardref.tracking.layout import Layout

IN_THE_CENTRE, CENTRE_SPREAD_MM, CENTRE_REACH_MM = 4.5, 70, 190
"""The log-odds for a card in the very middle against a stray, and how they fall off."""
ROW_SHIFT_MM = 110
"""By which the middles of two rows are usually out of line."""
STOCK_REACH_MM = 400
NEIGHBOUR_MM = 110
FEWEST_IN_A_ROW = 3
"""Piles. Fewer that face a row are as like a hand of poker, unless a handicap is set."""
DEALING = 30.0
"""Seconds within which the piles of one deal appear."""


def layouts(spread: Spread, rules: HouseRules) -> Iterator[Layout | Advice]:
    full = piles_in_row(rules)
    for facing in spread.facing_rows:
        rows = _of_one_deal([row.of_one_deck() for row in facing.rows])
        if not all(row.gains for row in rows):
            continue
        for most in (full, full + 1):
            if most == full or any(len(row.gains) >= most for row in rows):
                first, second = (row.best(most) for row in rows)
                trimmed = replace(facing, rows=(first, second), middle=(first.at + second.at) / 2)
                yield from _readings(spread, trimmed, rules)


def _of_one_deal(rows: Sequence[Row]) -> list[Row]:
    """Without what may be the box or a joker, and lay there long before any other card."""
    laid = [pile.track.lain_since for row in rows for pile in row.gains if not pile.strayness]
    began_at = min(laid, default=0) - DEALING
    return [row.of(pile for pile in row.gains if pile.track.lain_since > began_at) for row in rows]


def _readings(spread: Spread, facing: Facing, rules: HouseRules) -> Iterator[Layout | Advice]:
    full, sizes = piles_in_row(rules), sorted(len(row.gains) for row in facing.rows)
    is_telling = sizes[0] >= FEWEST_IN_A_ROW or bool(rules.handicap)
    centres = facing.between(spread.faces, CENTRE_REACH_MM)
    if any(_has_unturned(spread, row, full) for row in facing.rows):
        if not centres and sizes[0] >= full - 2:
            yield Advice.FACE_DOWN
    elif sizes[1] >= full and sizes[0] <= full:  # one player has half the deck, and so a full row
        prior = 1 if sizes == [full, full] else _odd_deal(facing, full)
        yield replace(_layout(spread, facing, [], prior), names_the_game=is_telling)
    if centres and sizes[1] <= full:
        names = {str(p.track.reading.likeliest()) for p in spread.faces if p.track.reading}
        twins = len(spread.faces) - len(names)
        # Spit keeps its rows full for as long as it can, and has one deck.
        prior = 0.1 * 0.45 ** (2 * full - sum(sizes)) * 0.2**twins * 0.01 ** (len(centres) > 2)
        joined = _layout(spread, facing, centres[: len(CENTRES)], prior)
        yield replace(joined, names_the_game=is_telling)


def _odd_deal(facing: Facing, full: int) -> float:
    """A row that is short for want of cards, or a pile too long."""
    long = next((row for row in facing.rows if len(row.gains) > full), None)
    if not long:
        return 0.03
    # A pile that lies apart, or that lay there before the deal, is a stray.
    along = sorted((pile.at / long.axis).imag for pile in long.gains)
    times = [pile.track.lain_since for pile in long.gains]
    is_one_row = all(right - left < NEIGHBOUR_MM for left, right in pairwise(along))
    return 0.15 if is_one_row and 0 < max(times) - min(times) < DEALING else 0.001


def _has_unturned(spread: Spread, row: Row, full: int) -> bool:
    return len(row.gains) < full and any(
        abs(((back.at - row.at) / row.axis).real) < 1.5 * ROW_SPREAD_MM
        and min(abs(back.at - pile.at) for pile in row.gains) < NEIGHBOUR_MM
        for back in spread.backs
    )


def _layout(spread: Spread, facing: Facing, centres: Sequence[PlacedPile], prior: float) -> Layout:
    seats = spread.seats(facing.middle, [facing.outward, -facing.outward])
    stocks = [back for back in spread.backs if abs(facing.offset(back)) < STOCK_REACH_MM]
    in_order = spread.from_the_left(centres, next(iter(seats.values())))
    roles = {Place(Role.CENTRE, number): pile.track for number, pile in enumerate(in_order, 1)}
    roles |= {Place(Role.STOCK, number): pile.track for number, pile in enumerate(stocks, 1)}
    for seat, way in seats.items():
        row = spread.from_the_left(list(facing.rows[complex(*way) != facing.outward].gains), way)
        roles |= {Place(Role.ROW, number, seat): pile.track for number, pile in enumerate(row, 1)}
    shift = ((facing.rows[0].at - facing.middle) / facing.outward).imag * abs(facing.outward) * 2
    fit = sum(row.fit for row in facing.rows) - (shift / ROW_SHIFT_MM) ** 2 / 2
    errors = {pile: abs(facing.offset(pile)) / CENTRE_SPREAD_MM for pile in centres}
    fit += sum(IN_THE_CENTRE - 1.5 * pile.strayness - errors[pile] ** 2 / 2 for pile in centres)
    fit += 1.5 * min(len(stocks), 2)
    middle = as_point(facing.middle)
    return Layout("spit", spread.plane, middle, seats, [roles], fit, prior, is_fresh=not centres)
