"""All that the camera's side knows of one game."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from cardref.calibration.advice import Advice
from cardref.calibration.layout import Layout
from cardref.calibration.look import Look
from cardref.calibration.rows import Spread
from cardref.games.display import Display
from cardref.games.tactics import Tactics
from cardref.referee.events import Foul
from cardref.referee.game import Game
from cardref.referee.rules import GameName, HouseRules
from cardref.tracking.looks import Looks
from cardref.umpire.match import Match
from cardref.umpire.notices import Custom
from cardref.umpire.umpire import Umpire


@dataclass(frozen=True, kw_only=True)
class Description:
    name: GameName
    title: str
    layouts: Callable[[Spread, HouseRules], Iterable[Layout | Advice]]
    """Each way to read a table as this game, or what keeps it from being one."""
    umpire: Callable[[Match, Layout, Looks, Iterable[Look], float], Umpire]
    display: Callable[[Game], Display]
    tactics: Callable[[Game], Tactics] = Tactics
    no_deal: Advice
    winning_feat: str
    """What the winners did, in the words that follow their names."""
    has_hidden_hands: bool
    has_rounds: bool
    """A new deal goes on with the same game."""
    takes_turns: bool
    """If not, the players race, and it is their reactions that are timed."""
    deal_tells_piles: bool
    """Later in the game, one kind of pile looks like another."""
    custom_in: Callable[[Foul, HouseRules], Custom | None] = lambda _foul, _rules: None
    """The common house rule that would allow a foul, if there is one."""
    leniency_for: Callable[[Foul, HouseRules], str | None] = lambda _foul, _rules: None
    """A rarer one that would, as in `wrap=true`."""
    rules_for: Callable[[HouseRules, int], HouseRules] = lambda rules, _: rules
    """The house rules as they apply to this many players."""
    objection: Callable[[HouseRules, int], str | None] = lambda _rules, _players: None
    """Why this many players cannot play by these house rules, if they cannot."""
