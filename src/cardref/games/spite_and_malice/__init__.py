"""Spite and Malice."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from cardref.events import Advice, Custom, Measure
from cardref.games.description import Description, Display, Position, Tactics, Tally
from cardref.games.spite_and_malice.layouts import layouts
from cardref.games.spite_and_malice.umpire import SpiteAndMaliceUmpire
from cardref.referee import Card, HouseRules, Place, Rank, Role, Seat
from cardref.referee.events import Foul, Rule
from cardref.referee.spite_and_malice import PARTNERSHIP, SpiteAndMalice, objection


def buried(position: Position) -> Counter[Seat]:
    """The side-stack cards that lie under a higher one, and so cannot come off in order."""
    counts = Counter[Seat]()
    for place, pile in position.piles.items():
        if place.role is Role.SIDE and place.seat:
            from_the_top = [card.rank for card in reversed(pile) if card.rank]
            with_highest = zip(from_the_top, accumulate(from_the_top, max), strict=True)
            counts[place.seat] += sum(rank < highest for rank, highest in with_highest)
    return counts


class SpiteAndMaliceDisplay(Display):
    game: SpiteAndMalice
    measure = Measure.PAYOFF
    tallies = (*Display.tallies, Tally("buried", buried))

    def own_places(self, seat: Seat) -> list[Place]:
        sides = self._places(Role.SIDE, seat, fewest=self.game.rules.side_stacks)
        return [Place(Role.PAYOFF, 0, seat), *sides]

    def counted_place(self, seat: Seat) -> Place:
        return Place(Role.PAYOFF, 0, seat)

    def centre_places(self) -> list[Place]:
        return self._places(Role.CENTRE, None, fewest=self.game.rules.centre_stacks or 1)

    @property
    def turn(self) -> Seat | None:
        return self.game.turn


PAYOFF_WORTH = 3
"""In other cards: it is what wins the game."""
NEW_STACKS = 3
"""The most that one turn is searched for, where there may be any number."""


class SpiteAndMaliceTactics(Tactics):
    game: SpiteAndMalice
    least_cost = PAYOFF_WORTH  # the hidden hand may well justify a smaller sacrifice

    def may_play_from(self, seat: Seat, place: Place) -> bool:
        is_partners = place.role is Role.PAYOFF and place.seat is self.game.partner(seat)
        return place.seat is seat or is_partners

    def worth(self, source: Place | None) -> int:
        return PAYOFF_WORTH if source and source.role is Role.PAYOFF else 1

    def tops(self, centres: Sequence[Sequence[Card]]) -> tuple[Card | None, ...]:
        tops = (self._standing_for(pile[-1], self.game.worth(pile)) for pile in centres)
        stacks = [top for top in tops if top]
        most = self.game.rules.centre_stacks or len(stacks) + NEW_STACKS
        return (*stacks, *[None] * (most - len(stacks)))

    def top_after(self, card: Card, onto: Card | None) -> Card | None:
        return self._standing_for(card, (onto.rank or 0) + 1 if onto else 1)

    def _standing_for(self, card: Card, height: int | None) -> Card | None:
        """A wild card stands for the rank that it fills, and a finished stack for nothing."""
        if height is None:
            return Card()
        if height % self.game.last_rank == 0:
            return None
        return Card(Rank(height)) if self.game.is_wild(card) else card


LENIENCIES = {Rule.MISSED_PLAY: "must-play=never", Rule.SIDE_ORDER: "side-order=any"}


def _rules_for(rules: HouseRules, players: int) -> HouseRules:
    """The players are as the camera finds them, so a rule that they cannot keep gives way."""
    rules = replace(rules, partners=rules.partners and players == PARTNERSHIP)
    return replace(rules, decks=0) if objection(rules, players) else rules


def _custom_in(foul: Foul, rules: HouseRules) -> Custom | None:
    if foul.rule is Rule.FOURTH_CENTRE and rules.centre_stacks == HouseRules().centre_stacks:
        return Custom.FOUR_STACKS
    is_king = foul.card is not None and foul.card.rank is Rank.KING
    return Custom.KINGS_WILD if foul.rule is Rule.WRONG_RANK and is_king else None


DESCRIPTION = Description(
    name="spite-and-malice",
    layouts=layouts,
    umpire=SpiteAndMaliceUmpire,
    display=SpiteAndMaliceDisplay,
    tactics=SpiteAndMaliceTactics,
    no_deal=Advice.NOT_SPITE,
    has_hidden_hands=True,
    has_rounds=False,
    deal_tells_piles=True,
    custom_in=_custom_in,
    leniency_for=lambda foul, _: LENIENCIES.get(foul.rule),
    rules_for=_rules_for,
    objection=objection,
)
