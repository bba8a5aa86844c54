"""Has the built app referee the demo and a dropped video, with no Python on the path.

Run it as `python -m desktop.check [DIST]`. It also prints the app's size.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar
from urllib.request import ProxyHandler, Request, build_opener

import click

from cardref.sources.video import DEMO

T = TypeVar("T")
PROGRAMS = {"darwin": "cardref.app/Contents/MacOS/cardref", "win32": "cardref/cardref.exe"}
PATIENCE_SECONDS = 180
THE_FOUL = "six on a king"


class Page:
    def __init__(self, address: str) -> None:
        self._address, self._opener = address, build_opener(ProxyHandler({}))

    def read(self, route: str, body: bytes | None = None) -> bytes:
        headers = {"Origin": self._address.rstrip("/"), "Content-Type": "application/json"}
        with self._opener.open(Request(self._address + route, body, headers)) as reply:
            return bytes(reply.read())

    def get(self, route: str) -> Any:
        return json.loads(self.read(route))

    def post(self, route: str, **request: object) -> Any:
        return json.loads(self.read(route, json.dumps(request).encode()))


def awaited(what: str, found: Callable[[], T | None]) -> T:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := found()):
        if time.monotonic() > deadline:
            raise click.ClickException(f"Not shown: {what}.")
        time.sleep(0.3)
    print(f"Shown: {what}.")
    return result


def referee_the_demo(page: Page) -> None:
    page.post("setup", camera="demo")
    awaited("the demo's foul", lambda: THE_FOUL in json.dumps(page.get("state")["calls"]))
    page.post("setup", camera="own")


def referee_a_dropped_video(page: Page) -> None:
    video = page.post("videos", name=DEMO.name, size=DEMO.stat().st_size, modified=0)
    page.read(f"videos/{video['number']}", DEMO.read_bytes())
    (game,) = awaited("a dropped video's game", lambda: page.get("videos")["videos"][0]["games"])
    awaited("its foul, in the room", lambda: THE_FOUL in page.read(f"room?game={game}").decode())
    awaited("its report", lambda: THE_FOUL in page.read(f"games/{game}/report").decode())


def change_language_and_say_a_name(page: Page, home: Path) -> None:
    page.post("setup", language="de")
    awaited("the page in German", lambda: "Einrichten" in page.read("").decode())
    page.post("setup", language="en")
    page.post("sound")  # so that there is a voice, though there may be no speaker
    page.post("names", hear="Ann")
    awaited("a name's sound", lambda: any((home / "cache").glob("names-*/*/*.wav")))


@click.command(help=__doc__)
@click.argument("dist", default="dist", type=click.Path(exists=True, path_type=Path))
def main(dist: Path) -> None:
    program = dist.resolve() / PROGRAMS.get(sys.platform, "cardref/cardref")
    with TemporaryDirectory(ignore_cleanup_errors=True) as home:
        kept = {name: value for name, value in os.environ.items() if "PYTHON" not in name}
        environment = kept | {"PATH": home, "CARDREF_HOME": home}
        announcement = Path(home, "locks", "page.txt")
        with subprocess.Popen([program], env=environment, cwd=home) as app:
            try:
                awaited("the page", announcement.exists)
                page = Page(announcement.read_text().split()[-1])
                referee_the_demo(page)
                referee_a_dropped_video(page)
                change_language_and_say_a_name(page, Path(home))
                page.post("computer", quit=True)
                awaited("that Quit stops it", lambda: not announcement.exists())
                app.wait(PATIENCE_SECONDS)
            finally:
                app.kill()
        if " ERROR " in (log := Path(home, "cardref.log").read_text("utf-8")):
            raise click.ClickException(log)
    files = (e for e in (dist / "cardref").rglob("*") if e.is_file() and not e.is_symlink())
    print(f"The app takes {sum(each.stat().st_size for each in files) / 1e6:.0f} MB.")


if __name__ == "__main__":
    main()
