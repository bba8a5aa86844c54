"""Teaches the deal of Spit. It goes across the row, so that each pass has a look of its own."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from cardref.events import Hint
from cardref.games.spit.layouts import CENTRE_REACH_MM, NEIGHBOUR_MM
from cardref.games.spread import PlacedPile, Spread, facing_pairs
from cardref.games.teaching import Dealing, DealStep, Spot, hint, is_face_up, lying
from cardref.referee import HouseRules, Seat
from cardref.referee.spit_cards import piles_in_row

EXAMPLES = ("7H", "QS", "3D", "9C", "AH"), ("4S", "TD", "KC", "6H", "2S")
PITCH, DEPTH = 1.25, 1.7
"""Of the picture's rows."""
IN_THE_WAY_MM = 90
"""From the middle. Spit cards may lie beyond that."""
WIDEST_GAP = 1.6
"""Of the usual one in a row. A pile that lies further off is no part of it."""


class SpitDealing(Dealing):
    def __init__(self, rules: HouseRules) -> None:
        self._piles = piles_in_row(rules)
        self._passes = Counter[Seat]()
        """Those that each player has been seen to make. One may be ahead of the other."""
        self._nearly_done: set[Seat] = set()
        super().__init__(rules)

    def faults(self, spread: Spread, step: int) -> list[Hint]:
        faces, backs = lying(spread, cut_off=True)
        piles = [*faces, *backs]
        pairs = facing_pairs(spread.rows_of(piles))
        facing = max(pairs, key=lambda each: sum(row.fit for row in each.rows), default=None)
        if not facing or max(len(row.gains) for row in facing.rows) < self._piles - 2:
            is_begun = len(piles) >= self._piles - 1
            return [hint("spit.no_rows") if is_begun else self.steps[step].instruction]
        if facing.between(faces, CENTRE_REACH_MM) or facing.between(piles, IN_THE_WAY_MM):
            return [hint("spit.clear_the_middle")]
        faults = []
        for row, way in zip(facing.rows, (facing.outward, -facing.outward), strict=True):
            in_order = sorted(row.gains, key=lambda pile: (pile.at / way).imag)
            shown = list(map(is_face_up, _without_outliers(in_order)))
            faults.append(self._fault(self._seat_of(spread, facing.middle, way), shown, step))
        is_unbegun = all(each and each.topic == "spit.next_pile" for each in faults)
        return [self.steps[step].instruction] if is_unbegun else list(filter(None, faults))

    def briefing(self) -> Iterator[Hint]:
        yield hint("spit.briefing")
        yield hint("order_in_a_ring" if self.rules.wrap else "order")
        if self.rules.play_equal:
            yield hint("equal")
        if self.rules.alternate_colours:
            yield hint("spit.colours")

    def _fault(self, seat: Seat, shown: list[bool], step: int) -> Hint | None:
        """`shown` says which piles of a row are face up. It may be dealt from either end."""
        faces, is_last = sum(shown), step == len(self.steps) - 1
        if is_last and [True] * self._piles in (shown[:faces], shown[-faces:]):
            return None  # with the spit cards at its end
        if len(shown) != self._piles:
            topic = "spit.short_row" if len(shown) < self._piles else "spit.long_row"
            return hint(topic, seat, count=self._piles)
        if len(self.steps) == 1:
            return hint("spit.all_face_up", seat)
        # Whoever knows the deal may make it pile by pile, and also ends on a face-down one.
        if faces == self._piles and seat in self._nearly_done:
            return None
        if faces == self._piles - 1 and not (shown[0] and shown[-1]):
            self._nearly_done.add(seat)
        if faces > max(self._passes[seat], step) + 1:
            return hint("spit.too_many_up", seat, count=step + 1)
        if not (all(shown[:faces]) or all(shown[-faces:])) and faces:
            return hint("spit.wrong_pile_up" if step else "spit.first_card_up", seat)
        self._passes[seat] = max(self._passes[seat], faces)
        return (
            None if faces > step else hint("spit.next_pile" if step else "spit.first_card_up", seat)
        )

    def _steps(self) -> Iterator[DealStep]:
        piles = self._piles
        if self.rules.layout == "row-of-four":
            row = [Spot(self._x(n), DEPTH, 1, EXAMPLES[0][n], is_new=True) for n in range(piles)]
            yield DealStep(hint("spit.deal_four"), _with_the_other_row(row))
            return
        for done in range(piles):
            row = [
                Spot(self._x(n), DEPTH, min(n, done) + 1, face if n <= done else None, n >= done)
                for n, face in enumerate(EXAMPLES[0][:piles])
            ]
            topic = "spit.deal_last" if done == piles - 1 else f"spit.deal_{done + 1}"
            yield DealStep(hint(topic, count=None if done else piles), _with_the_other_row(row))

    def _x(self, pile: int) -> float:
        return PITCH * (pile - (self._piles - 1) / 2)


def _with_the_other_row(row: list[Spot]) -> list[Spot]:
    return [*row, *map(Spot.opposite, row, EXAMPLES[1])]


def _without_outliers(row: Sequence[PlacedPile]) -> Sequence[PlacedPile]:
    """The longest run of neighbours: the rest of the pack may have been put down nearby."""
    gaps = [abs(right.at - left.at) for left, right in pairwise(row)]
    widest = max(NEIGHBOUR_MM, WIDEST_GAP * median(gaps or [0]))
    cuts = [0, *(number for number, gap in enumerate(gaps, 1) if gap > widest), len(row)]
    return max((row[start:end] for start, end in pairwise(cuts)), key=len)
