"""Options that several commands share, and what they turn into. All help is in the catalogue."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial, reduce, wraps
from pathlib import Path
from typing import Any, TypeAlias

import click

from cardref.catalogue import CATALOGUE, ENGLISH, listed, tr, use_language
from cardref.console import note, warn
from cardref.errors import InputError, blamed_on, readable
from cardref.games import GAMES
from cardref.referee import HouseRules
from cardref.referee.reading import seconds_in
from cardref.referee.rules import GAME_NAMES, PRESETS, GameName
from cardref.session.setup import MOST_PLAYERS, Setup, tidy_names
from cardref.storage.decks import usable_decks
from cardref.storage.language import language_named
from cardref.storage.outputs import IsOwn, Outputs
from cardref.storage.own_model import load_model
from cardref.storage.settings import Settings, load_settings, small_text
from cardref.vision.photo import UserModels
from cardref.voice.announcer import Announcer
from cardref.voice.script import Script

Function: TypeAlias = Callable[..., None]
Decorator: TypeAlias = Callable[[Function], Function]
RuleChange: TypeAlias = Callable[[Callable[[], HouseRules]], HouseRules]
LANGUAGE_IS_GIVEN = "cardref.language_is_given"
FOR_PROGRAMMERS = frozenset(
    {"--json", "--trace", "--hands", "--detector", "--strict", "--page", "--force"}
)


class Command(click.Command):
    def format_help_text(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        self.help = tr(f"help.{self.name}.about")  # `--language` has been read since it was made
        super().format_help_text(context, formatter)

    def format_options(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        options = [each for each in self.get_params(context) if isinstance(each, click.Option)]
        for key, apart in {"help.options": False, "help.for_programmers": True}.items():
            chosen = (each for each in options if (each.opts[0] in FOR_PROGRAMMERS) is apart)
            if rows := [self._row(option, context) for option in chosen]:
                with formatter.section(tr(key)):
                    formatter.write_dl(rows)

    def _row(self, option: click.Option, context: click.Context) -> tuple[str, str]:
        """A command's own words for an option come before those that commands share."""
        name = max(option.opts, key=len).lstrip("-")
        own, shared = f"help.{self.name}.{name}", f"help.shared.{name}"
        option.help = tr(own if own in CATALOGUE else shared, presets=listed(PRESETS))
        return option.get_help_record(context) or (name, "")


class _Output(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if str(value).startswith("--"):
            self.fail(tr("option.no_file", option=value), param, ctx)
        return super().convert(value, param, ctx)


def _english_for_json(_context: click.Context, _option: click.Parameter, as_json: bool) -> bool:
    """Programs read the few words in it, such as a nameless player's seat."""
    if as_json:
        use_language(ENGLISH)
    return as_json


def _use_language(context: click.Context, _option: click.Parameter, typed: str | None) -> None:
    if typed is not None:
        use_language(language_named(typed))
        context.meta[LANGUAGE_IS_GIVEN] = True


flag = partial(click.option, is_flag=True)
output_option = partial(click.option, type=_Output(path_type=Path))
json_option = flag("--json", "as_json", callback=_english_for_json)
game_option = click.option("--game", type=click.Choice(GAME_NAMES))
camera_option = click.option("--camera", metavar="INDEX|NAME|URL|FILE")
detector_option = click.option("--detector", metavar="WEIGHTS")


def command(name: str) -> Callable[[Function], Command]:
    def make(run: Function) -> Command:
        made = click.command(name, cls=Command, help=tr(f"help.{name}.about"))(run)
        how: dict[str, Any] = {"is_eager": True, "expose_value": False, "callback": _use_language}
        made.params.append(click.Option(["--language"], metavar="CODE", **how))
        return made

    return make


def time_option(*names: str, default: float | None = None) -> Decorator:
    def parse(text: str | float) -> float:
        seconds = text if isinstance(text, float) else seconds_in(text.strip())
        if seconds is None:
            raise click.BadParameter(tr("option.no_time", text=text))
        return seconds

    return click.option(*names, type=parse, metavar="TIME", default=default)


def with_rules(run: Function) -> Function:
    """Adds the options for house rules. The command receives them as one `change_rules`."""

    @click.option("--preset", metavar="NAME")
    @click.option("--rules", "file", metavar="FILE")
    @click.option("--rule", multiple=True, metavar="NAME=VALUE")
    @wraps(run)
    def wrapper(*, preset: str | None, file: str | None, rule: Sequence[str], **rest: Any) -> None:
        def changed(usual: Callable[[], HouseRules]) -> HouseRules:
            """A preset or a file replaces the usual rules, and each `--rule` changes one."""
            with blamed_on("--preset"):
                afresh = HouseRules().with_settings({"preset": preset or "standard"})
                rules = afresh if preset or file else usual()
            with blamed_on(file):
                rules = rules.with_toml(small_text(readable(file))) if file else rules
            with blamed_on("--rule"):
                return reduce(HouseRules.with_typed, rule, rules)

        run(change_rules=changed, **rest)

    return wrapper


def remembered_rules() -> HouseRules:
    if changed := (rules := load_settings().rules).changed():
        note(tr("terminal.last_rules", rules=listed(changed)))
    return rules


def with_announcer(run: Function, *, live: bool = False) -> Function:
    """Adds the options about calls. The command receives them as one `announcer`."""

    @click.option("--players", metavar="ANN,BOB")
    @flag("--coach")
    @flag("--say-turns")
    @flag("--mute")
    @flag("--json", "as_json")
    @wraps(run)
    def wrapper(*, players: str | None, mute: bool, as_json: bool, **rest: Any) -> None:
        is_remembered = players is None and (live or rest.get("history"))
        names = load_settings().players if is_remembered else _names(players or "")
        usual = load_settings() if live else Settings()
        coach, say_turns = rest.pop("coach"), rest.pop("say_turns")
        script = Script({}, coach or usual.coach, say_turns or usual.say_turns)
        aloud = not mute and (live or not as_json)
        run(announcer=Announcer(script, names, as_json, aloud, has_other_work=live), **rest)

    return wrapper


with_live_announcer = partial(with_announcer, live=True)


def setup_for(game: GameName | None, rules: HouseRules, announcer: Announcer) -> Setup:
    names = tuple(announcer.names)
    if game and names and (objection := GAMES[game].objection(rules, len(names))):
        raise InputError("--players", objection)
    for who in rules.absent(names):
        note(tr("terminal.not_playing", name=who))
    return Setup(game, rules, names)


def models_for(detector: str | None) -> UserModels:
    return UserModels(usable_decks(warn), load_model(detector) if detector else None)


def outputs_for(
    kinds: Iterable[tuple[Path | None, IsOwn]], *inputs: str | Path | None, force: bool
) -> Outputs:
    """The files that the running command's options name are inputs too."""
    given = click.get_current_context().params
    return Outputs(kinds, [*inputs, given.get("file"), given.get("detector")], force=force)


def _names(players: str) -> tuple[str, ...]:
    typed = players.split(",") if players else []
    if typed and not (all(map(str.strip, typed)) and 2 <= len(typed) <= MOST_PLAYERS):
        raise InputError(f"--players {players}", tr("option.players"))
    return tidy_names(typed, f"--players {players}")
