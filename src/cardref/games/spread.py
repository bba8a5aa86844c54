"""The piles on a table, measured on its plane, and the rows that they form."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from cardref.calibration.plane import Plane
from cardref.referee import Card, Rank, Seat, Suit
from cardref.tracking.layout import seated
from cardref.tracking.track import CardTrack
from cardref.vision import quads
from cardref.vision.sighting import Scene
from cardref.vision.suppression import suppressed
from cardref.vision.types import Millimetres, in_millimetres

IN_A_ROW = 3.0
"""The log-odds for a card that lies just where a row would have it, against a stray."""
ON_A_BOX = 2.0
"""Less these for an ace of spades, which boxes show, and for what may be a joker or a fan."""
ROW_SPREAD_MM, ROW_REACH_MM, ROW_TWIST = 26, 260, np.radians(20)
LEAST_GAP_MM, MOST_GAP_MM = 165, 650
MOST_SKEW = np.radians(35)
MOST_ROWS = 14
_ANGLES = np.radians(np.arange(0, 180, 10))


@dataclass(frozen=True, eq=False)
class PlacedPile:
    track: CardTrack
    at: complex
    """Its middle on the table, in millimetres."""
    axis: complex
    """Along the card, of length one."""
    is_cut_off: bool
    """By the edge of the picture, as a card is that a player holds."""

    @cached_property
    def strayness(self) -> float:
        """The log-odds, by its looks alone, that it is no part of the game."""
        card = self.track.reading.named if self.track.reading else None
        is_odd = card is not None and (card == Card(Rank.ACE, Suit.SPADES) or not card.rank)
        is_in_a_fan = self.track.is_crowded and self.track.let_go < self.track.frames / 2
        return ON_A_BOX * (is_odd or is_in_a_fan or self.is_cut_off)


@dataclass(frozen=True)
class Row:
    gains: dict[PlacedPile, float]
    """For each pile, the log-odds that it belongs here."""
    axis: complex
    """Across the row."""

    @cached_property
    def at(self) -> complex:
        return sum(pile.at for pile in self.gains) / len(self.gains)

    @cached_property
    def fit(self) -> float:
        return sum(self.gains.values())

    def of(self, piles: Iterable[PlacedPile]) -> "Row":
        """With only these of its piles."""
        return Row({pile: self.gains[pile] for pile in piles}, self.axis)

    def of_one_deck(self) -> "Row":
        """Of two that are plainly one card, the other is where it just lay, or is the box."""
        order = sorted(self.gains, key=lambda pile: (-pile.track.last_seen, -self.gains[pile]))
        return self.of(suppressed(order, _are_twins))

    def best(self, piles: int) -> "Row":
        """Without the piles beyond this many that belong least, and are farthest out."""
        order = sorted(self.gains, key=lambda pile: abs(pile.at - self.at) / 100 - self.gains[pile])
        return self.of(order[:piles])

    def is_part_of(self, whole: "Row") -> bool:
        rest = whole.gains.keys() - self.gains.keys()
        is_aligned = abs(np.angle((self.axis / whole.axis) ** 2)) / 2 < MOST_SKEW
        is_inside = self.gains.keys() <= whole.gains.keys()
        return bool(is_aligned and is_inside) and not all(pile.strayness for pile in rest)


@dataclass(frozen=True)
class Facing:
    """Two rows that face each other."""

    rows: tuple[Row, Row]
    middle: complex
    outward: complex
    """The shortest way from the middle to the first row."""

    def offset(self, pile: PlacedPile) -> complex:
        """From the middle, in millimetres: towards the first row, and along the rows."""
        return (pile.at - self.middle) * abs(self.outward) / self.outward

    def between(self, piles: Sequence[PlacedPile], reach: float) -> list[PlacedPile]:
        """Those in the centre, within `reach` of its middle, with the nearest first."""
        depth, in_rows = 0.55 * abs(self.outward), self.rows[0].gains | self.rows[1].gains
        offsets = {pile: self.offset(pile) for pile in piles if pile not in in_rows}
        inside = (p for p, at in offsets.items() if abs(at.real) < depth and abs(at.imag) < reach)
        return sorted(inside, key=lambda pile: abs(offsets[pile]))


class Spread:
    """The top card of every pile that lies flat on the table."""

    def __init__(self, tops: Sequence[CardTrack], scene: Scene, *, jokers: bool) -> None:
        """`tops` must have a card that no hand holds. Without `jokers`, those are left out."""
        self.mirrored, lying = scene.mirrored, [top for top in tops if top.let_go]
        # A thick stock's outline may take in its side.
        faces = [top for top in lying if top.reading]
        self.plane = Plane.fit(np.array([top.quad for top in (faces if faces[1:] else lying)]))
        self.faces: list[PlacedPile] = []
        self.backs: list[PlacedPile] = []
        for top in tops:
            corners = self.plane.to_table(top.quad)
            along = complex(*quads.sides(corners)[1])
            is_cut_off = bool((top.quad < 0).any() or (top.quad > scene.size).any())
            pile = PlacedPile(top, complex(*corners.mean(axis=0)), along / abs(along), is_cut_off)
            if not top.reading:
                sizes = np.linalg.norm(quads.sides(corners), axis=1) / quads.CARD_MM
                if sizes.min() > 0.75 and sizes.max() < 1.8:
                    self.backs.append(pile)
            elif self.plane.holds(top.quad) and (jokers or top.reading.named.rank != Rank.JOKER):
                self.faces.append(pile)

    def seats(self, middle: complex, outward: Sequence[complex]) -> dict[Seat, Millimetres]:
        ways = [as_point(way) for way in outward]
        return seated(self.plane, as_point(middle), ways, mirrored=self.mirrored)

    def from_the_left(self, piles: Sequence[PlacedPile], way: Millimetres) -> list[PlacedPile]:
        """As the player sees them who sits that way from the middle."""
        side = 1 if self.mirrored else -1
        return sorted(piles, key=lambda pile: side * (pile.at / complex(*way)).imag)

    @cached_property
    def facing_rows(self) -> list[Facing]:
        return facing_pairs(self.rows)

    @cached_property
    def rows(self) -> list[Row]:
        return self.rows_of(self.faces)

    def rows_of(self, piles: Sequence[PlacedPile]) -> list[Row]:
        """With the best first."""
        best: dict[frozenset[PlacedPile], Row] = {}
        for row in sorted(self._bands(piles), key=lambda row: row.fit):
            best[frozenset(row.gains)] = row
            if plain := [pile for pile in row.gains if not pile.strayness]:
                best[frozenset(plain)] = row.of(plain)
        rows = sorted(best.values(), key=lambda row: -row.fit)
        # A row that is only a part of a better one would crowd out the short row opposite.
        wholes = [row for n, row in enumerate(rows) if not any(map(row.is_part_of, rows[:n]))]
        return wholes[:MOST_ROWS]

    @staticmethod
    def _bands(piles: Sequence[PlacedPile]) -> Iterator[Row]:
        """The best row through each pile, at each of a few angles."""
        at, axes = np.array([(pile.at, pile.axis) for pile in piles]).reshape(-1, 2).T
        across = np.exp(1j * _ANGLES)[:, None, None]
        offsets = (at - at[:, None]) / across
        twists = np.abs(np.angle((axes / across) ** 2)) / 2
        # Cards mostly point at their player, but a row may be dealt sideways.
        sideways = -1.2 - ((np.pi / 2 - twists) / ROW_TWIST) ** 2 / 2
        pointing = np.maximum(-((twists / ROW_TWIST) ** 2) / 2, sideways)
        gains = IN_A_ROW + pointing - (offsets.real / ROW_SPREAD_MM) ** 2 / 2
        gains -= np.array([pile.strayness for pile in piles]) * (gains > ON_A_BOX / 2) / 2
        gains[(gains < 0) | (np.abs(offsets.imag) > ROW_REACH_MM)] = 0
        for anchor, angles in enumerate(np.argsort(-gains.sum(axis=2), axis=0)[:4].T):
            for angle in angles:
                pairs = zip(piles, gains[angle, anchor].tolist(), strict=True)
                if members := {pile: gain for pile, gain in pairs if gain}:
                    yield Row(members, complex(across[angle, 0, 0]))


def as_point(at: complex) -> Millimetres:
    return in_millimetres([at.real, at.imag])


def facing_pairs(rows: Iterable[Row]) -> list[Facing]:
    return [facing for pair in combinations(rows, 2) if (facing := _facing(*pair))]


def _are_twins(pile: PlacedPile, other: PlacedPile) -> bool:
    return pile.track.is_plain and other.track.is_plain and pile.track.is_same_card(other.track)


def _facing(first: Row, second: Row) -> Facing | None:
    skew = float(np.angle((second.axis / first.axis) ** 2)) / 2
    axis = first.axis * complex(np.exp(0.5j * skew))
    gap = ((first.at - second.at) / axis).real
    if abs(skew) > MOST_SKEW or not LEAST_GAP_MM < abs(gap) < MOST_GAP_MM:
        return None
    if first.gains.keys() & second.gains.keys():
        return None
    return Facing((first, second), (first.at + second.at) / 2, axis * gap / 2)
