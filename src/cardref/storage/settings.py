"""What `live` remembers for next time: the camera, the names and the house rules."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from cardref.errors import InputError, blamed_on, readable
from cardref.referee.rules import HouseRules
from cardref.referee.text import decoded
from cardref.storage.home import data_folder
from cardref.storage.outputs import replacing

VERSION = 1
LARGEST_FILE = 100_000


@dataclass(frozen=True)
class Settings:
    camera: str | None = None
    players: tuple[str, ...] = ()
    rules: HouseRules = field(default_factory=HouseRules)


def settings_file() -> Path:
    return data_folder() / "settings.json"


def small_text(name: str | Path) -> str:
    with blamed_on(name), readable(name).open("rb") as file:
        data = file.read(LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        raise InputError(name, f"is larger than {LARGEST_FILE // 1000} kB")
    return decoded(data)


def load_settings() -> Settings:
    path = settings_file()
    if not path.exists():
        return Settings()
    try:
        stored = json.loads(small_text(path))
    except ValueError:
        stored = None
    match stored:
        case {"version": int(version)} if version != VERSION:
            raise InputError(path, f"has format version {version}; this cardref reads {VERSION}")
        case {"camera": str() | None as camera, "players": list(players), "rules": dict(rules)}:
            with blamed_on(path):
                return Settings(camera, tuple(map(str, players)), HouseRules().with_settings(rules))
    raise InputError(path, "is damaged; mend it, or delete it to start afresh")


def save_settings(settings: Settings) -> None:
    """Raises OSError if the disk will not have it."""
    rules = {setting.name: setting.value for setting in settings.rules.changed()}
    stored = {
        "version": VERSION,
        "camera": settings.camera,
        "players": settings.players,
        "rules": rules,
    }
    settings_file().parent.mkdir(parents=True, exist_ok=True)
    with replacing(settings_file()) as partial:
        partial.touch(mode=0o600)  # a camera's address may hold a password
        partial.write_text(json.dumps(stored, indent=2) + "\n")
