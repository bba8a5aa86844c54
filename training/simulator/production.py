"""From a seed and a few choices to a video, with its true events beside it."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import get_args

import numpy as np

from cardref.calibration.layout import BEARINGS
from cardref.referee.table import Seat
from training.art import patterns
from training.art.library import HELD_OUT, load_deck
from training.chance import Rng, pick
from training.scene.camera import Camera
from training.simulator.film import Set, frames, write_video
from training.simulator.game import Habits, SimulatedGame, SpitCards
from training.simulator.spit import SpitGame
from training.simulator.spite_and_malice import ROW_DEPTHS, SpiteAndMaliceGame

VIEWS = {
    "overhead": Camera((1280, 720), 1.5, distance=750, elevation=84),
    "raised": Camera((1280, 720), 1.6, distance=700, elevation=48, azimuth=90, aim=(0.5, 0.42)),
    "laptop": Camera((1280, 720), 1.8, distance=560, elevation=24, azimuth=90, aim=(0.5, 0.45)),
}
TABLES = {
    "wood": patterns.wood,
    "felt": patterns.felt,
    "white": patterns.white,
    "cloth": patterns.tablecloth,
}
SEATS: dict[int, dict[Seat, float]] = {
    3: {Seat.BOTTOM: 0, Seat.LEFT: 90, Seat.TOP: 180},
    4: {Seat.BOTTOM: 0, Seat.LEFT: 90, Seat.TOP: 180, Seat.RIGHT: 270},
    5: {Seat.BOTTOM: 0, Seat.LEFT: 75, Seat.TOP_LEFT: 143, Seat.TOP_RIGHT: 217, Seat.RIGHT: 285},
    6: {
        Seat.BOTTOM: 0, Seat.BOTTOM_LEFT: 58, Seat.TOP_LEFT: 122,
        Seat.TOP: 180, Seat.TOP_RIGHT: 238, Seat.BOTTOM_RIGHT: 302,
    },
}  # fmt: skip
TAIL_SECONDS = 3.5


@dataclass(frozen=True)
class Production:
    """The seed chooses whatever is None."""

    seed: int = 0
    game: str = "spit"
    players: int = 2
    partners: bool = False
    payoff: int = 20
    split: int = 26
    seconds: float = 1
    """No new round or turn is begun after this."""
    cut: float = np.inf
    fouls: float = Habits.fouls
    only: tuple[str, ...] = ()
    deck: str | None = None
    view: str | None = None
    table: str | None = None
    height: int = 720
    fps: int = 30
    quality: int = 25

    def played(self) -> SimulatedGame:
        rng = np.random.default_rng(self.seed)
        splay, spit_cards = pick(rng, [0, 0, 5]), pick(rng, get_args(SpitCards))
        habits = Habits(rng.uniform(0.65, 1.25), self.fouls, self.only, 0.08, splay, spit_cards)
        pair = (Seat.LEFT, Seat.RIGHT) if self.camera().azimuth > 45 else (Seat.BOTTOM, Seat.TOP)
        game: SimulatedGame
        if self.game == SpitGame.name:
            game = SpitGame(rng, habits, pair, self.split)
        else:
            seats = SEATS.get(self.players) or {
                seat: BEARINGS[seat] - BEARINGS[pair[0]] for seat in pair
            }
            game = SpiteAndMaliceGame(
                rng, habits, seats, payoff=self.payoff, partners=self.partners
            )
        game.play(self.seconds)
        return game

    @property
    def chosen_view(self) -> str:
        return self.view or pick(
            self._chance(3), list(VIEWS) if self.players == 2 else ["overhead"]
        )

    def camera(self) -> Camera:
        rng, camera = self._chance(1), VIEWS[self.chosen_view]
        # More players need a wider view.
        wider = (ROW_DEPTHS[self.players] + 100) / (ROW_DEPTHS[2] + 100)
        return replace(
            camera,
            size=(round(640 * self.height / 720) * 2, self.height),
            pixels_per_mm=camera.pixels_per_mm * self.height / 720 * rng.uniform(0.88, 1) / wider,
            distance=camera.distance * wider,
            elevation=camera.elevation + rng.uniform(-3, 5),
            azimuth=camera.azimuth + rng.normal(0, 4),
            roll=rng.normal(0, 1.5),
        )

    def film(self, video: Path, art: Path) -> None:
        game, rng = self.played(), self._chance(2)
        table, deck = pick(rng, list(TABLES)), pick(rng, HELD_OUT)
        cards = load_deck(art / "decks" / f"{self.deck or deck}.png")
        cards = replace(cards, back=patterns.card_back(rng))
        scene = Set(self.camera(), cards, TABLES[self.table or table](rng), rng.uniform(0.5, 1.05))
        seconds = min(game.now + TAIL_SECONDS, self.cut)
        pictures = frames(rng, scene, game.props, game.hands, np.arange(0, seconds, 1 / self.fps))
        video.parent.mkdir(parents=True, exist_ok=True)
        write_video(video, pictures, scene.camera.size, self.fps, self.quality)
        header = {"t": 0, "type": "video", "game": game.name, "seconds": round(seconds, 3)}
        header |= {"rules": game.rules, "look_alikes": game.look_alikes}
        events = sorted(
            (event for event in game.truth if event["t"] < seconds), key=lambda e: e["t"]
        )
        lines = "".join(f"{json.dumps(event)}\n" for event in [header, *events])
        video.with_suffix(".truth.jsonl").write_text(lines)

    def _chance(self, stream: int) -> Rng:
        """Apart from the game's, so that a seed deals the same cards however they are filmed."""
        return np.random.default_rng([self.seed, stream])
