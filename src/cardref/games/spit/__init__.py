"""Spit."""

from cardref.calibration.advice import Advice
from cardref.games.description import Description
from cardref.games.spit.display import SpitDisplay
from cardref.games.spit.layouts import layouts
from cardref.games.spit.umpire import SpitUmpire
from cardref.referee.cards import Rank
from cardref.referee.events import Foul, Rule
from cardref.referee.rules import HouseRules
from cardref.umpire.notices import Custom


def _custom_in(foul: Foul, _: HouseRules) -> Custom | None:
    is_equal = foul.card and foul.onto and foul.card.rank and foul.card.rank is foul.onto.rank
    return Custom.STACK_EQUAL if foul.rule is Rule.LAYOUT_STACK and is_equal else None


def _leniency_for(foul: Foul, rules: HouseRules) -> str | None:
    if foul.rule is Rule.TWO_HANDS:
        return "two-hands"
    if foul.rule is not Rule.WRONG_RANK or not foul.card or not foul.onto:
        return None
    ranks = {foul.card.rank, foul.onto.rank}
    if len(ranks) == 1 and not rules.play_equal:
        return "play-equal"
    if ranks == {Rank.ACE, Rank.KING} and not rules.wrap:
        return "wrap"
    steps = abs((foul.card.rank or 0) - (foul.onto.rank or 0))
    return "alternate-colours=false" if foul.same_colour and steps == 1 else None


DESCRIPTION = Description(
    name="spit",
    title="Spit",
    layouts=layouts,
    umpire=SpitUmpire,
    display=SpitDisplay,
    no_deal=Advice.NOT_SPIT,
    winning_feat="got rid of every card, with no spit cards left",
    has_rounds=True,
    takes_turns=SpitUmpire.takes_turns,
    deal_tells_piles=False,
    custom_in=_custom_in,
    leniency_for=_leniency_for,
)
