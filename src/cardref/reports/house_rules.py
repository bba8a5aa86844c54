"""The house rules in a player's words: a question for each, and a sentence for its answer."""

from collections.abc import Iterable, Mapping, Sequence

from cardref.catalogue import CATALOGUE, capitalised, section, tr
from cardref.events import Json
from cardref.games import GAMES
from cardref.referee import HouseRules, Rank, Record, Seat
from cardref.referee.cards import rank_text
from cardref.referee.events import Rule
from cardref.referee.forms import NONE, Written
from cardref.referee.rules import GameName, Setting
from cardref.voice.script import Script, rank_name

USUAL_NUMBERS: Mapping[str, Sequence[Written]] = {
    "best-of": range(1, 16, 2),
    "penalty-cards": range(6),
    "foul-limit": (NONE, *range(1, 6)),
    "handicap": range(11),
    "extra-time": (0, 3, 5, 10, 20, 30),
    "payoff": range(1, 31),
    "centre-stacks": (*range(1, 7), "any"),
    "side-stacks": range(1, 7),
    "hand-size": range(3, 9),
    "decks": ("one-each", *range(1, 7)),
}
USUAL_PLAYERS = 2
FOR_EACH_PLAYER, WITH_SEVERAL = {"handicap", "extra-time"}, {"ignore", "wild"}


def questions(rules: HouseRules, game: GameName | None = None) -> list[Json]:
    """In the catalogue's order, for one game or for all."""
    its = (each for each in rules.settings() if not game or game in each.games)
    settings = {f"setting.{setting.name}.question": setting for setting in its}
    return [
        {"name": each.name, "game": each.game, "games": each.games, "value": each.value}
        | {"words": tr(key), "answers": list(_answers(each).items())}
        | {"is_for_each": each.name in FOR_EACH_PLAYER, "is_several": each.name in WITH_SEVERAL}
        for key in section("setting")
        if (each := settings.get(key))
    ]


def in_words(setting: Setting, players: Mapping[Seat, str]) -> str:
    """As one sentence."""
    if (key := f"setting.{setting.name}.{str(setting.value).lower()}") in CATALOGUE:
        return tr(key)
    items = str(setting.value).split(",")
    if setting.name in FOR_EACH_PLAYER:
        names = {seat.value: Script(players).name(seat) for seat in players}
        shares = (item.rpartition(":") for item in items)
        items = [f"{names.get(who, who)} {number}".strip() for who, _, number in shares]
    elif setting.name != "best-of":
        known = {str(value): _in_mid_sentence(words) for value, words in _answers(setting).items()}
        items = [known.get(item, item) for item in items]
    return tr(f"setting.{setting.name}.stated", value=tr("list.semicolon").join(items))


def rules_in_force(record: Record) -> list[str]:
    """Those of its game that are not the standard ones."""
    changed = (each for each in record.rules.changed() if record.game in each.games)
    return [in_words(setting, record.players) for setting in changed]


def unused_rules(rules: HouseRules, names: Sequence[str], games: Iterable[GameName]) -> list[str]:
    """A sentence for each house rule that these players cannot keep, in one of these games."""
    players = len(names) or USUAL_PLAYERS
    absent = rules.absent(names) if names and all(names) else []
    dropped = dict.fromkeys(
        in_words(setting, {})
        for game in games
        for setting in rules.changed()
        if setting not in GAMES[game].rules_for(rules, players).changed()
    )
    return [
        *(tr("live.rule_unused", count=players, rule=rule) for rule in dropped),
        *(tr("live.not_playing", name=name) for name in dict.fromkeys(absent)),
    ]


def rules_in_brief(game: GameName, rules: HouseRules) -> list[str]:
    """A line that has a house rule's name gives way to that rule, if it has been changed."""
    changed = {each.name: each for each in rules.changed() if game in each.games}
    lines = section(f"page.teach.rules.{game}")
    usual = (tr(key) for key in lines if key.rpartition(".")[2] not in changed)
    return [*usual, *(in_words(setting, {}) for setting in changed.values())]


def _in_mid_sentence(words: str) -> str:
    """A language whose nouns have capitals, as the name of a rank shows, keeps them."""
    return words.lower() if rank_name(Rank.ACE).islower() else words


def _answers(setting: Setting) -> dict[Written, str]:
    """The usual values of a setting, each in words."""
    if setting.name == "ignore":
        return {rule.value: tr(f"foul.name.{rule}") for rule in Rule}
    if setting.name == "wild":
        return {rank_text(rank): capitalised(rank_name(rank)) for rank in Rank}
    if setting.name == "best-of":
        return {games: tr("answer.best_of", count=games) for games in USUAL_NUMBERS["best-of"]}
    if setting.choices:
        return {each: tr(f"setting.{setting.name}.answer.{each}") for each in setting.choices}
    values = USUAL_NUMBERS.get(setting.name, (False, True))
    return {e: str(e) if str(e).isdecimal() else tr(f"answer.{str(e).lower()}") for e in values}
