"""A browser, with everything that a page complains of or asks for noted."""

import re
import shutil
import threading
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from benchmarks.filming import CHROMIUM
from cardref.web import camera, decks, history, names, play, room, setup, videos
from cardref.web.site import make_site
from cardref.web.uploads import Uploads
from tests.support.watching import read_until, running

HERE = "127.0.0.1:8752"
expect.set_options(timeout=30_000)
needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
needs_firefox = pytest.mark.skipif(not FIREFOX, reason="Firefox is not installed")
LAUNCHES = {
    "chromium": {"executable_path": CHROMIUM},
    "firefox": {"executable_path": FIREFOX, "channel": "moz-firefox"},
}
BROWSERS = [
    pytest.param("chromium", marks=needs_chromium),
    pytest.param("firefox", marks=needs_firefox),
]


@contextmanager
def opened(address, width=1280, browser="chromium", flags=(), **looks):
    with (
        TemporaryDirectory() as downloads,
        sync_playwright() as playwright,
        getattr(playwright, browser).launch(
            args=flags, downloads_path=downloads, **LAUNCHES[browser]
        ) as launched,
    ):
        page = launched.new_context(viewport={"width": width, "height": 800}, **looks).new_page()
        page.errors, page.requested, page.downloads = [], [], Path(downloads)
        page.on("console", lambda message: page.errors.append(message.text))
        page.on("pageerror", lambda error: page.errors.append(error.message))
        page.on("request", lambda request: page.requested.append(request.url))
        page.goto(address)
        yield page


@contextmanager
def driven(*arguments, width=1280, browser="chromium", flags=(), among=(), **looks):
    """The real command, and its page. The browser starts first, so that it misses nothing."""
    with (
        opened("about:blank", width, browser, flags, **looks) as page,
        running(*arguments, "--mute", among=among) as process,
    ):
        page.address = re.search(r"http\S+", read_until(process, "The live page is at"))[0]
        threading.Thread(target=process.stdout.readlines, daemon=True).start()
        page.process = process
        page.goto(page.address)
        yield page
        assert all(
            url.removeprefix("blob:").startswith(page.address[:-1]) for url in page.requested
        )


def wait_until(page, seconds):
    """By the referee's clock."""
    while page.request.get(f"{page.address}state").json()["now"] < seconds:
        page.wait_for_timeout(50)


def plays(video):
    """Waits until a video element has played some of its frames."""
    video.evaluate("video => video.play()")
    expect(video).not_to_have_js_property("currentTime", 0)
    return video.evaluate("video => video.videoWidth > 0 && !video.error")


def accessibility_faults(page):
    found = Axe().run(page).response["violations"]
    return [(fault["id"], [node["target"] for node in fault["nodes"]]) for fault in found]


def client_of(app, token=""):
    """The routes, with no server."""
    uploads = Uploads()
    screens = (
        *(each.routes(app) for each in (play, setup, names, camera, decks, history)),
        *(each.routes(app, uploads) for each in (videos, room)),
    )
    site = make_site(screens, {"127.0.0.1"}, token)
    site.config["SERVER_NAME"] = HERE
    return site.test_client()


def control(client, path="/control", **request):
    return client.post(path, json=request, headers={"Origin": f"http://{HERE}"})
