"""Teaches the deal of Spite and Malice: the stock, the pay-off piles and their top cards."""

from collections.abc import Iterator, Sequence

from cardref.events import Hint
from cardref.games.spite_and_malice.layouts import USUAL_DEPTH_MM, layouts
from cardref.games.spread import PlacedPile, Spread
from cardref.games.teaching import Dealing, DealStep, Spot, hint, lying
from cardref.referee.spite_and_malice import STOCK, cards_in_play, deck_of
from cardref.tracking.layout import Layout
from cardref.tracking.track import CardTrack

THE_STOCK, PAYOFF_PILES, TOP_CARDS = range(3)
PLAYERS = 2
THICK_PILE_MM = 62
"""A card's width. From a low camera, the foot of the stock can pass for another pile."""
STOCK_REACH_MM = 110
"""By which the stock's outline may stray, from its top card to its foot."""


class SpiteAndMaliceDealing(Dealing):
    _stock: CardTrack | None = None
    """As the first step left it."""

    def faults(self, spread: Spread, step: int) -> list[Hint]:
        faces, backs = lying(spread, one_pile_mm=THICK_PILE_MM)
        unbegun = [self.steps[step].instruction]
        if step == TOP_CARDS and faces:
            return self._faults_in_top_cards(spread, faces, backs)
        piles = len(faces) + len(backs) + self._has_lost_stock([*faces, *backs])
        if faces and (step == THE_STOCK or piles == 1):
            return [hint("spite.stock_down")]
        if step == THE_STOCK:
            self._stock = backs[0].track if backs else None
            return [] if backs else unbegun
        if len(faces) > PLAYERS:
            return [hint("spite.too_many_up")]
        if piles == PLAYERS:
            return [hint("spite.two_piles")]
        return [] if piles > PLAYERS and step == PAYOFF_PILES else unbegun

    def briefing(self) -> Iterator[Hint]:
        yield from (hint("spite.briefing"), hint("order"))
        if wild := self.rules.wild_ranks:
            yield hint("wild", ranks=sorted(wild))

    def _has_lost_stock(self, piles: Sequence[PlacedPile]) -> bool:
        """A low camera may lose sight of the thick stock, once there are nearer cards."""
        stock = self._stock
        return stock is not None and all(stock.distance(e.track) > STOCK_REACH_MM for e in piles)

    def _middle(self, spread: Spread, piles: Sequence[PlacedPile]) -> complex:
        if self._stock:
            return complex(*spread.plane.to_table(self._stock.quad).mean(axis=0))
        return sum(pile.at for pile in piles) / len(piles)

    def _faults_in_top_cards(
        self, spread: Spread, faces: Sequence[PlacedPile], backs: Sequence[PlacedPile]
    ) -> list[Hint]:
        if len(faces) > PLAYERS:
            return [hint("spite.too_many_up")]
        if len(faces) < PLAYERS:
            middle = self._middle(spread, [*faces, *backs])
            depth = ((middle - faces[0].at) / faces[0].axis).real
            if abs(depth) < USUAL_DEPTH_MM[PLAYERS] / 3:
                return [hint("spite.stock_down" if backs else "spite.two_piles")]
            return [hint("spite.turn_up", self._seat_of(spread, middle, depth * faces[0].axis))]
        found = (each for each in layouts(spread, self.rules) if isinstance(each, Layout))
        is_stock_lost = self._has_lost_stock(faces) and not backs
        is_dealt = any(e.is_fresh and (is_stock_lost or STOCK in e.roles[0]) for e in found)
        return [] if is_dealt else [hint("spite.opposite")]

    def _steps(self) -> Iterator[DealStep]:
        rules, cards = self.rules, cards_in_play(self.rules, PLAYERS)
        payoff, hand = Spot(-2, 1.8, rules.payoff), Spot(1.6, 1.8, rules.hand_size, is_held=True)
        stock = Spot(0, 0, cards - PLAYERS * (rules.payoff + rules.hand_size))
        yield DealStep(
            hint("spite.deal_1", count=cards // len(deck_of(rules))),
            [stock._replace(cards=cards, is_new=True)],
        )
        for instruction, near in (
            (hint("spite.deal_2", count=rules.payoff), [payoff._replace(is_new=True), hand]),
            (
                hint("spite.deal_3", count=rules.hand_size),
                [payoff._replace(face="9H", is_new=True), hand],
            ),
        ):
            yield DealStep(instruction, [stock, *near, *(spot.opposite("QC") for spot in near)])
