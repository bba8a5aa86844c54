"""The command line. A command imports its job only when it runs, so that others start quickly."""

import io
import signal
import sys
from math import inf
from pathlib import Path
from typing import Any, NoReturn

import click

from cardref.cli.options import (
    OUTPUT,
    RuleOptions,
    camera_option,
    game_option,
    json_option,
    mute_option,
    setup_for,
    time_option,
    trace_option,
    video_option,
    with_aids,
    with_announcer,
    with_leave,
    with_rule_options,
    with_rules,
)
from cardref.messages.console import NobodyReadsError, note
from cardref.messages.errors import InputError
from cardref.output.announcer import Announcer
from cardref.referee.rules import GAME_NAMES, GameName, HouseRules
from cardref.sources.addresses import scrubbed
from cardref.storage.log import keep_log
from cardref.storage.named import Leave
from cardref.storage.scratch import sweep_scratch
from cardref.system.signals import on_stop
from cardref.vision.photo import Aids
from cardref.voice.manner import FASTEST, SLOWEST

FOUND_A_FAULT, BAD_INPUT, INTERRUPTED = 1, 2, 130
STRAY_WORD = "Write names with no space, as in Ann,Bob, and a further file after its option. "


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="cardref")
def cardref() -> None:
    """A camera referee for Spit, Speed, and Spite and Malice, played with a real deck."""


@cardref.command("open")
@with_announcer(live=True)
@with_rules
@with_aids
def open_page(announcer: Announcer, rules: HouseRules, aids: Aids) -> None:
    """Open the page, where everything is done. `cardref` alone does the same."""
    from cardref.jobs.live import open_page

    open_page(setup_for(None, rules, announcer), aids, announcer)


@cardref.command()
@with_announcer(live=False)
def demo(announcer: Announcer) -> None:
    """Referee a short bundled game. It needs no camera."""
    from cardref.jobs.replaying import Wanted, replay
    from cardref.sources.video import DEMO

    note("Refereeing a rendered round of Spit.")
    replay([str(DEMO)], setup_for(None, HouseRules(), announcer), Aids(), announcer, Wanted())
    note("Now try it on your own table: run cardref with nothing after it.")


@cardref.command()
@camera_option
@game_option
@with_announcer(live=True)
@with_rules
@with_aids
@click.option("--save", type=OUTPUT, help="Write the game record here, not among the saved games.")
@trace_option
@click.option("--record", is_flag=True, help="Keep the video beside the game record.")
@click.option("--page/--no-page", default=True, help="Serve the live page on this computer.")
@click.option("--phone", is_flag=True, help="Open the page to the home network, by a QR code.")
@click.option("--resume", is_flag=True, help="Carry on with the last game, which is unfinished.")
@with_leave
def live(
    camera: str | None,
    game: GameName | None,
    announcer: Announcer,
    rules: HouseRules,
    aids: Aids,
    **extras: Any,
) -> None:
    """Referee the game in front of a camera."""
    from cardref.jobs.live import Extras, live

    if extras["phone"] and not extras["page"]:
        raise InputError("--phone", "needs the page; leave out --no-page")
    live(camera, setup_for(game, rules, announcer), aids, announcer, Extras(**extras))


@cardref.command()
@click.argument("videos", metavar="VIDEO...", nargs=-1, required=True)
@game_option
@with_announcer(live=False)
@with_rules
@with_aids
@click.option("--report", type=OUTPUT, help="Write the analysis, as one HTML page.")
@click.option(
    "--annotate", type=OUTPUT, help="Write an .mp4 or .webm with the score and the calls on it."
)
@click.option("--hands", is_flag=True, help="With --annotate, draw the hands and their touches.")
@click.option("--csv", type=OUTPUT, help="Write the events for a spreadsheet.")
@click.option("--save", type=OUTPUT, help="Write the game record.")
@click.option("--history", is_flag=True, help="Add it to the saved games, with the usual names.")
@trace_option
@time_option("--from", "start", default=0.0, help="Begin here: 90, or 1:30.")
@time_option("--to", "end", default=inf, help="Stop here.")
@with_leave
def replay(
    videos: tuple[str, ...],
    game: GameName | None,
    announcer: Announcer,
    rules: HouseRules,
    aids: Aids,
    **wanted: Any,
) -> None:
    """Referee a recorded game. Several files are the parts of one recording, in order."""
    from cardref.jobs.replaying import Wanted, replay

    if wanted["hands"] and not wanted["annotate"]:
        raise InputError("--hands", "draws on a video; add --annotate hands.mp4")
    announcer.writes_files = wanted["history"] or any(isinstance(v, Path) for v in wanted.values())
    announcer.aloud &= not announcer.writes_files  # whoever waits for a file is not listening
    if errors := replay(
        videos, setup_for(game, rules, announcer), aids, announcer, Wanted(**wanted)
    ):
        _fail(*errors)


