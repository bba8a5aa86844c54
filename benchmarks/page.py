"""What the open page adds to `live`: `python -m benchmarks.page [VIDEO]`. Linux only.

The real command runs twice on a file, and Chromium has the Play screen of one of the two. They run
side by side, since a virtual machine's speed drifts by a tenth from one minute to the next. The
figure is each one's processor time after start-up. The browser's own is not counted.
"""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from playwright.sync_api import Page, sync_playwright

from benchmarks.films import round_of_spit
from benchmarks.running import CARDREF
from cardref.sources.video import VideoFile

WARM_UP = 4.0


def processor_seconds(process: int) -> float:
    fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


@contextmanager
def live(video: Path) -> Iterator[subprocess.Popen[str]]:
    with (
        tempfile.TemporaryDirectory() as home,
        subprocess.Popen(
            [*CARDREF, "live", "--camera", str(video), "--mute"],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | {"CARDREF_HOME": home},
        ) as process,
    ):
        yield process
        process.terminate()


def cores(video: Path, page: Page) -> list[float]:
    """With the page closed, and open."""
    seconds = (VideoFile(str(video)).seconds or 0) - 2 * WARM_UP
    with live(video) as closed, live(video) as opened:
        addresses = (re.search(r"http\S+", line) for line in opened.stderr or ())
        page.goto(next(filter(None, addresses))[0])
        page.wait_for_timeout(1000 * WARM_UP)
        before = {each.pid: processor_seconds(each.pid) for each in (closed, opened)}
        page.wait_for_timeout(1000 * seconds)
        used = [(processor_seconds(pid) - start) / seconds for pid, start in before.items()]
        page.goto("about:blank")
    return used


@click.command(help=__doc__)
@click.argument("video", required=False, type=click.Path(exists=True, path_type=Path))
@click.option("--runs", default=3, show_default=True)
def main(video: Path | None, runs: int) -> None:
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):
        page = browser.new_page()
        for _ in range(runs):
            closed, opened = cores(video or round_of_spit(), page)
            print(f"closed {closed:.3f} of a core, open {opened:.3f}: {opened / closed - 1:+.1%}")


if __name__ == "__main__":
    main()
