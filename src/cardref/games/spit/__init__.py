"""Spit."""

from cardref.calibration.advice import Advice
from cardref.games.description import Description
from cardref.games.spit.display import SpitDisplay
from cardref.games.spit.layouts import layouts
from cardref.games.spit.moves import SpitMoves
from cardref.games.spit.umpire import SpitUmpire

DESCRIPTION = Description(
    name="spit",
    title="Spit",
    layouts=layouts,
    umpire=SpitUmpire,
    display=SpitDisplay,
    no_deal=Advice.NOT_SPIT,
    has_rounds=True,
    takes_turns=SpitUmpire.takes_turns,
    one_deck=SpitMoves.one_deck,
    deal_tells_piles=False,
)
