"""From a seed and a few choices to a video, with its true events beside it."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import get_args

import numpy as np

from cardref.referee.table import Seat
from cardref.vision.sighting import Scene
from cardref.vision.types import Floats, Image
from training.art import patterns
from training.art.library import HELD_OUT, load_deck, load_hands
from training.chance import Rng, pick
from training.scene.camera import Camera
from training.simulator.eye import SimulatedEye
from training.simulator.film import Set, frames, write_video
from training.simulator.framing import framed, strays
from training.simulator.game import SimulatedGame, SpitCards, Style, Truth
from training.simulator.habits import Habit
from training.simulator.house import House
from training.simulator.sightlines import View, views
from training.simulator.speed import SpeedGame
from training.simulator.spit import SpitGame
from training.simulator.spite_and_malice import ROW_DEPTHS, SpiteAndMaliceGame
from training.simulator.untidy_spit import UntidySpit
from training.simulator.untidy_spite_and_malice import UntidySpiteAndMalice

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
SCENES_PER_SECOND = 15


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
    fouls: float = Style.fouls
    only: tuple[str, ...] = ()
    deck: str | None = None
    view: str | None = None
    table: str | None = None
    height: int = 720
    fps: int = 30
    quality: int = 25
    habits: frozenset[str] = frozenset()
    """Names of `Habit`s. With none, the players are tidy."""
    hands: Path | None = None
    """A folder of photographed hands, to use in place of jointed ones."""
    house: House = field(default_factory=House)

    def played(self) -> SimulatedGame:
        game = self.seated()
        game.play(self.seconds)
        if Habit.CLUTTER in game.style.habits:
            game.strays = strays(self._chance(4), self._camera_on(game), game)
        return game

    def seated(self) -> SimulatedGame:
        """The game before any of it is played."""
        rng, habits = np.random.default_rng(self.seed), frozenset(map(Habit, self.habits))
        splay, spit_cards = pick(rng, [0, 0, 5]), pick(rng, get_args(SpitCards))
        pace = rng.uniform(0.55, 1) if habits else rng.uniform(0.65, 1.25)
        style = Style(pace, self.fouls, self.only, 0.08, splay, spit_cards, habits, self.house)
        is_beside = self._placed_camera().azimuth > 45
        pair = (Seat.LEFT, Seat.RIGHT) if is_beside else (Seat.BOTTOM, Seat.TOP)
        if self.game == SpitGame.name:
            return (UntidySpit if habits else SpitGame)(rng, style, pair, self.split)
        if self.game == SpeedGame.name:
            return SpeedGame(rng, style, pair)
        seats = SEATS.get(self.players) or {pair[0]: 0, pair[1]: 180}
        kind = UntidySpiteAndMalice if habits else SpiteAndMaliceGame
        return kind(rng, style, seats, payoff=self.payoff, partners=self.partners)

    @property
    def chosen_view(self) -> str:
        return self.view or pick(
            self._chance(3), list(VIEWS) if self.players == 2 else ["overhead"]
        )

    def camera(self) -> Camera:
        return self._camera_on(_played(self)) if self.habits else self._placed_camera()

    def truth(self) -> list[Truth]:
        """A header that describes the film, and then the true events in order."""
        return self._truth_of(_played(self))

    def hands_truth(self) -> Iterator[Truth]:
        """Each hand's seat and touches, and its grip in each frame of a camera that is still."""
        game = _played(self)
        camera, times = self._camera_on(game), self._times(game, self.fps)
        for hand in game.hands:
            yield {
                "seat": game.seat_of(hand),
                "grips": camera.project(hand.track.over(times)).round().astype(int).tolist(),
                "touches": [
                    {"t": round(t, 3), "kind": kind, "cards": [str(prop.card) for prop in props]}
                    for t, kind, _, props in hand.touches
                ],
            }

    def views(self) -> Iterator[View]:
        """What really shows of each card and hand, at the rate at which a referee looks."""
        game = _played(self)
        return views(self._camera_on(game), game, self._times(game, SCENES_PER_SECOND))

    def scenes(self) -> Iterator[Scene]:
        """What vision might make of the film, without the cost of filming it."""
        return map(SimulatedEye(self._chance(5)).look, self.views())

    def pictures(self, game: SimulatedGame, times: Iterable[float], art: Path) -> Iterator[Image]:
        """Each is painted when it is asked for, so the game may still be going on."""
        rng = self._chance(2)
        table, deck = pick(rng, list(TABLES)), pick(rng, HELD_OUT)
        cards = load_deck(art / "decks" / f"{self.deck or deck}.png")
        cards = replace(cards, back=patterns.card_back(rng))
        table_top, exposure = TABLES[self.table or table](rng), rng.uniform(0.5, 1.05)
        scene = Set(self.camera(), cards, table_top, exposure)
        if self.habits:
            scene = replace(scene, shutter=rng.uniform(1 / 90, 1 / 40))
        if self.hands:
            scene = replace(scene, hands=load_hands(self.hands))
        if Habit.HEAPS in self.habits:
            scene = replace(scene, shadow=rng.uniform(0.04, 0.14))
        return frames(rng, scene, game, times)

    def film(self, video: Path, art: Path) -> None:
        game = _played(self)
        pictures = self.pictures(game, self._times(game, self.fps), art)
        video.parent.mkdir(parents=True, exist_ok=True)
        write_video(video, pictures, self.camera().size, self.fps, self.quality)
        lines = "".join(f"{json.dumps(event)}\n" for event in self._truth_of(game))
        video.with_suffix(".hands.jsonl").write_text(
            "".join(f"{json.dumps(line)}\n" for line in self.hands_truth())
        )
        video.with_suffix(".truth.jsonl").write_text(lines)

    def _length(self, game: SimulatedGame) -> float:
        return min(game.now + TAIL_SECONDS, self.cut)

    def _times(self, game: SimulatedGame, fps: int) -> Floats:
        return np.arange(0, self._length(game), 1 / fps)

    def _truth_of(self, game: SimulatedGame) -> list[Truth]:
        seconds = self._length(game)
        header = {"t": 0, "type": "video", "game": game.name, "seconds": round(seconds, 3)}
        header |= {"rules": game.rules, "look_alikes": game.look_alikes}
        if self.habits:
            header |= {"habits": sorted(self.habits), "named": False}
        events = (event for event in game.truth if event["t"] < seconds)
        return [header, *sorted(events, key=lambda event: event["t"])]

    def _camera_on(self, game: SimulatedGame) -> Camera:
        return framed(self._placed_camera(), game) if self.habits else self._placed_camera()

    def _placed_camera(self) -> Camera:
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

    def _chance(self, stream: int) -> Rng:
        """Apart from the game's, so that a seed deals the same cards however they are filmed."""
        return np.random.default_rng([self.seed, stream])


@lru_cache(maxsize=4)
def _played(production: Production) -> SimulatedGame:
    """The game, kept for those who only read it."""
    return production.played()
