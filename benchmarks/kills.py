"""Ends `live --record` at random moments: `python -m benchmarks.kills`. Not on Windows.

Each time, the record must be whole and hold every play that was printed, the video must play to
within 2 s of the end, and `report` must work.
"""

import json
import os
import pty
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from random import Random
from statistics import median

import click

from benchmarks.running import CARDREF
from cardref.referee import read_record
from cardref.referee.events import Play
from cardref.sources.video import DEMO, VideoFile

LONGEST_GAME, MOST_LOST = 12.0, 2.0
COMMAND = [*CARDREF, "live", "--camera", str(DEMO), "--record", "--json", "--mute"]


def ended(after: float, *, by_closing: bool) -> tuple[float, int]:
    """So long after "Spit!". Returns the game's time at the end, and the plays it had printed."""
    process, terminal = pty.fork()
    if not process:
        os.execv(sys.executable, COMMAND)
    with os.fdopen(terminal, "rb", buffering=0) as screen:
        spit = json.loads(next(line for line in screen if b'"type": "spit"' in line))
        time.sleep(after)
        os.set_blocking(terminal, False)
        plays = (screen.read(10**6) or b"").count(b'"type": "play"')
        if not by_closing:
            os.kill(process, signal.SIGKILL)
    os.waitpid(process, 0)
    return spit["decided"] + after, plays


def seconds_lost(home: Path, after: float, *, by_closing: bool) -> float:
    """Raises an error if anything else is."""
    os.environ.update(CARDREF_HOME=str(home), BROWSER="true")
    end, plays = ended(after, by_closing=by_closing)
    (path,) = (home / "games").glob("[!.]*.txt")
    record = read_record(path)
    assert record.cut_short is None
    assert sum(isinstance(e, Play) for events in record.judged() for e in events) >= plays
    report = subprocess.run([*CARDREF, "report"], cwd=home, capture_output=True, check=True)
    assert b"no pictures" not in report.stderr
    with closing(VideoFile(str(path.parent / record.details["video"]))) as video:
        return max(end - max(frame.t for frame in video.frames(1000)), 0)


@click.command(help=__doc__)
@click.option("--kills", default=50)
@click.option("--closings", default=5, help="Of the terminal.")
def main(kills: int, closings: int) -> None:
    chance, worst = Random(0), 0.0
    for name, count in (("kill -9", kills), ("closed terminal", closings)):
        lost = []
        for _ in range(count):
            with tempfile.TemporaryDirectory() as home:
                after = chance.uniform(0, LONGEST_GAME)
                lost.append(seconds_lost(Path(home), after, by_closing=name != "kill -9"))
        worst = max(worst, *lost)
        print(f"{name}: {count} whole records and reports, ", end="")
        print(f"and videos short by a median of {median(lost):.2f} s, at most {max(lost):.2f} s")
    sys.exit(worst > MOST_LOST)


if __name__ == "__main__":
    main()
