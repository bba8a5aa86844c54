"""Spit."""

from cardref.calibration.advice import Advice
from cardref.games.description import Description
from cardref.games.racing import leniency_for
from cardref.games.spit.display import SpitDisplay
from cardref.games.spit.layouts import layouts
from cardref.games.spit.umpire import SpitUmpire
from cardref.referee.events import Foul, Rule
from cardref.referee.rules import HouseRules
from cardref.umpire.notices import Custom


def _custom_in(foul: Foul, _: HouseRules) -> Custom | None:
    is_equal = foul.card and foul.onto and foul.card.rank and foul.card.rank is foul.onto.rank
    return Custom.STACK_EQUAL if foul.rule is Rule.LAYOUT_STACK and is_equal else None


DESCRIPTION = Description(
    name="spit",
    title="Spit",
    layouts=layouts,
    umpire=SpitUmpire,
    display=SpitDisplay,
    no_deal=Advice.NOT_SPIT,
    winning_feat="got rid of every card, with no spit cards left",
    has_hidden_hands=False,
    has_rounds=True,
    takes_turns=SpitUmpire.takes_turns,
    deal_tells_piles=False,
    custom_in=_custom_in,
    leniency_for=leniency_for,
)