@cardref.command()
@click.argument("files", nargs=-1, required=True)
@click.option(
    "--draw", is_flag=True, help="Save each picture with its cards marked, as NAME-cards.jpg."
)
@click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), help="Save those in this folder."
)
@with_aids
@json_option
def read(
    files: tuple[str, ...], aids: Aids, *, draw: bool, out: Path | None, as_json: bool
) -> None:
    """Name the cards in pictures or videos."""
    from cardref.jobs.reading import read

    if errors := read(files, aids, as_json=as_json, draw_in=out or (Path() if draw else None)):
        _fail(*errors)


@cardref.command()
@click.argument("record")
@with_rule_options
@json_option
def check(record: str, rule_options: RuleOptions, *, as_json: bool) -> None:
    """Referee a game record. It names the line and the rule of each foul.

    With - for RECORD, it reads standard input.
    """
    from cardref.jobs.records import check

    check(record, rule_options.applied_to, as_json=as_json)


@cardref.command()
@click.argument("record", required=False)
@video_option
@click.option("--out", "-o", type=OUTPUT, help="By default, the record's name with .html, here.")
@with_leave
def report(record: str | None, videos: tuple[str, ...], out: Path | None, leave: Leave) -> None:
    """Analyse a game record as one HTML page. By default, the latest."""
    from cardref.jobs.reporting import report

    report(record, videos, out, leave)


@cardref.command()
@click.argument("record", required=False)
@time_option("--at", help="By default, the last overruled call, or the last foul.")
@click.option("--note", "remark", default="", help="What really happened.")
@video_option
@click.option("--out", "-o", type=OUTPUT, help="By default, NAME-problem.zip, here.")
@with_leave
def report_problem(
    record: str | None,
    videos: tuple[str, ...],
    at: float | None,
    remark: str,
    out: Path | None,
    leave: Leave,
) -> None:
    """Pack the seconds around a wrong call into one file. It sends nothing."""
    from cardref.jobs.reporting import report_problem

    report_problem(record, videos, at, remark, out, leave)


@cardref.command()
@click.argument("records", nargs=-1)
@json_option
def stats(records: tuple[str, ...], *, as_json: bool) -> None:
    """Show each player's results, speed and habits. By default, in all saved games."""
    from cardref.jobs.history import stats

    stats(records, as_json=as_json)


@cardref.command()
@click.argument("game", required=False)
@click.option("--winner", metavar="NAME|draw", help="Give GAME this result.")
@click.option("--undo", is_flag=True, help="Take back the last change to GAME, such as a result.")
@click.option("--delete", is_flag=True, help="Delete GAME, and the video that live made of it.")
@json_option
def games(game: str | None, winner: str | None, *, undo: bool, delete: bool, as_json: bool) -> None:
    """List the saved games, or change one. GAME is its number in the list, or its name."""
    from cardref.jobs import history

    changes = [winner is not None, undo, delete].count(True)
    if changes != (0 if game is None else 1):
        raise click.UsageError(
            "Give a GAME with one of --winner, --undo and --delete, or none of them"
        )
    if game is None:
        history.list_games(as_json=as_json)
    elif undo:
        history.undo(game)
    elif winner is None:
        history.delete(game)
    else:
        history.give_result(game, winner)


