"""Renders a game to VIDEO, with its true events in NAME.truth.jsonl beside it.

NAME.hands.jsonl has a line for each hand, with its path and its touches.

The seed chooses whatever the options leave open. The art comes from `python -m training.art`.
"""

from pathlib import Path
from typing import Any

import click

from cardref.referee.rules import GAME_NAMES
from training.simulator.habits import EVENING, Habit, mixed_habits
from training.simulator.production import TABLES, VIEWS, Production

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("video", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--art", type=FOLDER, default="work/art")
@click.option("--seed", default=Production.seed)
@click.option("--game", type=click.Choice(GAME_NAMES), default=Production.game)
@click.option("--players", type=click.IntRange(2, 6), default=Production.players)
@click.option("--partners", is_flag=True)
@click.option("--payoff", default=Production.payoff, help="Cards in each pay-off pile.")
@click.option("--split", default=Production.split, help="The first Spit player's cards.")
@click.option("--seconds", default=1.0, help="Begin no round or turn after this.")
@click.option("--cut", default=Production.cut, help="Stop the film here.")
@click.option("--fouls", default=Production.fouls, help="The chance of a foul at each play.")
@click.option("--only", multiple=True, help="Plant only this foul.")
@click.option(
    "--habit", "habits", multiple=True, type=click.Choice([str(habit) for habit in Habit])
)
@click.option("--mixed", is_flag=True, help="Add a mix of habits, chosen by the seed.")
@click.option("--evening", is_flag=True, help="Add every habit of an evening's play.")
@click.option("--hands", type=FOLDER, help="Cut-out hands, to use in place of jointed ones.")
@click.option("--deck", help="A sheet in ART/decks. By default, one that no model trained on.")
@click.option("--view", type=click.Choice(list(VIEWS)))
@click.option("--table", type=click.Choice(list(TABLES)))
@click.option("--height", default=Production.height)
@click.option("--fps", default=Production.fps)
@click.option("--quality", default=Production.quality, help="H.264 rate factor: lower is better.")
def main(
    video: Path, art: Path, habits: tuple[str, ...], mixed: bool, evening: bool, **choices: Any
) -> None:
    mix = mixed_habits(choices["seed"]) if mixed else frozenset()
    mix |= EVENING if evening else set()
    Production(habits=frozenset(habits) | mix, **choices).film(video, art)


if __name__ == "__main__":
    main()
