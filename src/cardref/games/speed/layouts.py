"""How a table of Speed looks: four piles in a line, and a draw pile on each side of that."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import inf, log, prod

from cardref.games.spread import PlacedPile, Spread, as_point
from cardref.referee import HouseRules, Place, Role
from cardref.referee.racing import CENTRES
from cardref.tracking.layout import Layout

PITCH_MM, PITCH_SPREAD, OFF_LINE_MM = 100, 0.3, 30
"""Between two piles of the line, the spread of its logarithm, and how far they lie out of line."""
DRAW_DEPTHS_MM, DRAW_REACH_MM, USUAL_DEPTH_MM = (65, 340), 340, 170
IN_THE_LINE, A_DRAW_PILE = 4.5, 2.0
"""The log-odds for a pile that lies just where it should, against a stray."""
A_STRAY, ANOTHER_FACE, ONE_SIDE_PILE, JOINED = 0.5, 0.02, 0.01, 0.1
"""How usual it is to find a stray or another face, to see one side pile, and to come late."""


def layouts(spread: Spread, _: HouseRules) -> Iterator[Layout]:
    for centres in combinations([face for face in spread.faces if face.track.let_go], 2):
        first, second = centres
        along = (second.at - first.at) / abs(second.at - first.at or 1)
        if _neighbour_fit(first, second, along) > 0:
            ends = (_beside(first, -along, spread.backs), _beside(second, along, spread.backs))
            if sides := dict(filter(None, ends)):
                yield _layout(spread, centres, sides)


def _neighbour_fit(pile: PlacedPile, other: PlacedPile, along: complex) -> float:
    step = (other.at - pile.at) / along if along else 0j
    if step.real <= 0:
        return -inf
    errors = log(step.real / PITCH_MM) / PITCH_SPREAD, step.imag / OFF_LINE_MM
    return IN_THE_LINE - sum(error**2 for error in errors) / 2


def _beside(
    centre: PlacedPile, along: complex, backs: Sequence[PlacedPile]
) -> tuple[PlacedPile, float] | None:
    """The side pile that lies this way from a centre pile, with its log-odds."""
    fits = [(back, _neighbour_fit(centre, back, along)) for back in backs]
    return max((pair for pair in fits if pair[1] > 0), key=lambda pair: pair[1], default=None)


def _layout(
    spread: Spread, centres: Sequence[PlacedPile], sides: dict[PlacedPile, float]
) -> Layout:
    middle = (centres[0].at + centres[1].at) / 2
    ends = max(combinations([*centres, *sides], 2), key=lambda two: abs(two[0].at - two[1].at))
    along = (ends[1].at - ends[0].at) / abs(ends[1].at - ends[0].at)
    seats = spread.seats(middle, [way * along * USUAL_DEPTH_MM for way in (1j, -1j)])
    in_order = spread.from_the_left(centres, next(iter(seats.values())))
    roles = dict(zip(CENTRES, in_order, strict=True))
    roles |= {Place(Role.STOCK, number): side for number, side in enumerate(sides, 1)}
    for seat, way in seats.items():
        outward = complex(*way) / USUAL_DEPTH_MM
        for back in sorted(spread.backs, key=lambda back: -abs(back.at - middle)):
            at = (back.at - middle) / outward
            if DRAW_DEPTHS_MM[0] < at.real < DRAW_DEPTHS_MM[1] and abs(at.imag) < DRAW_REACH_MM:
                roles[Place(Role.STOCK, 0, seat)] = back
    draw_piles = len(roles) - len(centres) - len(sides)
    fit = sum(IN_THE_LINE - pile.strayness / 2 for pile in centres) + sum(sides.values())
    is_fresh = not any(pile.track.is_crowded for pile in centres)
    lying = (p for p in (*spread.faces, *spread.backs) if p.track.let_go and not p.track.is_crowded)
    others = (pile for pile in lying if pile not in roles.values())
    prior = prod(A_STRAY if p.strayness or not p.track.reading else ANOTHER_FACE for p in others)
    if len(sides) < len(CENTRES):  # unless both draw piles show, it may be another game's stock
        prior *= JOINED if draw_piles == len(seats) else ONE_SIDE_PILE
    return Layout(
        game="speed",
        plane=spread.plane,
        middle=as_point(middle),
        rows=seats,
        roles=[{place: pile.track for place, pile in roles.items()}],
        fit=fit + A_DRAW_PILE * draw_piles,
        prior=prior if is_fresh else prior * JOINED,
        is_fresh=is_fresh,
    )
