"""Referees simulated games until they hold enough plays: `python -m benchmarks.soak`.

Each game has a mix of habits, and a deck that no model trained on, and the referee is not told
which game it is. Videos and their scenes are kept, so a second run takes seconds. Rendering needs
ffmpeg, and the art from `python -m training.art`.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import count, cycle
from pathlib import Path
from statistics import median, quantiles

import click
import cv2

from benchmarks.calls_plot import plot_calls
from benchmarks.films import WORK
from benchmarks.scenes import scenes_of
from benchmarks.scoring import KINDS, PLAIN_MARGIN, Json, Score, calls_by_kind
from cardref.referee.events import Rule
from training.simulator.habits import EVENING, Habit, mixed_habits
from training.simulator.production import Production

SPIT = Production(fps=15, fouls=0.08)
SPITE = replace(SPIT, game="spite-and-malice", payoff=5, seconds=75)
SPEED = replace(SPIT, game="speed")
MIX = [
    SPIT,
    SPEED,
    SPITE,
    SPIT,
    replace(SPIT, seconds=60, split=18),
    SPEED,
    SPITE,
    SPIT,
    SPEED,
    replace(SPITE, players=3, payoff=3),
    SPIT,
    SPEED,
    replace(SPIT, seconds=70),
    SPITE,
    SPIT,
    replace(SPITE, players=4, partners=True, payoff=2),
]
ROUNDS = replace(SPIT, fouls=0.05, seconds=170)
"""Several rounds of Spit, with the deals between them."""
DEALS = 3
"""From which each rendered game is chosen: vision is paid for by the frame, and not by the play."""

RACE_WORDS = ("right", "too close", "wrong", "untold")

HabitsOf = Callable[[int], frozenset[str]]


def productions(
    first_seed: int,
    plays: int,
    habits_of: HabitsOf = mixed_habits,
    deals: int = DEALS,
    mix: Sequence[Production] = MIX,
) -> Iterator[Production]:
    """Games until they hold so many plays, each the densest of some deals with the same habits."""
    for seed, kind in zip(count(first_seed, deals), cycle(mix)):
        tried = [replace(kind, seed=seed + n, habits=habits_of(seed)) for n in range(deals)]
        yield (densest := max(tried, key=lambda production: _play_rate(production.truth())))
        plays -= _count_plays(densest.truth())
        if plays <= 0:
            return


def _count_plays(truth: list[Json]) -> int:
    return sum(KINDS.get(e["type"]) == "plays" and not e.get("optional") for e in truth)


def _play_rate(truth: list[Json]) -> float:
    return float(_count_plays(truth) / truth[0]["seconds"])


def filmed(production: Production) -> Path:
    """The game's video, which is rendered again only if the game has changed."""
    cv2.setNumThreads(1)
    described = json.dumps([production.truth(), str(production.hands)])
    digest = hashlib.sha256(described.encode()).hexdigest()[:8]
    video = WORK / "soak" / f"{production.seed}-{digest}.mp4"
    if not video.with_suffix(".truth.jsonl").exists():
        production.film(video, WORK / "art")
    return video


def prepared(production: Production) -> str:
    """Renders a game and keeps its scenes. Returns a line that says so."""
    video = filmed(production)
    return f"{video.name}: {len(scenes_of(video))} scenes"


def refereed(
    production: Production, *, pixels: bool = True, hindsight: bool = False
) -> tuple[list[Json], list[Json]]:
    """The game's truth, and the referee's events."""
    # Imported late, so that games can be prepared while the tracker is being changed.
    from benchmarks.refereeing import events_in_hindsight, events_of, records_of  # noqa: PLC0415

    truth = production.truth()
    scenes = scenes_of(filmed(production)) if pixels else production.scenes()
    if hindsight:
        return truth, events_in_hindsight(records_of(scenes, truth[0]["rules"]))
    return truth, events_of(scenes, truth[0]["rules"])


def summary(score: Score) -> Iterator[str]:
    for kind in dict.fromkeys(KINDS.values()):
        line = f"{kind}: {score.found[kind]} of {score.true[kind]} ({score.share(kind):.3f})"
        line += f", {score.false_count(kind)} false"
        if len(delays := score.delays[kind]) > 1:
            most = quantiles(delays, n=10)[-1]
            line += f"; delay {median(delays):.2f} s, nine in ten within {most:.2f} s"
        yield line
    yield f"fouls that were only challenged: {score.challenged}"
    right, wrong = score.counts[True], score.counts[False]
    yield f"counts between rounds: {right} of {score.true['counts']} right, {wrong} wrong"
    yield f"the right player: {score.players[True]} of {score.players.total()} plays told"
    for is_plain, margin in ((True, "at least"), (False, "under")):
        said = ", ".join(f"{score.races[is_plain, word]} {word}" for word in RACE_WORDS)
        yield f"races won by {margin} {PLAIN_MARGIN} s: {said}"


