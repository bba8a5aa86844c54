"""Spite and Malice."""

from dataclasses import replace

from cardref.calibration.advice import Advice
from cardref.games.description import Description
from cardref.games.spite_and_malice.display import SpiteAndMaliceDisplay
from cardref.games.spite_and_malice.layouts import layouts
from cardref.games.spite_and_malice.tactics import SpiteAndMaliceTactics
from cardref.games.spite_and_malice.umpire import SpiteAndMaliceUmpire
from cardref.referee.cards import Rank
from cardref.referee.events import Foul, Rule
from cardref.referee.rules import HouseRules
from cardref.referee.spite_and_malice import PARTNERSHIP, objection
from cardref.umpire.notices import Custom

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
    title="Spite and Malice",
    layouts=layouts,
    umpire=SpiteAndMaliceUmpire,
    display=SpiteAndMaliceDisplay,
    tactics=SpiteAndMaliceTactics,
    no_deal=Advice.NOT_SPITE,
    winning_feat="played the last pay-off card",
    has_hidden_hands=True,
    has_rounds=False,
    takes_turns=SpiteAndMaliceUmpire.takes_turns,
    deal_tells_piles=True,
    custom_in=_custom_in,
    leniency_for=lambda foul, _: LENIENCIES.get(foul.rule),
    rules_for=_rules_for,
    objection=objection,
)
