"""What is remembered for next time: the camera, the names, the house rules and the voice."""

import json
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from cardref.messages.console import note
from cardref.messages.errors import InputError, blamed_on, readable
from cardref.referee.names import composed
from cardref.referee.rules import HouseRules
from cardref.referee.spelling import quoted
from cardref.referee.text import decoded
from cardref.storage.home import data_folder
from cardref.storage.locks import InUseError, Lock
from cardref.storage.outputs import replacing, unused, write_lasting
from cardref.voice.manner import FASTEST, SLOWEST, Manner

VERSION = 2
"""Version 1 lacks `refused`, `voice`, `last_game`, `coach` and `say_turns`."""
LARGEST_FILE = 100_000
LONGEST_WRITE = 2.0
_CHANGING = threading.RLock()


@dataclass(frozen=True)
class Settings:
    camera: str | None = None
    players: tuple[str, ...] = ()
    rules: HouseRules = field(default_factory=HouseRules)
    refused: tuple[str, ...] = ()
    """The house rules that the players were asked about, and do not play by."""
    manner: Manner = field(default_factory=Manner)
    last_game: str | None = None
    """The record of the last game that `live` saw played."""
    coach: bool = False
    say_turns: bool = False
    """Both are as the options of `live`, which they stand in for."""


def settings_file() -> Path:
    return data_folder() / "settings.json"


def small_text(name: str | Path) -> str:
    with blamed_on(name), readable(name).open("rb") as file:
        data = file.read(LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        raise InputError(name, f"is larger than {LARGEST_FILE // 1000} kB")
    return decoded(data)


class ForeignSettingsError(InputError):
    """The settings are a newer release's, or cannot be opened, so they must be left alone."""


def load_settings() -> Settings:
    """Nothing about them stops a game: if they cannot be used, it says so and takes defaults."""
    path = settings_file()
    with _CHANGING:
        try:
            return stored_settings()
        except ForeignSettingsError as error:
            _note_once(f"{error}. It is left as it is, and nothing is remembered.")
        except InputError as error:
            _set_aside(path, error)
    return Settings()


def stored_settings() -> Settings:
    """Raises InputError if they cannot be used."""
    path = settings_file()
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except (FileNotFoundError, NotADirectoryError):
        return Settings()
    except OSError as error:
        raise ForeignSettingsError(path, f"cannot be read ({error.strerror})") from None
    return parse_settings(data, path)


def parse_settings(data: bytes, path: Path) -> Settings:
    stored: Any
    try:
        stored = json.loads(decoded(data)) if len(data) <= LARGEST_FILE else None
    except (ValueError, RecursionError):
        stored = None
    match stored:
        case {"version": int(version)} if version > VERSION:
            cause = f"has format version {quoted(version)}; this cardref reads up to {VERSION}"
            raise ForeignSettingsError(path, cause)
        case {"camera": str() | None as camera, "players": list(players), "rules": dict(rules)}:
            refused, manner = stored.get("refused", []), _manner(stored.get("voice"))
            last_game = stored.get("last_game")
            if manner and isinstance(refused, list) and isinstance(last_game, str | None):
                with blamed_on(path):
                    house = HouseRules().with_settings(rules)
                coach, say_turns = (stored.get(name) is True for name in ("coach", "say_turns"))
                names, customs = tuple(map(composed, _texts(players))), _texts(refused)
                return Settings(camera, names, house, customs, manner, last_game, coach, say_turns)
    raise InputError(path, "is damaged")


def _set_aside(path: Path, error: InputError) -> None:
    try:
        kept = path.rename(unused(path.with_name("settings-damaged.json")))
    except OSError:
        _note_once(f"{error}, so it is not used.")
    else:
        note(f"{error}. It has been set aside as {kept.name}, and the settings start afresh.")


_note_once = cache(note)


def _texts(stored: list[object]) -> tuple[str, ...]:
    return tuple(each for each in stored if isinstance(each, str))


def _manner(stored: object) -> Manner | None:
    """None if it is damaged."""
    match stored:
        case None:
            return Manner()
        case {
            "voice": str() | None as voice,
            "speed": int() | float() as speed,
            "volume": int(volume),
            "countdown": bool(countdown),
            "pronunciations": dict(sounds),
        } if SLOWEST <= speed <= FASTEST and 0 <= volume <= 100:
            return Manner(
                voice,
                speed,
                volume,
                countdown,
                {name: sound for name, sound in sounds.items() if isinstance(sound, str)},
            )
    return None


def save_settings(settings: Settings) -> None:
    """Raises OSError if the disk will not have it, and InputError if it would lose others."""
    stored_settings()
    rules = {setting.name: setting.value for setting in settings.rules.changed()}
    stored = {
        "version": VERSION,
        "camera": settings.camera,
        "players": settings.players,
        "rules": rules,
        "refused": settings.refused,
        "last_game": settings.last_game,
        "coach": settings.coach,
        "say_turns": settings.say_turns,
        "voice": asdict(settings.manner),
    }
    settings_file().parent.mkdir(parents=True, exist_ok=True)
    with replacing(settings_file()) as partial:
        partial.touch(mode=0o600)  # a camera's address may hold a password
        write_lasting(partial, "w", json.dumps(stored, indent=2) + "\n")


def remember(warn: Callable[[str], None], **changes: Any) -> None:
    """Changes some of the stored settings. A game goes on, though the disk refuses them."""
    with _CHANGING, suppress(InUseError), Lock(settings_file(), wait=LONGEST_WRITE):
        last = load_settings()
        try:
            if (settings := replace(last, **changes)) != last:
                save_settings(settings)
        except InputError:
            pass  # loading them has said why
        except OSError as error:
            warn(f"These settings cannot be remembered ({error.strerror}).")
