"""A simulated game to fit on, and what truly happened in it."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, TypeAlias

from benchmarks.scenes import scenes_of
from cardref.games.umpire import Phase, Umpire
from cardref.referee import HouseRules
from cardref.session.session import Session
from cardref.session.setup import Setup
from cardref.vision.sighting import Scene
from training.simulator.game import Truth
from training.simulator.production import Production

Source: TypeAlias = Path | Production
"""A video with its truth beside it, or a game that only a simulated eye sees."""


class Game(NamedTuple):
    truth: list[Truth]
    hands: list[Truth]
    scenes: Iterable[Scene]

    @classmethod
    def of(cls, source: Source) -> "Game":
        if isinstance(source, Production):
            return cls(source.truth(), list(source.hands_truth()), source.scenes())
        truth, hands = (
            list(map(json.loads, source.with_suffix(suffix).read_text().splitlines()))
            for suffix in (".truth.jsonl", ".hands.jsonl")
        )
        return cls(truth, hands, scenes_of(source))

    def followed(self) -> Iterator[Umpire | None]:
        """After each scene, the umpire that speaks, if play is under way."""
        session = Session(Setup(rules=HouseRules().with_settings(self.truth[0]["rules"])))
        for scene in self.scenes:
            session.update(scene)
            umpire = session.umpire
            yield umpire if umpire and umpire.phase is Phase.PLAYING else None
