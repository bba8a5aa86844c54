"""House rules, and how they are written: as settings, presets and TOML."""

import json
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import Field, dataclass, field, fields, replace
from typing import Any, Literal, Self, get_args

from cardref.catalogue import tr
from cardref.referee import forms
from cardref.referee.cards import RANK_SPELLINGS, Rank, rank_text
from cardref.referee.errors import RulesError
from cardref.referee.events import Rule
from cardref.referee.forms import Form, Number, Shares, Written, normal
from cardref.referee.table import Seat
from cardref.referee.text import name_key, quoted, unknown

GameName = Literal["spit", "spite-and-malice", "speed"]
GAME_NAMES: tuple[GameName, ...] = get_args(GameName)
LARGEST_PAYOFF = 200
PRESETS: Mapping[str, Mapping[str, object]] = {
    "standard": {},
    "kings-wild": {"kings-wild": True, "must-play": "never"},
    "four-stacks": {"centre-stacks": 4, "must-play": "aces"},
    "playground": {"slap": "both", "stack-equal": True},
    "quick": {"layout": "row-of-four", "payoff": 10},
    "gentle": {"two-hands": True, "must-play": "never", "ignore": "missed_play,take_back,no_draw"},
    "tournament": {"must-put-back": True, "penalty-cards": 1, "foul-limit": 3, "best-of": 3},
}
_BARE_VALUE = re.compile(r"^([\w -]+= *)(\w[^#\n\"\\]*?)(?= *(#|$))", re.MULTILINE)
"""People write `yes`, `four-piles` and `2,K` without the quotes that TOML wants."""
_FOULS = forms.Several("foul", {rule.value: rule for rule in Rule})
_RANK_NAMES = {rank_text(rank): rank for rank in Rank}
_RANKS = forms.Several("rank", _RANK_NAMES, RANK_SPELLINGS)


def _for(*games: GameName) -> Callable[..., Any]:
    """Makes the fields of the settings that hold in these games."""

    def setting(default: Any, form: Form | None = None) -> Any:
        """Without a `form`, it is a switch, or a choice among the values of the field's type."""
        return field(default=default, metadata={"games": games, "form": form})

    return setting


_any_game, _spit, _spite = _for(*GAME_NAMES), _for("spit"), _for("spite-and-malice")
_spit_and_speed, _spite_and_speed = _for("spit", "speed"), _for("spite-and-malice", "speed")


@dataclass(frozen=True)
class Setting:
    name: str
    value: Written
    default: Written
    game: GameName | None
    """The game that it is listed under. None if it holds in every game."""
    choices: tuple[str, ...]
    hint: str = ""
    games: tuple[GameName, ...] = GAME_NAMES
    """All in which it holds."""

    @property
    def meaning(self) -> str:
        return tr(f"setting.{self.name}.meaning")

    def __str__(self) -> str:
        """As a line of TOML."""
        return f"{self.name} = {json.dumps(self.value, ensure_ascii=False)}"


