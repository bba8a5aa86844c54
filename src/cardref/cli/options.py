"""Options that several commands share, and what they turn into."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any, TypeAlias

import click

from cardref.games import GAMES
from cardref.messages.console import note
from cardref.messages.errors import InputError, blamed_on
from cardref.output.announcer import Announcer
from cardref.referee.reading import seconds_in
from cardref.referee.rules import GAME_NAMES, PRESETS, GameName, HouseRules
from cardref.session.players import MOST_PLAYERS, tidy_names
from cardref.session.session import Setup
from cardref.storage.decks import usable_decks
from cardref.storage.named import Leave
from cardref.storage.own_model import load_model
from cardref.storage.settings import Settings, load_settings, small_text
from cardref.vision.photo import Aids
from cardref.voice.script import Script

Command: TypeAlias = Callable[..., None]


class _Output(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if str(value).startswith("--"):
            self.fail(f"give a file's name, and not the option {value}", param, ctx)
        return super().convert(value, param, ctx)


OUTPUT = _Output(path_type=Path)
json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print JSON Lines, and nothing else."
)
game_option = click.option(
    "--game", type=click.Choice(GAME_NAMES), help="By default, told from the deal."
)
camera_option = click.option(
    "--camera", metavar="INDEX|NAME|URL|FILE", help="By default, the one from last time."
)
trace_option = click.option(
    "--trace", type=OUTPUT, help="Write why each move was believed, as JSON Lines."
)
video_option = click.option(
    "--video",
    "videos",
    multiple=True,
    metavar="FILE",
    help="The game's video, once for each of its parts. By default, the one that the record names.",
)
mute_option = click.option("--mute", is_flag=True, help="Print the calls without speaking them.")


def time_option(*names: str, **details: Any) -> Callable[[Command], Command]:
    def parse(text: str | float) -> float:
        seconds = text if isinstance(text, float) else seconds_in(text.strip())
        if seconds is None:
            raise click.BadParameter(f"{text!r} is not a time; write 90, 1:30 or 1:02:30")
        return seconds

    return click.option(*names, type=parse, metavar="TIME", **details)


@dataclass(frozen=True)
class RuleOptions:
    preset: str | None
    file: str | None
    typed: tuple[str, ...]

    @property
    def start_afresh(self) -> bool:
        return bool(self.preset or self.file)

    def applied_to(self, rules: HouseRules) -> HouseRules:
        """A preset or a file replaces these rules, and each `--rule` changes one."""
        rules = HouseRules() if self.start_afresh else rules
        with blamed_on("--preset"):
            rules = rules.with_settings({"preset": self.preset or "standard"})
        with blamed_on(self.file):
            rules = rules.with_toml(small_text(self.file)) if self.file else rules
        with blamed_on("--rule"):
            for setting in self.typed:
                rules = rules.with_typed(setting)
        return rules


def with_rule_options(command: Command) -> Command:
    """Adds the options for house rules, which the command receives as one `rule_options`."""

    @click.option("--preset", metavar="NAME", help=f"Start from these rules: {', '.join(PRESETS)}.")
    @click.option("--rules", "file", metavar="FILE", help="Start from the rules in this TOML file.")
    @click.option(
        "--rule",
        multiple=True,
        metavar="NAME=VALUE",
        help="Change one; `cardref rules` lists them.",
    )
    @wraps(command)
    def run(*, preset: str | None, file: str | None, rule: tuple[str, ...], **rest: Any) -> None:
        command(rule_options=RuleOptions(preset, file, rule), **rest)

    return run


def with_rules(command: Command) -> Command:
    """Applies those options to the remembered rules. The command receives them as `rules`."""

    @with_rule_options
    @wraps(command)
    def run(*, rule_options: RuleOptions, **rest: Any) -> None:
        rules = HouseRules() if rule_options.start_afresh else load_settings().rules
        if remembered := rules.changed():
            listed = ", ".join(map(str, remembered))
            note(f"House rules from last time: {listed}. --preset standard drops them.")
        command(rules=rule_options.applied_to(rules), **rest)

    return run


def with_aids(command: Command) -> Command:
    """Adds `--detector`. The command receives it, and the taught decks, as one `aids`."""

    @click.option("--detector", metavar="WEIGHTS", help="Your own Ultralytics model, .onnx or .pt.")
    @wraps(command)
    def run(*, detector: str | None, **rest: Any) -> None:
        command(aids=Aids(usable_decks(note), load_model(detector) if detector else None), **rest)

    return run


def with_leave(command: Command) -> Command:
    """Adds `--force`. The command receives it, and the options' input files, as one `leave`."""

    @click.option("--force", is_flag=True, help="Replace a file that cardref did not make.")
    @wraps(command)
    def run(*, force: bool, **rest: Any) -> None:
        given = click.get_current_context().params
        inputs = tuple(filter(None, map(given.get, ("file", "detector"))))
        command(leave=Leave(force, inputs), **rest)

    return run


def with_announcer(*, live: bool) -> Callable[[Command], Command]:
    """Adds the options about calls, which the command receives as one `announcer`."""

    def decorate(command: Command) -> Command:
        @click.option(
            "--players",
            metavar="ANN,BOB",
            help="Names, clockwise from the bottom or left of the picture.",
        )
        @click.option("--coach", is_flag=True, help="Name the card that a player has missed.")
        @click.option(
            "--say-turns", is_flag=True, help="Say whose turn it is, and the pay-off cards left."
        )
        @mute_option
        @json_option
        @wraps(command)
        def run(
            *,
            players: str | None,
            coach: bool,
            say_turns: bool,
            mute: bool,
            as_json: bool,
            **rest: Any,
        ) -> None:
            is_remembered = players is None and (live or rest.get("history"))
            names = load_settings().players if is_remembered else _names(players or "")
            usual = load_settings() if live else Settings()
            script = Script(coach=coach or usual.coach, say_turns=say_turns or usual.say_turns)
            command(
                announcer=Announcer(script, names, as_json, not mute and (live or not as_json)),
                **rest,
            )

        return run

    return decorate


def setup_for(game: GameName | None, rules: HouseRules, announcer: Announcer) -> Setup:
    names = tuple(announcer.names)
    if game and names and (objection := GAMES[game].objection(rules, len(names))):
        raise InputError("--players", objection)
    for who in rules.absent(names):
        note(f"{who} has a handicap, but is not among the --players.")
    return Setup(game, rules, names)


def _names(players: str) -> tuple[str, ...]:
    typed = players.split(",") if players else []
    if typed and not (all(map(str.strip, typed)) and 2 <= len(typed) <= MOST_PLAYERS):
        raise InputError(
            f"--players {players}", "give two to six names with commas between, as in Ann,Bob"
        )
    return tidy_names(typed, f"--players {players}")
