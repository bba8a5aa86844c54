"""House rules, and how they are written: as settings, presets and TOML."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, Self, get_args

from cardref.referee.errors import RulesError
from cardref.referee.spelling import quoted, unknown

GameName = Literal["spit", "spite-and-malice"]
GAME_NAMES: tuple[GameName, ...] = get_args(GameName)
LARGEST_PAYOFF = 200
PRESETS: Mapping[str, Mapping[str, object]] = {
    "standard": {},
    "kings-wild": {"kings-wild": True, "must-play": "never"},
}
_BOOLEANS = dict.fromkeys(("true", "yes", "on"), True) | dict.fromkeys(
    ("false", "no", "off"), False
)
_BARE_WORD = re.compile(r"^([\w -]+= *)([A-Za-z][\w-]*)", re.MULTILINE)
"""People write `yes`, `True` and `four-piles` without the quotes that TOML wants."""


def _spit(default: Any, meaning: str) -> Any:
    return field(default=default, metadata={"game": "spit", "meaning": meaning})


def _spite(default: Any, meaning: str) -> Any:
    return field(default=default, metadata={"game": "spite-and-malice", "meaning": meaning})


@dataclass(frozen=True)
class Setting:
    name: str
    value: str | int | bool
    default: str | int | bool
    game: GameName
    meaning: str
    choices: tuple[str, ...]

    def __str__(self) -> str:
        """As a line of TOML."""
        value = f'"{self.value}"' if self.choices else str(self.value).lower()
        return f"{self.name} = {value}"


@dataclass(frozen=True, kw_only=True)
class HouseRules:
    """Each field is a setting of the same name, with hyphens. The defaults are the rulebooks'."""

    layout: Literal["five-piles", "four-piles", "row-of-four"] = _spit(
        "five-piles", "A row of four is refilled from the spit cards."
    )
    slap: Literal["winner", "both"] = _spit("winner", "Who may choose a centre pile.")
    stack_equal: bool = _spit(False, "Equal ranks may be stacked within the layout.")
    play_equal: bool = _spit(False, "An equal rank may be played on a centre pile.")
    alternate_colours: bool = _spit(False, "Red must go on black, and black on red.")
    two_hands: bool = _spit(False, "Two hands, or two cards at once, are allowed.")
    kings_wild: bool = _spite(False, "Kings are wild, and stacks run from ace to queen.")
    jokers_wild: bool = _spite(False, "Each deck's two jokers are in, and wild.")
    must_play: Literal["always", "aces", "never"] = _spite(
        "always", "Which cards in view must be played before a discard."
    )
    starts: Literal["anyone", "higher-payoff"] = _spite("anyone", "Who has the first turn.")
    payoff: int = _spite(20, "Cards in each pay-off pile.")
    partners: bool = _spite(False, "Four players play as two sides, partners opposite.")

    def __post_init__(self) -> None:
        for setting in self.settings():
            _check(setting)

    def settings(self) -> Iterator[Setting]:
        for each in fields(self):
            default: Any = each.default
            yield Setting(
                each.name.replace("_", "-"),
                getattr(self, each.name),
                default,
                choices=get_args(each.type),
                **each.metadata,
            )

    def changed(self) -> list[Setting]:
        return [setting for setting in self.settings() if setting.value != setting.default]

    def with_settings(self, settings: Mapping[str, object]) -> Self:
        """Values may be text, as typed. `preset` names a preset, which the others override."""
        typed = {_normal(name): value for name, value in settings.items()}
        preset = _normal(typed.pop("preset", "standard"))
        if preset not in PRESETS:
            raise RulesError(unknown("preset", preset, PRESETS))
        known = {setting.name: setting for setting in self.settings()}
        changes: dict[str, Any] = {}
        for name, value in {**PRESETS[preset], **typed}.items():
            if name not in known:
                raise RulesError(unknown("setting", name, known))
            changes[name.replace("-", "_")] = _converted(value, known[name])
        return replace(self, **changes)

    def with_typed(self, setting: str) -> Self:
        """From `name=value`. A name alone switches it on."""
        name, equals, value = setting.partition("=")
        for known in self.settings():
            if not equals and known.name == _normal(name) and not isinstance(known.default, bool):
                raise RulesError(f"{known.name} needs a value, as in {known.name}={known.default}")
        return self.with_settings({name: value if equals else "true"})

    def with_toml(self, text: str) -> Self:
        """Settings may stand at the top, or under `[spit]` and `[spite-and-malice]`."""
        try:
            settings = tomllib.loads(_BARE_WORD.sub(r'\1"\2"', text.replace("\xa0", " ")))
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise RulesError(f"is not TOML: {error}") from None
        if (version := settings.pop("version", 1)) not in (1, "1"):
            raise RulesError(f"has format version {quoted(version)}; this cardref reads version 1")
        for name in [name for name, value in settings.items() if isinstance(value, dict)]:
            if _normal(name) not in GAME_NAMES:
                raise RulesError(unknown("game", name, GAME_NAMES))
            settings |= settings.pop(name)
        return self.with_settings(settings)


def _normal(word: object) -> str:
    return "-".join(str(word).lower().replace("_", " ").replace("colors", "colours").split())


def _converted(value: object, setting: Setting) -> object:
    if not isinstance(value, str):
        return value
    word = _normal(value.strip().strip("\"'"))
    if isinstance(setting.default, bool):
        return _BOOLEANS.get(word, word)
    return int(word) if word.isdecimal() and len(word) < 9 else word


def _check(setting: Setting) -> None:
    name, value = setting.name, setting.value
    if setting.choices:
        if value not in setting.choices:
            raise RulesError(unknown(f"value for {name}:", value, setting.choices))
    elif isinstance(setting.default, bool):
        if not isinstance(value, bool):
            raise RulesError(f"{name} is true or false, not {quoted(value)}")
    elif type(value) is not int or not 1 <= value <= LARGEST_PAYOFF:
        raise RulesError(f"{name} is a number from 1 to {LARGEST_PAYOFF}, not {quoted(value)}")
