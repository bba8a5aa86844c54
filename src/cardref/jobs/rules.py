"""`rules`: prints the house rules in force."""

import json

from cardref.messages.console import show
from cardref.referee.rules import PRESETS, GameName, HouseRules, Setting


def rules(in_force: HouseRules, game: GameName | None, *, as_json: bool) -> None:
    """As TOML that `--rules` takes back."""
    settings = [each for each in in_force.settings() if not game or game in each.games]
    if as_json:
        show(json.dumps({setting.name: setting.value for setting in settings}))
        return
    show(f"# Presets: {', '.join(PRESETS)}.", "version = 1")
    groups: dict[GameName | None, list[str]] = {}
    for setting in settings:
        heading = (game or setting.game) if setting.game else None
        groups.setdefault(heading, []).append(_explained(setting))
    for name, lines in groups.items():
        show("", *([f"[{name}]"] if name else []), *lines)


def _explained(setting: Setting) -> str:
    condition = "If true: " if isinstance(setting.default, bool) else ""
    return f"{setting!s:27} # {condition}{setting.meaning} {setting.hint}".rstrip()
