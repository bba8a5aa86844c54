"""The command line."""

import io
import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, NoReturn

import click

from cardref import reading, refereeing
from cardref.announcer import Announcer, note
from cardref.errors import InputError
from cardref.games import GAMES
from cardref.voice.script import Script

DEMO = Path(__file__).with_name("data") / "demo.mp4"
LONGEST_NAME = 40
BAD_INPUT, INTERRUPTED = 2, 130

json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print JSON Lines, and nothing else."
)
game_option = click.option(
    "--game", type=click.Choice(list(GAMES)), default="spit", show_default=True
)


def with_announcer(
    *, speaks_with_json: bool
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Adds the options about calls to a command, which receives them as one `announcer`."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @click.option(
            "--players",
            metavar="ANN,BOB",
            help="Names: first the player at the bottom or left of the picture.",
        )
        @click.option("--coach", is_flag=True, help="Name the card that a player has missed.")
        @click.option("--mute", is_flag=True, help="Print the calls without speaking them.")
        @json_option
        @wraps(command)
        def run(
            *, players: str | None, coach: bool, mute: bool, as_json: bool, **rest: Any
        ) -> None:
            aloud = not mute and (speaks_with_json or not as_json)
            command(announcer=Announcer(_script(players, coach=coach), as_json, aloud), **rest)

        return run

    return decorate


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="cardref")
def cardref() -> None:
    """A camera referee for card games played with a real deck."""


@cardref.command()
@with_announcer(speaks_with_json=False)
def demo(announcer: Announcer) -> None:
    """Referee a short bundled game. It needs no camera."""
    note("Refereeing a rendered round of Spit.")
    refereeing.replay(str(DEMO), GAMES["spit"], announcer)


@cardref.command()
@click.option("--camera", default="0", show_default=True, metavar="INDEX|NAME|URL|FILE")
@game_option
@with_announcer(speaks_with_json=True)
def live(camera: str, game: str, announcer: Announcer) -> None:
    """Referee the game in front of a camera."""
    refereeing.live(camera, GAMES[game], announcer)


@cardref.command()
@click.argument("video")
@game_option
@with_announcer(speaks_with_json=False)
def replay(video: str, game: str, announcer: Announcer) -> None:
    """Referee a recorded game."""
    refereeing.replay(video, GAMES[game], announcer)


@cardref.command()
@click.argument("files", nargs=-1, required=True)
@click.option(
    "--draw", is_flag=True, help="Save each picture with its cards marked, as NAME-cards.jpg."
)
@click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), help="Save those in this folder."
)
@json_option
def read(files: tuple[str, ...], *, draw: bool, out: Path | None, as_json: bool) -> None:
    """Name the cards in pictures or videos."""
    if errors := reading.read(files, as_json=as_json, draw_in=out or (Path() if draw else None)):
        _fail(*errors)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # names that the console cannot show
    try:
        cardref(prog_name="cardref", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
    except click.ClickException as error:
        _fail(error.format_message())
    except InputError as error:
        _fail(error)
    except click.Abort:
        sys.exit(INTERRUPTED)


def _script(players: str | None, *, coach: bool) -> Script:
    if players is None:
        return Script(coach=coach)
    names = [" ".join(name.split()) for name in players.split(",")]
    if len(names) != 2 or not all(names):
        raise InputError(
            f"--players {players}", "give two names with a comma between, as in Ann,Bob"
        )
    if not all(name.isprintable() and len(name) <= LONGEST_NAME for name in names):
        raise InputError("--players", f"a name is at most {LONGEST_NAME} printable characters")
    return Script.for_players(names[0], names[1], coach=coach)


def _fail(*problems: object) -> NoReturn:
    for problem in problems:
        note(f"cardref: {problem}")
    sys.exit(BAD_INPUT)
