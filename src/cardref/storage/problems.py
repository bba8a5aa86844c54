"""A problem report: a ZIP of a clip, the game record and a few facts, which `replay` accepts."""

import json
import platform
import shutil
import zipfile
import zlib
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from cardref.messages.errors import InputError, blamed_on
from cardref.referee.reading import MOST_MEGABYTES, parse_record
from cardref.referee.record import Record
from cardref.referee.text import decoded
from cardref.sources.video import MOST_HOURS
from cardref.storage.scratch import CLIP

VERSION = 1
ABOUT, RECORD = "problem.json", "record.txt"
LARGEST = {ABOUT: 10**5, CLIP: 10**9, RECORD: MOST_MEGABYTES * 10**6}
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError),
    *(KeyError, TypeError, ValueError, OverflowError, RuntimeError),
)


@dataclass(frozen=True)
class Problem:
    clip: Path
    record: Record
    """It holds the game, the names and the house rules."""
    call_at: float
    """Seconds into the clip."""
    note: str = ""


def is_problem(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"PK\3\4"


def pack(problem: Problem, path: Path) -> dict[str, int]:
    """Returns the size of each file in it."""
    about = {
        "version": VERSION,
        "call_at": round(problem.call_at, 2),
        "note": problem.note,
        "cardref": version("cardref"),
        "system": f"{platform.system()} {platform.machine()}",
    }
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(ABOUT, json.dumps(about, indent=2))
        archive.writestr(RECORD, str(problem.record))
        archive.write(problem.clip, CLIP)
        return {member.filename: member.file_size for member in archive.infolist()}


def unpack(path: Path, folder: Path) -> Problem:
    try:
        with blamed_on(path), zipfile.ZipFile(path) as archive:
            for name, most in LARGEST.items():
                member = archive.getinfo(name)
                if member.compress_type not in {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
                    raise InputError(path, f"its {name} is packed in a way that cannot be read")
                if member.file_size > most:
                    raise InputError(path, f"its {name} is larger than {most / 10**6:g} MB")
            about = json.loads(archive.read(ABOUT))
            if about["version"] != VERSION:
                raise InputError(
                    path, f"has format version {about['version']}; this cardref reads {VERSION}"
                )
            with archive.open(CLIP) as source, (folder / CLIP).open("wb") as target:
                shutil.copyfileobj(source, target)
            record = parse_record(decoded(archive.read(RECORD)))
            call_at = float(about["call_at"])
            if not 0 <= call_at <= MOST_HOURS * 3600:
                raise InputError(path, f"its {ABOUT} gives no time within a video")
            return Problem(folder / CLIP, record, call_at, str(about["note"]))
    except _DAMAGE:
        raise InputError(path, "is damaged, or is not from `cardref report-problem`") from None
