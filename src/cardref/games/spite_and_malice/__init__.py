"""Spite and Malice."""

from dataclasses import replace

from cardref.calibration.advice import Advice
from cardref.games.description import Description
from cardref.games.spite_and_malice.display import SpiteAndMaliceDisplay
from cardref.games.spite_and_malice.layouts import layouts
from cardref.games.spite_and_malice.moves import SpiteAndMaliceMoves
from cardref.games.spite_and_malice.tactics import SpiteAndMaliceTactics
from cardref.games.spite_and_malice.umpire import SpiteAndMaliceUmpire
from cardref.referee.rules import HouseRules
from cardref.referee.spite_and_malice import PARTNERSHIP


def _rules_for(rules: HouseRules, players: int) -> HouseRules:
    return replace(rules, partners=rules.partners and players == PARTNERSHIP)


def _objection(rules: HouseRules, players: int) -> str | None:
    if rules.partners and players != PARTNERSHIP:
        return f"partners are {PARTNERSHIP} players, not {players}"
    return None


DESCRIPTION = Description(
    name="spite-and-malice",
    title="Spite and Malice",
    layouts=layouts,
    umpire=SpiteAndMaliceUmpire,
    display=SpiteAndMaliceDisplay,
    tactics=SpiteAndMaliceTactics,
    no_deal=Advice.NOT_SPITE,
    has_rounds=False,
    takes_turns=SpiteAndMaliceUmpire.takes_turns,
    one_deck=SpiteAndMaliceMoves.one_deck,
    deal_tells_piles=True,
    rules_for=_rules_for,
    objection=_objection,
)
