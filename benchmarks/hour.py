"""The memory of `live --record` over an hour: `python -m benchmarks.hour [VIDEO]`. Linux only.

The real command runs at its own speed, on the video over and over, with its page served.
"""

import os
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import mean

import click

from benchmarks.running import CARDREF
from cardref.sources.video import DEMO, VideoFile

MINUTES, PART, SAMPLES_A_MINUTE = 60, 5, 47


def megabytes(process: int) -> float:
    pages = int(Path(f"/proc/{process}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def watch(video: Path, home: Path) -> None:
    command = [*CARDREF, "live", "--camera", str(video), "--mute", "--record"]
    environment, means = os.environ | {"CARDREF_HOME": str(home)}, []
    with (
        (home / "said.txt").open("w") as said,
        subprocess.Popen(command, stdout=said, stderr=said, env=environment) as process,
    ):
        for start in range(0, MINUTES, PART):
            samples = []
            for _ in range(PART * SAMPLES_A_MINUTE):
                time.sleep(60 / SAMPLES_A_MINUTE)
                samples.append(megabytes(process.pid))
            means.append(mean(samples))
            print(
                f"from minute {start}: {means[-1]:.1f} MB, at most {max(samples):.1f}", flush=True
            )
        process.terminate()
    print(f"{(home / 'said.txt').read_text().count(' plays ')} plays were seen")
    print(f"the last five minutes, against minutes 10 to 15: {means[-1] - means[2]:+.1f} MB")


@click.command(help=__doc__)
@click.argument("video", default=DEMO, type=click.Path(exists=True, path_type=Path))
def main(video: Path) -> None:
    times = int(60 * (MINUTES + 1) / VideoFile(str(video)).seconds)
    with tempfile.TemporaryDirectory() as scratch:
        looped = Path(scratch) / "hour.mp4"
        looping = ["-stream_loop", str(times), "-i", str(video), "-c", "copy", str(looped)]
        subprocess.run(["ffmpeg", "-v", "error", *looping], check=True)
        watch(looped, Path(scratch))


if __name__ == "__main__":
    main()
