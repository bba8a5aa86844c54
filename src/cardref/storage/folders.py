"""The user's own folders. CARDREF_HOME puts them all in one."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_cache_path, user_data_path, user_log_path

from cardref.catalogue import tr
from cardref.errors import InputError
from cardref.storage.files import UNFINISHED


def data_folder() -> Path:
    return Path(os.environ.get("CARDREF_HOME") or user_data_path("cardref", appauthor=False))


def cache_folder() -> Path:
    home = os.environ.get("CARDREF_HOME")
    return Path(home) / "cache" if home else user_cache_path("cardref", appauthor=False)


def name_for(path: Path) -> str:
    """What the lock of a file is called, and all that is cached for it."""
    return hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:16]


def log_file() -> Path:
    folder = os.environ.get("CARDREF_HOME") or user_log_path("cardref", appauthor=False)
    return Path(folder) / "cardref.log"


def games_folder() -> Path:
    return data_folder() / "games"


def is_saved_game(record: Path) -> bool:
    return record.resolve().parent == games_folder().resolve()


def saved_games(warn: Callable[[str], None] = lambda _: None) -> list[Path]:
    """Oldest first. It leaves out hidden files, and those that are not there after all."""
    times = {}
    for path in games_folder().glob("*.txt"):
        try:
            if path.name.startswith(UNFINISHED):
                warn(tr("file.unfinished", file=path))
            elif not path.name.startswith("."):
                times[path] = path.stat().st_mtime
        except OSError as error:
            cause = tr("file.unreadable", why=error.strerror)
            warn(tr("file.left_out", error=InputError(path, cause)))
    return sorted(times, key=lambda path: (times[path], path))
