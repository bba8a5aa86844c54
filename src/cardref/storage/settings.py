"""What is remembered for next time: the camera, the names, the game, its rules and the voice."""

import json
import threading
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from cardref.catalogue import tr
from cardref.console import warn
from cardref.errors import InputError
from cardref.referee import HouseRules
from cardref.referee.rules import GameName
from cardref.referee.text import composed, decoded, quoted
from cardref.storage.files import replacing, unused, write_to_disk
from cardref.storage.folders import data_folder
from cardref.storage.locks import Lock

VERSION = 3
"""Version 1 has only the camera, the players and the rules. Version 2 ends with the voice."""
LARGEST_FILE = 100_000
LONGEST_WRITE = 2.0
SLOWEST, FASTEST = 0.6, 1.6
_CHANGING = threading.RLock()


@dataclass(frozen=True)
class VoiceSettings:
    voice: str | None = None
    """The name of one of this computer's voices. None for the bundled one."""
    speed: Annotated[float, Meta(ge=SLOWEST, le=FASTEST)] = 1
    volume: Annotated[int, Meta(ge=0, le=100)] = 100
    countdown: bool = False
    pronunciations: dict[str, str] = field(default_factory=dict)
    """Each name that the speech engine gets wrong, spelt as it sounds."""


@dataclass(frozen=True)
class Settings:
    camera: str | None = None
    players: tuple[str, ...] = ()
    rules: HouseRules = field(default_factory=HouseRules)
    refused: tuple[str, ...] = ()
    """The house rules that the players were asked about, and do not play by."""
    last_game: str | None = None
    """The record of the last game that `live` saw played."""
    coach: bool = False
    say_turns: bool = False
    voice: VoiceSettings = field(default_factory=VoiceSettings)
    game: GameName | None = None
    """The one that the players chose on the page."""
    language: str | None = None
    """Likewise. Without one, it follows the browser or the system."""
    learners: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Head:
    """What every version has. The referee checks the rules, which are as a user writes them."""

    rules: dict[str, Any]
    version: int = 1


class ForeignSettingsError(InputError):
    """The settings are a newer release's, or cannot be opened, so they must be left alone."""


def settings_file() -> Path:
    return data_folder() / "settings.json"


def small_text(path: Path) -> str:
    with path.open("rb") as file:
        if len(data := file.read(LARGEST_FILE + 1)) > LARGEST_FILE:
            raise InputError(path, tr("file.too_large", most=LARGEST_FILE // 1000))
    return decoded(data)


def load_settings() -> Settings:
    """Nothing about them stops a game: if they cannot be used, it says so and takes defaults."""
    with _CHANGING:
        try:
            return stored_settings()
        except ForeignSettingsError as error:
            warn(tr("settings.foreign", error=error))
        except InputError as error:
            try:
                kept = settings_file().rename(unused(data_folder() / "settings-damaged.json"))
                warn(tr("settings.set_aside", error=error, file=kept.name))
            except OSError:
                warn(tr("settings.unused", error=error))
    return Settings()


def stored_settings() -> Settings:
    """Raises InputError if they cannot be used."""
    path = settings_file()
    try:
        stored = json.loads(small_text(path))
        if isinstance(stored, dict) and msgspec.convert(stored.get("version", 1), int) > VERSION:
            cause = tr("file.newer", version=quoted(stored["version"]), newest=VERSION)
            raise ForeignSettingsError(path, cause)
        rules = HouseRules().with_settings(msgspec.convert(stored, _Head).rules)
        settings = msgspec.convert(stored | {"rules": {}}, Settings)
    except (FileNotFoundError, NotADirectoryError):
        return Settings()
    except OSError as error:
        raise ForeignSettingsError(path, tr("file.unreadable", why=error.strerror)) from None
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise InputError(path, tr("settings.damaged", why=error)) from None
    return replace(settings, rules=rules, players=tuple(map(composed, settings.players)))


def save_settings(settings: Settings) -> None:
    """Raises OSError if the disk will not have it, and InputError if it would lose others."""
    stored_settings()
    rules = {setting.name: setting.value for setting in settings.rules.changed()}
    text = json.dumps({"version": VERSION, **asdict(settings), "rules": rules}, indent=2)
    with replacing(settings_file()) as unfinished:
        unfinished.touch(mode=0o600)  # a camera's address may hold a password
        write_to_disk(unfinished, f"{text}\n".encode())


def remember(**changes: Any) -> None:
    """Changes some of the stored settings. A game goes on, though the disk refuses them."""
    with _CHANGING, suppress(InputError), Lock(settings_file(), wait=LONGEST_WRITE):
        last = load_settings()  # which says why, if they cannot be replaced
        try:
            if (settings := replace(last, **changes)) != last:
                save_settings(settings)
        except OSError as error:
            warn(tr("settings.not_saved", why=error.strerror))
