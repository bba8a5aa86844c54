"""Renders a game of Spit to VIDEO, with its true events in NAME.truth.jsonl beside it.

The seed chooses whatever the options leave open. The decks come from `python -m training`.
"""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

import click
import numpy as np

from cardref.referee.table import Seat
from training.art import patterns
from training.art.library import HELD_OUT, load_deck
from training.chance import Rng, pick
from training.scene.camera import Camera
from training.simulator.film import Set, frames, write_video
from training.simulator.spit import Habits, SpitCards, SpitGame

VIEWS = {
    "overhead": Camera((1280, 720), 1.5, distance=750, elevation=84),
    "raised": Camera((1280, 720), 1.65, distance=700, elevation=48, azimuth=90, aim=(0.5, 0.44)),
    "laptop": Camera((1280, 720), 1.8, distance=560, elevation=24, azimuth=90),
}
TABLES = {
    "wood": patterns.wood,
    "felt": patterns.felt,
    "white": patterns.white,
    "cloth": patterns.tablecloth,
}
TAIL_SECONDS = 3


@click.command(help=__doc__)
@click.argument("video", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--seed", default=0)
@click.option("--art", type=click.Path(exists=True, path_type=Path), default="work/art")
@click.option("--deck", help="A sheet in ART/decks. By default, one that no model trained on.")
@click.option("--view", type=click.Choice(list(VIEWS)))
@click.option("--table", type=click.Choice(list(TABLES)))
@click.option("--fouls", default=Habits.fouls, help="The odds of a foul at each play.")
@click.option("--rounds", default=1, help="Stop after this many, if nobody has won.")
@click.option("--seconds", default=np.inf, help="Stop after this long.")
@click.option("--height", default=720)
@click.option("--fps", default=30)
@click.option("--quality", default=25, help="H.264 rate factor: lower is better.")
def main(video: Path, **options: Any) -> None:
    rng = np.random.default_rng(options["seed"])
    scene = _set(rng, options)
    habits = Habits(
        pace=rng.uniform(0.65, 1.25),
        fouls=options["fouls"],
        splay_mm=pick(rng, [0, 0, 5]),
        spit_cards=pick(rng, get_args(SpitCards)),
    )
    sideways = abs(scene.camera.azimuth) > 45
    game = SpitGame(rng, habits, (Seat.LEFT, Seat.RIGHT) if sideways else (Seat.BOTTOM, Seat.TOP))
    game.play(options["rounds"])

    seconds = min(game.now + TAIL_SECONDS, options["seconds"])
    hands = [hand for player in game.players for hand in player.actor.hands]
    pictures = frames(rng, scene, game.props, hands, np.arange(0, seconds, 1 / options["fps"]))
    video.parent.mkdir(parents=True, exist_ok=True)
    write_video(video, pictures, scene.camera.size, options["fps"], options["quality"])
    header = {"t": 0, "type": "video", "game": "spit", "seconds": round(seconds, 3)}
    events = sorted((event for event in game.truth if event["t"] < seconds), key=lambda e: e["t"])
    video.with_suffix(".truth.jsonl").write_text(
        "".join(f"{json.dumps(e)}\n" for e in [header, *events])
    )


def _set(rng: Rng, options: dict[str, Any]) -> Set:
    # Drawn even where an option overrides them, so that the seed still deals the same game.
    view, table, deck = pick(rng, list(VIEWS)), pick(rng, list(TABLES)), pick(rng, HELD_OUT)
    looks = rng.spawn(1)[0]
    camera, zoom = VIEWS[options["view"] or view], options["height"] / 720
    camera = replace(
        camera,
        size=(round(640 * zoom) * 2, options["height"]),
        pixels_per_mm=camera.pixels_per_mm * zoom * looks.uniform(0.88, 1),
        elevation=camera.elevation + looks.uniform(-3, 5),
        azimuth=camera.azimuth + looks.normal(0, 4),
        roll=looks.normal(0, 1.5),
    )
    cards = load_deck(options["art"] / "decks" / f"{options['deck'] or deck}.png")
    top = TABLES[options["table"] or table](looks)
    return Set(
        camera, replace(cards, back=patterns.card_back(looks)), top, looks.uniform(0.6, 1.05)
    )


if __name__ == "__main__":
    main()
