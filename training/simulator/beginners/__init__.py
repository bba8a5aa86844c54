"""Two beginners, who deal wrongly, stall and play wrong cards, and go on only when told to."""

from training.simulator.beginners.listening import Beginners
from training.simulator.beginners.speed import SpeedBeginners
from training.simulator.beginners.spit import SpitBeginners
from training.simulator.beginners.spite_and_malice import SpiteAndMaliceBeginners
from training.simulator.game import SimulatedGame
from training.simulator.speed import SpeedGame
from training.simulator.spit import SpitGame
from training.simulator.spite_and_malice import SpiteAndMaliceGame


def beginners_at(game: SimulatedGame) -> Beginners:
    """`game` has not been played. It lends them its table, its cards and its hands."""
    if isinstance(game, SpitGame):
        return SpitBeginners(game)
    if isinstance(game, SpeedGame):
        return SpeedBeginners(game)
    assert isinstance(game, SpiteAndMaliceGame)
    return SpiteAndMaliceBeginners(game)
