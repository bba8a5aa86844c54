"""The few seconds around a call. A foul's are kept in the cache, for the game's report."""

import os
from contextlib import suppress
from pathlib import Path

from cardref.referee import Card
from cardref.referee.actions import Action, Wait
from cardref.referee.events import Breach
from cardref.storage.files import replacing
from cardref.storage.folders import cache_folder, name_for

BEFORE, AFTER = 2.0, 1.2
"""Seconds on either side of a call."""
REPLAY_SIDE = 640
"""Half of a usual camera's picture, which is several times quicker to reach than other sizes."""
MOST_BYTES = 200_000_000


def climax(action: Action) -> float:
    """The time that its replay is built around. A wait is dated from its start."""
    return action.t + (BEFORE + 1 if isinstance(action, Wait) else 0)


def cards_in(foul: Breach) -> set[Card]:
    return {card for card in (foul.card, foul.onto, foul.missed) if card}


def keep_replay(record: Path, t: float, mp4: bytes) -> None:
    """The oldest make room. A disk that refuses it costs only that replay."""
    path = _file(record, t)
    with suppress(OSError):
        with replacing(path) as unfinished:
            unfinished.write_bytes(mp4)
        room = MOST_BYTES
        for each in sorted(path.parent.iterdir(), key=os.path.getmtime, reverse=True):
            room -= each.stat().st_size
            if room < 0:
                each.unlink()


def kept_replay(record: Path, t: float) -> bytes | None:
    """`t` is the foul's time in the record."""
    try:
        return _file(record, t).read_bytes()
    except OSError:
        return None


def forget_replays(record: Path) -> None:
    for path in _folder().glob(f"{name_for(record)}-*"):
        path.unlink(missing_ok=True)


def _folder() -> Path:
    return cache_folder() / "replays-1"


def _file(record: Path, t: float) -> Path:
    return _folder() / f"{name_for(record)}-{t:.2f}.mp4"
