"""A detector's outlines in the training stills, for the reader to learn its errors."""

from pathlib import Path

from cardref.models.network import open_session
from cardref.vision import detector, quads
from cardref.vision.crops import as_input
from cardref.vision.types import Quad
from training.nets.pixels import taking_pixels
from training.scene.labels import Still

SCALE = 0.5


class Miner:
    def __init__(self, weights: Path) -> None:
        self._detector = open_session(taking_pixels(weights.read_bytes()), threads=1)
        self._found: dict[Still, Quad] = {}

    def outlines(self, still: Still) -> Quad:
        if still not in self._found:
            batch = as_input([detector.shrink(still.picture(), SCALE)])
            ((grid,),) = self._detector.run(None, {"pictures": batch})
            self._found[still] = quads.stack(each.quad for each in detector.outlines(grid, SCALE))
        return self._found[still]