def report(games: list[Production], results: list[tuple[list[Json], list[Json]]]) -> None:
    score, look_alikes = Score(), Counter[str]()
    groups: dict[str, Score] = {}
    for game, (truth, events) in zip(games, results, strict=True):
        score.add(truth, events, str(game.seed))
        for name in (
            f"game {game.game}",
            f"view {game.chosen_view}",
            *(f"habit {h}" for h in game.habits),
        ):
            groups.setdefault(name, Score()).add(truth, events)
        look_alikes.update(truth[0]["look_alikes"])
    for event in score.false:
        print("false:", event)
    for event in score.missed:
        if KINDS[event["type"]] != "plays":
            print("missed:", event)
    for rule in Rule:
        caught = f"{score.found[rule]:3} of {score.true[rule]:3} caught"
        print(f"{rule:19}{caught}; {look_alikes[rule]:4} look-alikes")
    for name, group in sorted(groups.items()):
        shares = (
            f"{kind} {group.share(kind):.3f} ({group.false_count(kind)} false)"
            for kind in dict.fromkeys(KINDS.values())
        )
        print(f"{name:22}", *shares)
    print(f"all {len(games)} games", *summary(score), sep="\n  ")


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--seed", default=200_000, help="The first game's.")
@click.option("--plays", default=2000, help="Discards count too.")
@click.option("--pixels/--no-pixels", default=True, help="Without pixels, a simulated eye looks.")
@click.option(
    "--habit",
    "habits",
    multiple=True,
    type=click.Choice([str(habit) for habit in Habit]),
    help="Give every game just these habits.",
)
@click.option("--speed", is_flag=True, help="Play only Speed.")
@click.option("--rounds", is_flag=True, help="Play only Spit, for several rounds at a time.")
@click.option("--tidy", is_flag=True, help="Give the players no habits.")
@click.option("--held-out", is_flag=True, help="Mix in the habits that nothing is fitted on.")
@click.option("--evening", is_flag=True, help="Give every game the habits of an evening's play.")
@click.option(
    "--hands",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Cut-out hands, to use in place of jointed ones.",
)
@click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Draw each kind of call's stated probability against how often it was right.",
)
@click.option("--hindsight", is_flag=True, help="Score the events as the whole game shows them.")
@click.option("--prepare", is_flag=True, help="Only render the games and keep their scenes.")
@click.option("--jobs", type=click.IntRange(1), default=1, help="Games at a time.")
def main(
    *,
    seed: int,
    plays: int,
    pixels: bool,
    habits: tuple[str, ...],
    speed: bool,
    rounds: bool,
    tidy: bool,
    held_out: bool,
    evening: bool,
    hands: Path | None,
    plot: Path | None,
    hindsight: bool,
    prepare: bool,
    jobs: int,
) -> None:
    if bool(habits) + tidy + held_out + evening > 1:
        raise click.UsageError("Give only one of --habit, --tidy, --held-out and --evening.")
    if prepare and not pixels:
        raise click.UsageError("Without pixels there is nothing to prepare.")

    def habits_of(seed: int) -> frozenset[str]:
        if evening:
            return EVENING
        return frozenset(habits) if habits or tidy else mixed_habits(seed, held_out=held_out)

    kinds = [SPEED] * speed + [ROUNDS] * rounds or MIX
    mix = [replace(kind, hands=hands) for kind in kinds]
    games = list(productions(seed, plays, habits_of, DEALS if pixels and not rounds else 1, mix))
    with ProcessPoolExecutor(jobs) as pool:
        if prepare:
            for number, line in enumerate(pool.map(prepared, games), 1):
                print(f"{number} of {len(games)}, {line}", flush=True)
            return
        results = list(pool.map(partial(refereed, pixels=pixels, hindsight=hindsight), games))
    report(games, results)
    if plot:
        plot_calls(plot, (call for result in results for call in calls_by_kind(*result)))


if __name__ == "__main__":
    main()
