"""Spit."""

from cardref.calibration.advice import Advice
from cardref.games.description import Description
from cardref.games.spit.layouts import layouts
from cardref.games.spit.umpire import SpitUmpire

DESCRIPTION = Description("spit", "Spit", layouts, SpitUmpire, Advice.NOT_SPIT, has_rounds=True)
