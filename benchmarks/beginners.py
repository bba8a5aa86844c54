"""Whether "Teach us" brings two beginners to the end of a round: `python -m benchmarks.beginners`.

The beginners are simulated, and answer what the referee says. Each frame is rendered as they act,
and is seen by the real networks. With --transcripts, all that they hear is printed.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import count, takewhile, tee
from pathlib import Path
from typing import TypeAlias

import click

from cardref.events import AnyEvent, clock
from cardref.referee import HouseRules
from cardref.referee.actions import Out
from cardref.referee.events import Foul, GameOver, Mistake, RoundOver
from cardref.referee.rules import GAME_NAMES, GameName
from cardref.session.session import Session
from cardref.session.setup import Setup, names_by_seat
from cardref.session.tutor import Tutor
from cardref.vision.eye import Eye
from cardref.vision.sighting import Frame, Scene
from cardref.vision.types import Image
from cardref.voice.script import Script
from training.simulator.beginners import beginners_at
from training.simulator.beginners.listening import Beginners
from training.simulator.habits import Habit
from training.simulator.production import SCENES_PER_SECOND, Production

NAMES = "Ann", "Bob"
RULES = HouseRules(payoff=3)
"""A short game of Spite and Malice."""
LONGEST_LESSON = 1500
"""In seconds."""
UNTIDY = frozenset({Habit.ARCS, Habit.HEAPS, Habit.HOVERING, Habit.EDGE_GRIPS, Habit.THROWING})
ART = Path("work/art")
Watch: TypeAlias = Callable[[Iterable[float], Tutor], Iterable[Scene]]
"""It gives the scene at each time, and must not look ahead."""


@dataclass
class Lesson:
    beginners: Beginners
    events: list[AnyEvent]
    transcript: list[str]

    @property
    def figures(self) -> Counter[str]:
        ends = [each for each in self.events if isinstance(each, RoundOver | GameOver)]
        has_ended = self.beginners.is_finished and bool(ends)
        mistakes = sum(isinstance(each, Mistake) for each in self.events)
        return Counter(
            {
                "brought to the end": has_ended,
                "with the right winner": has_ended and ends[0].seat is self.beginners.winner,
                **self.beginners.did,
                "other mistakes called": mistakes
                - self.beginners.did["wrong cards that were answered"],
                "false hints": len(self.beginners.false_hints),
                "fouls": sum(isinstance(each, Foul) for each in self.events),
            }
        )


def taught(name: GameName, beginners: Beginners, watch: Watch) -> Lesson:
    session, lesson = Session(Setup(None, RULES, NAMES)), Lesson(beginners, [], [])
    session.tutor.begin(name, RULES)
    script = Script(names_by_seat(NAMES, beginners.game.seats))
    times = (number / SCENES_PER_SECOND for number in count())
    due = takewhile(lambda t: t < LONGEST_LESSON and not beginners.is_finished, times)
    for scene, events in session.follow(watch(due, session.tutor)):
        beginners.hear(events, scene.t)
        if (deal := session.tutor.guided_deal) and beginners.pass_the_step(events):
            deal.skip()
        if session.umpire and beginners.give_the_result(events):
            session.umpire.apply(Out(scene.t, beginners.winner))
        lesson.events += events
        if words := script.words(events):
            lesson.transcript.append(f"{clock(scene.t)}  {words}")
    return lesson


def by_eye(film: Callable[[Iterable[float]], Iterable[Image]]) -> Watch:
    def watch(times: Iterable[float], tutor: Tutor) -> Iterator[Scene]:
        eye, (ahead, behind) = Eye(), tee(times)
        for frame in map(Frame, behind, film(ahead)):
            yield eye.see(frame, expects_backs=bool(tutor.guided_deal))

    return watch


def from_pixels(name: GameName, production: Production) -> Lesson:
    game = production.seated()
    watch = by_eye(lambda times: production.pictures(game, times, ART))
    return taught(name, beginners_at(game), watch)


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--game", "games", type=click.Choice(GAME_NAMES), multiple=True, default=GAME_NAMES)
@click.option("--seed", default=500, help="The first. An odd one has untidy players.")
@click.option("--lessons", default=8, help="Of each game.")
@click.option("--transcripts", is_flag=True)
def main(games: Iterable[GameName], seed: int, lessons: int, *, transcripts: bool) -> None:
    for name in games:
        total = Counter[str]()
        for each in range(seed, seed + lessons):
            habits = UNTIDY if each % 2 else frozenset()
            production = Production(each, name, payoff=RULES.payoff, habits=habits)
            lesson = from_pixels(name, production)
            print(*lesson.transcript * transcripts, sep="\n")
            print(
                f"{name}, seed {each}, {production.chosen_view}: {dict(lesson.figures)}", flush=True
            )
            print(*(f"  false: {hint}\n" for hint in lesson.beginners.false_hints), sep="", end="")
            total.update(lesson.figures)
        print(f"{name}, of {lessons} lessons: {dict(total)}")


if __name__ == "__main__":
    main()
