"""What has been worked out from a saved game. A stale or damaged cache costs only time."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import TypeVar

import msgspec

from cardref.catalogue import language
from cardref.storage.folders import cache_folder, name_for
from cardref.storage.records import Stamp, stamp_of

T = TypeVar("T")
JUDGING = (
    "referee",
    "games",
    "games.speed",
    "games.spit",
    "games.spite_and_malice",
    "hindsight",
    "reports",
)
"""The packages whose code decides what a record comes to."""


def cached(record: Path, kind: type[T], work_out: Callable[[], T], as_of: Stamp | None = None) -> T:
    """It is worked out again when the record or the language changes.

    A `Path` in it is the record's. `as_of` is the record's stamp, if it has been read already.
    """
    stamp = f"{_code_version()} {language().code} {as_of or stamp_of(record)}".encode()
    kept = _folder() / f"{name_for(record)}-{kind.__name__}.json"
    with suppress(OSError, ValueError, msgspec.DecodeError):
        head, _, body = kept.read_bytes().partition(b"\n")
        if head == stamp:
            return msgspec.json.decode(body, type=kind, dec_hook=lambda *_: record)
    found = work_out()
    with suppress(OSError, ValueError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(stamp + b"\n" + msgspec.json.encode(found, enc_hook=lambda _: ""))
    return found


def forget_cached(record: Path) -> None:
    with suppress(OSError):
        for path in _folder().glob(f"{name_for(record)}*"):
            path.unlink()


def _folder() -> Path:
    return cache_folder() / "games-1"


@cache
def _code_version() -> str:
    """Another release may judge the same record otherwise."""
    packages = (files(f"cardref.{name}") for name in JUDGING)
    sources = (each for at in packages for each in at.iterdir() if each.name.endswith(".py"))
    return hashlib.sha256(b"".join(sorted(each.read_bytes() for each in sources))).hexdigest()
