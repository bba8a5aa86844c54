"""What `live` costs, and how soon it calls: `python -m benchmarks.live [VIDEO]`. Linux only.

The real command runs on a file, with its page served and not opened. A shim notes when each
frame was due and when it had been judged.
"""

import json
import sys
import time
from pathlib import Path
from statistics import median
from unittest.mock import patch

import click

from benchmarks.films import round_of_spit, still_table
from benchmarks.running import Run, cardref, measured
from benchmarks.scoring import KINDS, Json
from cardref import cli
from cardref.events import AnyEvent
from cardref.session.session import Session
from cardref.sources.timing import FRAMES_PER_SECOND
from cardref.sources.video import VideoFile
from cardref.vision.sighting import Scene


def timed_live(video: str) -> None:
    """Runs in a process of its own, and prints one more line of JSON for each frame."""
    update = Session.update

    def noted(session: Session, scene: Scene) -> list[AnyEvent]:
        events = update(session, scene)
        clocks = {"clock": time.monotonic(), "cpu": time.process_time()}
        print(json.dumps({"type": "judged", "t": scene.t, **clocks}))
        return events

    with patch.object(Session, "update", noted):
        cli.cardref(["live", "--camera", video, "--json", "--mute"])


def watched(video: Path) -> tuple[Run, list[Json], float]:
    """The run, its frames, and when it was started."""
    code = "import sys, benchmarks.live; benchmarks.live.timed_live(sys.argv[1])"
    started, run = time.monotonic(), measured([sys.executable, "-c", code, str(video)])
    return run, [event for event in run.events if event["type"] == "judged"], started


def cores(video: Path, frames: list[Json]) -> str:
    started = time.process_time()
    for _ in VideoFile(str(video)).frames(FRAMES_PER_SECOND):
        pass
    seconds = frames[-1]["t"]
    decoding = (time.process_time() - started) / seconds
    whole = (frames[-1]["cpu"] - frames[0]["cpu"]) / seconds
    return f"{whole - decoding:.3f} of a core, and {decoding:.3f} for decoding"


def calls(run: Run) -> list[Json]:
    return [event for event in run.events if event["type"] in KINDS]


@click.command(help=__doc__)
@click.argument("video", required=False, type=click.Path(exists=True, path_type=Path))
def main(video: Path | None) -> None:
    video = video or round_of_spit()
    run, frames, started = watched(video)
    lags = [frame["clock"] - frames[0]["clock"] - frame["t"] for frame in frames]
    same = calls(run) == calls(cardref("replay", video, "--json"))
    print(f"first frame judged after {frames[0]['clock'] - started:.2f} s")
    print(f"each judged after: median {median(lags):.3f} s, worst {max(lags):.3f} s")
    print(f"{len(calls(run))} plays and calls, {'the same as' if same else 'unlike'} replay's")
    print(f"memory: {run.megabytes:.0f} MB")
    print(f"in play: {cores(video, frames)}")
    print(f"on a still table: {cores(still_table(), watched(still_table())[1])}")


if __name__ == "__main__":
    main()