@dataclass(frozen=True, kw_only=True)
class HouseRules:
    """Each field is a setting of the same name, with hyphens. The defaults are the rulebooks'."""

    must_put_back: bool = _any_game(False)
    penalty_cards: int = _any_game(0, Number(range(11)))
    foul_limit: int = _any_game(0, Number(range(1, 21), zero="none"))
    ignore: tuple[Rule, ...] = _any_game((), _FOULS)
    best_of: int = _any_game(1, Number(range(1, 16, 2)))
    handicap: Shares = _any_game((), forms.ForEachPlayer(Number(range(26))))
    layout: Literal["five-piles", "four-piles", "row-of-four"] = _spit("five-piles")
    slap: Literal["winner", "both"] = _spit("winner")
    wrap: bool = _spit(True)
    stack_equal: bool = _spit(False)
    play_equal: bool = _spit_and_speed(False)
    alternate_colours: bool = _spit(False)
    two_hands: bool = _spit_and_speed(False)
    extra_time: Shares = _spit((), forms.ForEachPlayer(Number(range(61))))
    centre_stacks: int = _spite(3, Number(range(1, 13), zero="any"))
    side_stacks: int = _spite(4, Number(range(1, 13)))
    side_order: Literal["any", "descending"] = _spite("any")
    hand_size: int = _spite(5, Number(range(1, 21)))
    decks: int = _spite(0, Number(range(1, 25), zero="one-each"))
    kings_wild: bool = _spite(False)
    jokers_wild: bool = _spite_and_speed(False)
    wild: tuple[Rank, ...] = _spite((), _RANKS)
    must_play: Literal["always", "aces", "aces-and-twos", "never"] = _spite("always")
    starts: Literal["anyone", "higher-payoff"] = _spite("anyone")
    payoff: int = _spite(20, Number(range(1, LARGEST_PAYOFF + 1)))
    scoring: Literal["none", "cards", "cards-plus-five"] = _spite("none")
    partners: bool = _spite(False)

    def __post_init__(self) -> None:
        for name, each in _FIELDS.items():
            object.__setattr__(self, each.name, _form(each).read(name, getattr(self, each.name)))

    @property
    def wild_ranks(self) -> frozenset[Rank]:
        """By all three settings that make a card wild."""
        flags = {Rank.KING: self.kings_wild, Rank.JOKER: self.jokers_wild}
        return frozenset({*self.wild, *(rank for rank, is_wild in flags.items() if is_wild)})

    @property
    def has_jokers(self) -> bool:
        return Rank.JOKER in self.wild_ranks

    def settings(self) -> Iterator[Setting]:
        for name, each in _FIELDS.items():
            form, games = _form(each), each.metadata["games"]
            yield Setting(
                name,
                form.write(getattr(self, each.name)),
                form.write(each.default),
                None if games == GAME_NAMES else games[0],
                form.choices,
                form.hint,
                games,
            )

    def changed(self) -> list[Setting]:
        return [setting for setting in self.settings() if setting.value != setting.default]

    def seated(self, players: Mapping[Seat, str]) -> Self:
        """With each player's handicaps under their seat, and without those of anybody else."""
        seats = {name_key(name): seat for seat, name in players.items()}
        seats |= {seat.value: seat for seat in players}

        def by_seat(shares: Shares) -> Shares:
            return tuple((seats[name_key(who)], n) for who, n in shares if name_key(who) in seats)

        return replace(self, handicap=by_seat(self.handicap), extra_time=by_seat(self.extra_time))

    def renamed(self, names: Mapping[Any, str]) -> Self:
        """With the handicaps of each of these names, or seats, under its new one."""

        def moved(shares: Shares) -> Shares:
            return tuple((names.get(who, who), number) for who, number in shares)

        return replace(self, handicap=moved(self.handicap), extra_time=moved(self.extra_time))

    def absent(self, names: Iterable[str]) -> list[str]:
        """Those with a handicap who are neither among these players nor a seat."""
        known = {name_key(name) for name in (*names, *Seat)}
        return [who for who, _ in (*self.handicap, *self.extra_time) if name_key(who) not in known]

    def with_settings(self, settings: Mapping[str, object]) -> Self:
        """Values may be text, as typed. `preset` names a preset, which the others override."""
        typed = {normal(name): value for name, value in settings.items()}
        preset = normal(typed.pop("preset", "standard"))
        if preset not in PRESETS:
            raise RulesError(unknown("preset", preset, PRESETS))
        changes: dict[str, Any] = {}
        for name, value in {**PRESETS[preset], **typed}.items():
            if name not in _FIELDS:
                raise RulesError(unknown("setting", name, _FIELDS))
            changes[_FIELDS[name].name] = value
        return replace(self, **changes)

    def with_typed(self, setting: str) -> Self:
        """From `name=value`. A name alone switches it on."""
        name, equals, value = setting.partition("=")
        for known in self.settings():
            if not equals and known.name == normal(name) and not isinstance(known.default, bool):
                raise RulesError(tr("rules.needs_value", name=known.name, hint=known.hint))
        return self.with_settings({name: value.strip() if equals else "true"})

    def with_toml(self, text: str) -> Self:
        """Settings may stand at the top, or under a game's name, as in `[spit]`."""
        try:
            settings = tomllib.loads(_BARE_VALUE.sub(r'\1"\2"', text.replace("\xa0", " ")))
        except (ValueError, RecursionError) as error:
            raise RulesError(tr("rules.no_toml", error=error)) from None
        if (version := settings.pop("version", 1)) not in (1, "1"):
            raise RulesError(tr("rules.version", version=quoted(version)))
        for name in [name for name, value in settings.items() if isinstance(value, dict)]:
            if normal(name) in GAME_NAMES:
                settings |= settings.pop(name)
            elif normal(name) not in _FIELDS:
                raise RulesError(unknown("game", name, GAME_NAMES))
        return self.with_settings(settings)


_FIELDS = {each.name.replace("_", "-"): each for each in fields(HouseRules)}


def share_of(seat: Seat, shares: Shares) -> int:
    """A player's handicap, in rules that are `seated`."""
    return dict(shares).get(seat, 0)


def _form(setting: Field[Any]) -> Form:
    form: Form | None = setting.metadata["form"]
    return form or (forms.Switch() if setting.type is bool else forms.OneOf(get_args(setting.type)))
