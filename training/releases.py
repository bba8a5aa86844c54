"""Fits the weights that tell who laid a card: `python -m training.releases VIDEO...`.

Each VIDEO is a simulated game, with its truth beside it. The first two in three are fitted on, to
compare the model with the plain rule of the nearest grip on the rest. The weights that are written
are fitted on them all.
"""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

from benchmarks.scenes import scenes_of
from cardref.referee.racing import CENTRES
from cardref.session.session import Session
from cardref.session.setup import Setup
from cardref.tracking.moves import Moves
from cardref.tracking.releases import Approach, Clues, ReleaseWeights, odds
from cardref.tracking.track import CardTrack
from cardref.vision.types import Floats
from training.simulator.game import Truth

OUT = Path(__file__).parent.parent / "models" / "releases.json"
EXPECTED = (
    Approach(
        distance=-4, earliness=-2.5, lag=-1, advance=2, misaim=-1.5, load=2, throw=2, bias=5.5
    ),
    Clues(carried=2, heading=2),
)
SPREAD = 1.5
"""Of each weight about what is expected of it. Few landings are hard, so they alone fix little."""
STEPS, RATE, NUDGE = 80, 0.15, 1e-4


class Landing(NamedTuple):
    approaches: Floats
    owners: Floats
    clues: Floats
    player: int


def landings(video: Path) -> Iterator[Landing]:
    """The first look in the centre at each card that was played there, and was not yet covered."""
    lines = video.with_suffix(".truth.jsonl").read_text().splitlines()
    header, *events = map(json.loads, lines)
    session, done = Session(Setup(header["game"])), set[CardTrack]()
    plays = [event for event in events if event["type"] == "play"]
    for scene in scenes_of(video):
        session.update(scene)
        if not (umpire := session.umpire):
            continue
        for track in {pile.track for at, pile in umpire.belief.best.piles.items() if at in CENTRES}:
            play = None if track in done else _play_shown_by(track, plays)
            done.add(track)
            if play and play["seat"] in umpire.layout.seats:
                plays.remove(play)
                if any(_covers(event, play) and event["t"] < track.first_seen for event in events):
                    continue
                _, approaches, owners, clues = umpire.moves.touches.features(track)
                yield Landing(approaches, owners, clues, umpire.layout.seats.index(play["seat"]))


def _play_shown_by(track: CardTrack, plays: Sequence[Truth]) -> Truth | None:
    name = str(track.reading.likeliest()) if track.reading else None
    near = (play for play in plays if -0.3 < track.first_seen - play["t"] < 1.2)
    return next((play for play in near if play["card"] == name), None)


def _covers(event: Truth, play: Truth) -> bool:
    return bool(event.get("onto") == play["card"] and event["t"] > play["t"])


def probability(vector: Floats, landing: Landing) -> float:
    """That these weights give the true player."""
    weights = ReleaseWeights(*np.split(vector, [len(Approach._fields)]))
    _, by_seat = odds(weights, *landing[:3], Moves.unseen_hand)
    return float(by_seat[landing.player] / by_seat.sum())


def fitted(examples: Sequence[Landing]) -> Floats:
    """The likeliest weights, by steps along the sign of the gradient that shrink to nothing."""
    expected = np.concatenate(EXPECTED).astype(float)

    def loss(vector: Floats) -> float:
        surprise = -np.log([probability(vector, each) for each in examples]).sum()
        return float(surprise + (((vector - expected) / SPREAD) ** 2).sum() / 2)

    vector = expected.copy()
    for step in range(STEPS):
        now = loss(vector)
        slopes = [loss(vector + nudge) - now for nudge in NUDGE * np.eye(len(vector))]
        vector -= RATE * (1 - step / STEPS) * np.sign(slopes)
    return vector


def _by_the_nearest_grip(landing: Landing) -> bool:
    if not len(landing.approaches):
        return False
    distances = landing.approaches[:, Approach._fields.index("distance")]
    return bool(landing.owners[distances.argmin()].argmax() == landing.player)


@click.command(help=__doc__)
@click.argument("videos", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def main(videos: tuple[Path, ...]) -> None:
    games = [list(landings(video)) for video in videos]
    held_out = [each for game in games[2::3] for each in game]
    vector = fitted([each for n, game in enumerate(games) if n % 3 < 2 for each in game])
    right = sum(probability(vector, each) > 0.5 for each in held_out)
    plain = sum(map(_by_the_nearest_grip, held_out))
    print(f"Of {len(held_out)} landings, the model has {right} right, the nearest grip {plain}.")
    everything = [each for game in games for each in game]
    names = *Approach._fields, *Clues._fields
    weights = dict(zip(names, fitted(everything).round(2).tolist(), strict=True))
    OUT.write_text(f"{json.dumps(weights, indent=2)}\n")
    print(f"Fitted on {len(everything)} landings: {weights}")


if __name__ == "__main__":
    main()
