"""The user's own folders. CARDREF_HOME puts them all in one."""

import os
from pathlib import Path

from platformdirs import user_cache_path, user_data_path


def data_folder() -> Path:
    return Path(os.environ.get("CARDREF_HOME") or user_data_path("cardref", appauthor=False))


def cache_folder() -> Path:
    home = os.environ.get("CARDREF_HOME")
    return Path(home) / "cache" if home else user_cache_path("cardref", appauthor=False)


def games_folder() -> Path:
    return data_folder() / "games"


def saved_games() -> list[Path]:
    """Oldest first."""
    return sorted(games_folder().glob("*.txt"), key=lambda path: (path.stat().st_mtime, path))
