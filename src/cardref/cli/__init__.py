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
from cardref.storage.language import use_usual_language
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
    "languages": ("languages",),
    "doctor": ("cameras", "doctor"),
}
COMMANDS = {command: module for module, commands in MODULES.items() for command in commands}


class _Commands(click.Group):
    def list_commands(self, _: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, _: click.Context, name: str) -> click.Command | None:
        module = name in COMMANDS and import_module(f"{__name__}.{COMMANDS[name]}")
        return getattr(module, f"{name.replace('-', '_')}_command", None)

    def format_help_text(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        self.help = tr("help.about")
        super().format_help_text(context, formatter)


@click.group(cls=_Commands)
@click.version_option(package_name="cardref")
def cardref() -> None:
    provider()  # an unknown accelerator is refused before any work


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # names that the console cannot show
    keep_log()
    use_usual_language()
    sweep_scratch()
    on_stop(signal.default_int_handler)  # to tidy up, however it is stopped
    arguments = _with_a_command(sys.argv[1:])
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


def _with_a_command(arguments: list[str]) -> list[str] | None:
    """`--language` may come before the command, or without one. None leaves them as they are."""
    match arguments:
        case ["--language", name, command, *rest] if command in COMMANDS:
            return [command, "--language", name, *rest]
        case [option, command, *rest] if option.startswith("--language=") and command in COMMANDS:
            return [command, option, *rest]
        case [option, *_] if option.startswith("--language"):
            return ["open", *arguments]
        case [] if all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout)):
            return ["open"]
    return None


def fail(*problems: object) -> None:
    """Ends the run, if there are any."""
    for problem in problems:
        note(f"cardref: {scrubbed(str(problem), sys.argv[1:])}")
    if problems:
        sys.exit(BAD_INPUT)
