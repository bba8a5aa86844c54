"""Spite and Malice."""

from collections import Counter
from dataclasses import replace
from itertools import accumulate

from cardref.events import Advice, Custom, Measure
from cardref.games.description import Description, Display, Position, Tally
from cardref.games.spite_and_malice.auditing import SpiteAndMaliceAuditor
from cardref.games.spite_and_malice.dealing import SpiteAndMaliceDealing
from cardref.games.spite_and_malice.hints import SpiteAndMaliceHinter
from cardref.games.spite_and_malice.layouts import layouts
from cardref.games.spite_and_malice.tactics import SpiteAndMaliceTactics
from cardref.games.spite_and_malice.umpire import SpiteAndMaliceUmpire
from cardref.referee import HouseRules, Place, Rank, Role, Seat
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
    auditor=SpiteAndMaliceAuditor,
    display=SpiteAndMaliceDisplay,
    tactics=SpiteAndMaliceTactics,
    dealing=SpiteAndMaliceDealing,
    hinter=SpiteAndMaliceHinter,
    figures=("plays", "fouls", "turn", "longest_run", "missed_chances"),
    no_deal=Advice.NOT_SPITE,
    has_hidden_hands=True,
    has_rounds=False,
    deal_tells_piles=True,
    custom_in=_custom_in,
    leniency_for=lambda foul, _: LENIENCIES.get(foul.rule),
    rules_for=_rules_for,
    objection=objection,
)
