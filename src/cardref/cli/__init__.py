"""The command line. Each module has a few commands, and is imported when one of them is run."""

import io
import signal
import sys
from importlib import import_module

import click

from cardref.catalogue import tr
from cardref.console import NobodyReadsError, note
from cardref.errors import InputError
from cardref.models.network import provider
from cardref.sources.streams import scrubbed
from cardref.storage.locks import sweep_scratch
from cardref.storage.log import keep_log
from cardref.system import on_stop

FOUND_A_FAULT, BAD_INPUT, INTERRUPTED = 1, 2, 130
MODULES = {
    "live": ("open", "live"),
    "replay": ("demo", "replay"),
    "read": ("read",),
    "check": ("check", "rules"),
    "report": ("report", "report-problem"),
    "history": ("games", "stats"),
    "decks": ("learn-deck", "decks"),
    "voice": ("voice",),
    "doctor": ("cameras", "doctor"),
}
COMMANDS = {command: module for module, commands in MODULES.items() for command in commands}


class _Commands(click.Group):
    def list_commands(self, _: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, _: click.Context, name: str) -> click.Command | None:
        module = name in COMMANDS and import_module(f"{__name__}.{COMMANDS[name]}")
        return getattr(module, f"{name.replace('-', '_')}_command", None)


@click.group(cls=_Commands, help=tr("help.about"))
@click.version_option(package_name="cardref")
def cardref() -> None:
    provider()  # an unknown accelerator is refused before any work


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # names that the console cannot show
    keep_log()
    sweep_scratch()
    on_stop(signal.default_int_handler)  # to tidy up, however it is stopped
    is_at_a_terminal = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    arguments = ["open"] if is_at_a_terminal and not sys.argv[1:] else None
    try:
        cardref(arguments, "cardref", standalone_mode=False, help_option_names=["-h", "--help"])
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
    except NobodyReadsError:
        return
    except click.UsageError as error:
        key = "option.stray_word" if "extra argument" in error.message else "option.misuse"
        command = error.ctx.command_path if error.ctx else "cardref"
        fail(tr(key, error=error.format_message().rstrip("."), command=command))
    except (click.ClickException, InputError) as error:
        fail(error)
    except (click.Abort, KeyboardInterrupt):
        sys.exit(INTERRUPTED)


def fail(*problems: object) -> None:
    """Ends the run, if there are any."""
    for problem in problems:
        note(f"cardref: {scrubbed(str(problem), sys.argv[1:])}")
    if problems:
        sys.exit(BAD_INPUT)
