"""Time and memory as games grow long: `python -m benchmarks.long_games`. Linux only.

The videos are one round over and over.
"""

import tempfile
from pathlib import Path

from benchmarks.films import repeated, round_of_spit
from benchmarks.running import cardref, truth_of
from cardref.sources.video import VideoFile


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


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        replays(Path(scratch))
