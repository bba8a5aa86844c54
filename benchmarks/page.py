"""What the open page adds to `live`: `python -m benchmarks.page [VIDEO]`. Linux only.

The real command runs on a file, with and without Chromium on its Play screen, several times in
turn. The figure is its processor time for each second of video, after start-up. The browser is a
process of its own, and is not counted. Runs differ by several per cent, so the time that
was spent in answering the page is given too.
"""

import os
import re
import shutil
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

import click
import numpy as np
from playwright.sync_api import Page, sync_playwright

from benchmarks.films import round_of_spit
from benchmarks.running import CARDREF
from cardref.sources.video import VideoFile
from cardref.vision.types import Floats

WARM_UP = 4.0


def processor_seconds(process: int) -> Floats:
    """Of a whole process, and of its threads that have ended. Each request has one of those."""

    def seconds(folder: Path) -> float:
        fields = (folder / "stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    folder, running = Path(f"/proc/{process}"), 0.0
    for thread in (folder / "task").iterdir():
        with suppress(OSError):  # it has just ended
            running += seconds(thread)
    return np.array([seconds(folder), seconds(folder) - running])


def cores(video: Path, page: Page | None) -> tuple[float, float]:
    """In all, and in answering requests."""
    seconds = (VideoFile(str(video)).seconds or 0) - 2 * WARM_UP
    command = [*CARDREF, "live", "--camera", str(video), "--mute"]
    with (
        tempfile.TemporaryDirectory() as home,
        subprocess.Popen(
            command,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | {"CARDREF_HOME": home},
        ) as live,
    ):
        address = next(filter(None, (re.search(r"http\S+", line) for line in live.stderr or ())))[0]
        wait = (lambda seconds: page.wait_for_timeout(1000 * seconds)) if page else time.sleep
        if page:
            page.goto(address)
        wait(WARM_UP)
        before = processor_seconds(live.pid)
        wait(seconds)
        whole, answering = processor_seconds(live.pid) - before
        if page:
            page.goto("about:blank")
        live.terminate()
    return whole / seconds, answering / seconds


@click.command(help=__doc__)
@click.argument("video", required=False, type=click.Path(exists=True, path_type=Path))
@click.option("--runs", default=3, show_default=True)
def main(video: Path | None, runs: int) -> None:
    video = video or round_of_spit()
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):
        page = browser.new_page()
        pairs = [(cores(video, None), cores(video, page)) for _ in range(runs)]
    added = [opened / closed - 1 for (closed, _), (opened, _) in pairs]
    for ((closed, _), (opened, answering)), more in zip(pairs, added, strict=True):
        print(
            f"closed {closed:.3f} of a core; open {opened:.3f} ({more:+.1%}), "
            f"of which answering {answering:.3f} ({answering / closed:.1%})"
        )
    print(f"median: {median(added):+.1%}")


if __name__ == "__main__":
    main()
