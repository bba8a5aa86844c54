"""Teaches the deal of Speed: the draw piles, the line between them, and the first two cards."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from cardref.events import Hint
from cardref.games.speed.layouts import DRAW_DEPTHS_MM, DRAW_REACH_MM, USUAL_DEPTH_MM
from cardref.games.spread import PlacedPile, Row, Spread
from cardref.games.teaching import Dealing, DealStep, Spot, hint, is_face_up, lying
from cardref.referee import Rank
from cardref.referee.speed import DRAW_PILE, DRAW_PILE_WITH_JOKERS, HAND_SIZE
from cardref.tracking.layout import Layout

DRAW_PILES, THE_LINE, FIRST_CARDS = range(3)
SIDE_PILE = 5
TURNED = [False, True, True, False]
"""Which piles of the line are face up, when play begins."""


class SpeedDealing(Dealing):
    starts_at_once = True

    def faults(self, spread: Spread, step: int) -> list[Hint]:
        faces, backs = lying(spread)
        unbegun = [self.steps[step].instruction]
        if faces and step < FIRST_CARDS:
            return [hint("speed.face_down")]
        if step == DRAW_PILES:
            return [] if len(backs) > 1 else [hint("speed.two_draw_piles")] if backs else unbegun
        line = next(iter(spread.rows_of([*faces, *backs])), None)
        if not line or len(line.gains) < len(TURNED) - 1:
            return unbegun
        if len(line.gains) != len(TURNED):
            return [hint("speed.line", count=len(line.gains))]
        if step == THE_LINE:
            return list(self._missing_draw_piles(spread, line, backs))
        shown = list(map(is_face_up, sorted(line.gains, key=lambda e: (e.at / line.axis).imag)))
        if shown[0] or shown[-1]:
            return [hint("speed.side_pile_up")]
        return [] if shown == TURNED else [hint("speed.other_card")] if any(shown) else unbegun

    def briefing(self) -> Iterator[Hint]:
        yield from (hint("speed.briefing"), hint("order_in_a_ring"))
        if self.rules.play_equal:
            yield hint("equal")
        if self.rules.jokers_wild:
            yield hint("wild", ranks=[Rank.JOKER])

    def as_dealt(self, layout: Layout) -> Layout:
        """By its look alone, a game that has begun is hard to tell from one that has not."""
        return replace(layout, is_fresh=True)

    def _missing_draw_piles(
        self, spread: Spread, line: Row, backs: Sequence[PlacedPile]
    ) -> Iterator[Hint]:
        nearest, farthest = DRAW_DEPTHS_MM
        for way in (line.axis, -line.axis):
            seat = self._seat_of(spread, line.at, way * USUAL_DEPTH_MM)
            offsets = ((back.at - line.at) / way for back in backs if back not in line.gains)
            if not any(
                nearest < at.real < farthest and abs(at.imag) < DRAW_REACH_MM for at in offsets
            ):
                yield hint("speed.no_draw_pile", seat)

    def _steps(self) -> Iterator[DealStep]:
        count = DRAW_PILE_WITH_JOKERS if self.rules.jokers_wild else DRAW_PILE
        own = [Spot(0, 1.9, count), Spot(-1.6, 1.8, HAND_SIZE, is_held=True)]
        side, single = Spot(2, 0, SIDE_PILE), Spot(0.65, 0)
        for instruction, old, new in (
            (hint("speed.deal_1", count=count), [], own),
            (hint("speed.deal_2"), own, [side, single]),
            (hint("speed.deal_3"), [*own, side], [single._replace(face="5H")]),
        ):
            near = [*old, *(spot._replace(is_new=True) for spot in new)]
            yield DealStep(instruction, [*near, *(spot.opposite("JC") for spot in near)])
