"""The memory of `live --record` over an hour: `python -m benchmarks.hour [VIDEO]`. Linux only.

The real command runs at its own speed, on the video over and over, with its page served.
Resident memory includes pages of libraries, which the system drops and fetches again as it likes,
so what the program has allocated is given too.
"""

import os
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import click

from benchmarks.running import CARDREF
from cardref.sources.video import DEMO, VideoFile

MINUTES, PART, SAMPLES_A_MINUTE = 60, 5, 47


class Megabytes(NamedTuple):
    resident: float
    allocated: float


def memory_of(process: int) -> Megabytes:
    pages = Path(f"/proc/{process}/statm").read_text().split()
    resident, from_files = (int(count) * os.sysconf("SC_PAGE_SIZE") / 1e6 for count in pages[1:3])
    return Megabytes(resident, resident - from_files)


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
                samples.append(memory_of(process.pid))
            means.append(Megabytes(*map(mean, zip(*samples, strict=True))))
            print(
                f"from minute {start}: {means[-1].resident:.1f} MB resident, "
                f"at most {max(samples).resident:.1f}; {means[-1].allocated:.1f} MB allocated",
                flush=True,
            )
        process.terminate()
    print(f"{(home / 'said.txt').read_text().count(' plays ')} plays were seen")
    for kind, early, late in zip(Megabytes._fields, means[2], means[-1], strict=True):
        print(f"{kind} in the last five minutes, against minutes 10 to 15: {late - early:+.1f} MB")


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
