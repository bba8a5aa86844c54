"""All that the camera's side knows of one game."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from cardref.calibration.advice import Advice
from cardref.calibration.layout import Layout
from cardref.calibration.look import Look
from cardref.calibration.rows import Spread
from cardref.match import Match
from cardref.referee.rules import GameName, HouseRules
from cardref.tracking.arms import Arms
from cardref.umpire.umpire import Umpire


@dataclass(frozen=True)
class Description:
    name: GameName
    title: str
    layouts: Callable[[Spread, HouseRules], Iterable[Layout | Advice]]
    """Each way to read a table as this game, or what keeps it from being one."""
    umpire: Callable[[Match, Layout, Arms, Iterable[Look], float], Umpire]
    no_deal: Advice
    has_rounds: bool
    """A new deal goes on with the same game."""
    rules_for: Callable[[HouseRules, int], HouseRules] = lambda rules, _: rules
    """The house rules as they apply to this many players."""
