"""Time and memory as games grow long: `python -m benchmarks.long_games`. Linux only.

The videos are one round over and over. The hour is `live`'s own loop, fed as fast as it goes.
"""

import io
import os
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from itertools import groupby
from pathlib import Path

from benchmarks.films import repeated, round_of_spit
from benchmarks.running import cardref, truth_of
from cardref.announcer import Announcer
from cardref.live.game import LiveGame
from cardref.live.replays import Replays
from cardref.pipeline import FRAMES_PER_SECOND, Sight
from cardref.session import Session
from cardref.sources.video import VideoFile
from cardref.storage.records import RecordKeeper


def rounds_in(minutes: float) -> int:
    return -int(-60 * minutes // truth_of(round_of_spit())[0]["seconds"])


def replays(folder: Path) -> None:
    short = -(-rounds_in(20) // 10)
    for rounds in (short, 10 * short):
        video, report = repeated(rounds), folder / "report.html"
        run = cardref("replay", video, "--report", report, "--json")
        fouls = sum(event["type"] == "foul" for event in run.events)
        print(
            f"replay --report of {(VideoFile(str(video)).seconds or 0) / 60:.1f} min: "
            f"{run.seconds:.1f} s, {run.megabytes:.0f} MB of memory; "
            f"{fouls} fouls, in a report of {report.stat().st_size / 1e6:.1f} MB"
        )


def an_hour_live(folder: Path) -> None:
    keeper = RecordKeeper(folder / "game.txt")
    game = LiveGame(Session(), Announcer(aloud=False), keeper, replays=Replays())
    sight, frames = Sight(), VideoFile(str(repeated(rounds_in(60)))).frames(FRAMES_PER_SECOND)
    for part, its_frames in groupby(frames, lambda frame: int(frame.t // 600)):
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            for frame in its_frames:
                game.see(frame, sight.see(frame))
        pages = int(Path("/proc/self/statm").read_text().split()[1])
        print(f"live, from minute {10 * part}: {pages * os.sysconf('SC_PAGE_SIZE') / 1e6:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["CARDREF_HOME"] = scratch
        replays(Path(scratch))
        an_hour_live(Path(scratch))
