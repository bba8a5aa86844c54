"""The games that can be refereed. A game is a way to find its table, and a referee for it."""

from collections.abc import Callable
from dataclasses import dataclass

from cardref.calibration.advice import Advice
from cardref.calibration.layout import Layout
from cardref.calibration.spit import find_spit
from cardref.referee.game import Referee
from cardref.referee.spit import SpitReferee
from cardref.vision.sighting import Scene


@dataclass(frozen=True)
class Game:
    find_table: Callable[[Scene], Layout | Advice]
    referee: Callable[[Layout], Referee]


GAMES = {
    "spit": Game(find_spit, lambda layout: SpitReferee(layout.seats, from_deal=layout.fresh_deal)),
}
