"""A problem report: a ZIP of a clip, the game record and a few facts, which `replay` accepts."""

import json
import platform
import zipfile
import zlib
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta

from cardref.catalogue import tr
from cardref.errors import InputError, blamed_on
from cardref.referee import Record, parse_record
from cardref.referee.reading import MOST_MEGABYTES
from cardref.referee.text import decoded
from cardref.sources.video import MOST_HOURS
from cardref.storage.locks import CLIP

VERSION = 1
ABOUT, RECORD = "problem.json", "record.txt"
LARGEST = {ABOUT: 10**5, CLIP: 10**9, RECORD: MOST_MEGABYTES * 10**6}
_DAMAGE = zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, RuntimeError


class Problem(NamedTuple):
    clip: Path
    record: Record
    """It holds the game, the names and the house rules."""
    call_at: float
    """Seconds into the clip."""
    note: str = ""


@dataclass(frozen=True)
class _About:
    call_at: Annotated[float, Meta(ge=0, le=MOST_HOURS * 3600)]
    note: str


def is_problem(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"PK\3\4"


def pack(problem: Problem, path: Path) -> dict[str, int]:
    """Returns the size of each file in it."""
    about = {"version": VERSION, **asdict(_About(round(problem.call_at, 2), problem.note))}
    about |= {"cardref": version("cardref"), "system": f"{platform.system()} {platform.machine()}"}
    with zipfile.ZipFile(path, "w") as packed:
        packed.write(problem.clip, CLIP)
        packed.writestr(RECORD, str(problem.record))
        packed.writestr(ABOUT, json.dumps(about, indent=2))
        return {member.filename: member.file_size for member in packed.infolist()}


def unpack(path: Path, folder: Path) -> Problem:
    try:
        with blamed_on(path), zipfile.ZipFile(path) as packed:
            for name, most in LARGEST.items():
                member = packed.getinfo(name)
                if member.compress_type not in {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
                    raise InputError(path, tr("problem.odd_packing", part=name))
                if member.file_size > most:
                    raise InputError(path, tr("problem.too_large", part=name, most=most / 10**6))
            stored = json.loads(packed.read(ABOUT))
            if stored["version"] != VERSION:
                raise InputError(path, tr("file.newer", version=stored["version"], newest=VERSION))
            about, record = msgspec.convert(stored, _About), decoded(packed.read(RECORD))
            clip = Path(packed.extract(CLIP, folder))
            return Problem(clip, parse_record(record), about.call_at, about.note)
    except (*_DAMAGE, msgspec.ValidationError):
        raise InputError(path, tr("problem.damaged")) from None
