"""Spite and Malice."""

from dataclasses import replace

from cardref.calibration.advice import Advice
from cardref.games.description import Description
from cardref.games.spite_and_malice.layouts import layouts
from cardref.games.spite_and_malice.umpire import SpiteAndMaliceUmpire
from cardref.referee.rules import HouseRules
from cardref.referee.spite_and_malice import PARTNERSHIP


def _rules_for(rules: HouseRules, players: int) -> HouseRules:
    return replace(rules, partners=rules.partners and players == PARTNERSHIP)


DESCRIPTION = Description(
    "spite-and-malice",
    "Spite and Malice",
    layouts,
    SpiteAndMaliceUmpire,
    Advice.NOT_SPITE,
    has_rounds=False,
    rules_for=_rules_for,
)