@cardref.command()
@click.option("--game", type=click.Choice(GAME_NAMES), help="Only this game's.")
@with_rules
@json_option
def rules(game: GameName | None, rules: HouseRules, *, as_json: bool) -> None:
    """Print the house rules in force. They are TOML that --rules takes."""
    from cardref.jobs.rules import rules as print_rules

    print_rules(rules, game, as_json=as_json)


@cardref.command()
@click.option("--voice", metavar="NAME", help="One of this computer's voices, or bundled.")
@click.option("--list", "listing", is_flag=True, help="Only list the voices.")
@click.option("--speed", type=click.FloatRange(SLOWEST, FASTEST), help="1 is the usual speed.")
@click.option("--volume", type=click.IntRange(0, 100), help="In per cent.")
@click.option("--countdown/--no-countdown", default=None, help='Count down to each "Spit!".')
@click.option("--say", multiple=True, metavar="NAME=SOUND", help="As in Siobhan=shivawn.")
@mute_option
@json_option
def voice(
    *, listing: bool, say: tuple[str, ...], mute: bool, as_json: bool, **changes: Any
) -> None:
    """Set how the referee sounds, and hear it. The settings are remembered."""
    from cardref.jobs import voice

    if listing:
        voice.list_voices(as_json=as_json)
    else:
        voice.voice(changes, say, as_json=as_json, mute=mute)


@cardref.command()
@json_option
def cameras(*, as_json: bool) -> None:
    """List the cameras by name."""
    from cardref.jobs.doctor import cameras

    cameras(as_json=as_json)


@cardref.command()
@camera_option
@click.option("--strict", is_flag=True, help="Exit with 1 if anything needs fixing.")
@json_option
def doctor(camera: str | None, *, strict: bool, as_json: bool) -> None:
    """Check the camera, the light, the sound, the speed and the stored files."""
    from cardref.jobs.doctor import doctor

    if not doctor(camera, as_json=as_json) and strict:
        sys.exit(FOUND_A_FAULT)


@cardref.command()
@click.argument("pictures", nargs=-1)
@camera_option
@click.option("--name", default="deck", show_default=True)
@mute_option
def learn_deck(pictures: tuple[str, ...], camera: str | None, name: str, *, mute: bool) -> None:
    """Learn a deck that cannot be read. It uses the camera, or four PICTURES.

    Lay out one suit at a time: spades, hearts, diamonds, clubs. Put ace to seven in a row, and
    eight to king beneath it, with no card touching another. A slip in the order is put right, or
    the lesson is refused.
    """
    from cardref.jobs.learning import learn_deck

    learn_deck(pictures, camera, name, Announcer(aloud=not mute and not pictures))


@cardref.command()
@click.option("--forget", metavar="NAME", help="Delete this deck.")
@json_option
def decks(forget: str | None, *, as_json: bool) -> None:
    """List the decks that have been learned, or forget one."""
    from cardref.jobs import decks

    if forget is None:
        decks.list_decks(as_json=as_json)
    else:
        decks.forget(forget)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # names that the console cannot show
    keep_log()
    sweep_scratch()
    on_stop(signal.default_int_handler)  # to tidy up, however it is stopped
    is_at_a_terminal = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    arguments = ["open"] if is_at_a_terminal and not sys.argv[1:] else None
    try:
        cardref(arguments, prog_name="cardref", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
    except NobodyReadsError:
        return
    except click.UsageError as error:
        hint = STRAY_WORD if "extra argument" in error.message else ""
        command = error.ctx.command_path if error.ctx else "cardref"
        _fail(f"{error.format_message().rstrip('.')}. {hint}See `{command} --help`.")
    except click.ClickException as error:
        _fail(error.format_message())
    except InputError as error:
        _fail(error)
    except (click.Abort, KeyboardInterrupt):
        sys.exit(INTERRUPTED)


def _fail(*problems: object) -> NoReturn:
    for problem in problems:
        note(f"cardref: {scrubbed(str(problem), sys.argv[1:])}")
    sys.exit(BAD_INPUT)
