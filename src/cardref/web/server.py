"""Serves the page: to this computer, and on request to the home network."""

import io
import sys
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

import segno
from flask import Blueprint

from cardref.catalogue import tr
from cardref.console import note, note_privately
from cardref.live.app import App
from cardref.sources.cameras import PHONE
from cardref.storage.locks import announcing, running_page
from cardref.system import IS_AN_APP, this_system
from cardref.web import camera, computer, decks, history, names, play, room, setup, stream, videos
from cardref.web.idling import stopping_when_idle
from cardref.web.listening import Listener
from cardref.web.phones import Phones
from cardref.web.site import make_site
from cardref.web.uploads import Uploads

LOOPBACK, USUAL_PORT = "127.0.0.1", 8752


@contextmanager
def serving(app: App, *, phone: bool = False, always_opens: bool = False) -> Iterator[str]:
    """Yields the page's address on this computer. A browser opens it, if there is a terminal."""
    with ExitStack() as stack:
        uploads, log = stack.enter_context(closing(Uploads())), stream.EventLog()
        screens: list[Blueprint] = [
            stream.routes(log),
            *(screen.routes(app) for screen in (play, setup, names, camera, decks, history)),
            *(screen.routes(app, uploads) for screen in (videos, room)),
        ]
        phones = stack.enter_context(closing(Phones(screens)))
        screens.append(computer.routes(app, phones.admit))
        if IS_AN_APP:
            screens.append(stack.enter_context(stopping_when_idle(app, uploads)))
        app.announcer.listeners.append(log.add)
        listener = Listener(make_site(screens, {LOOPBACK, "localhost"}), LOOPBACK, USUAL_PORT)
        stack.callback(listener.stop)
        stack.callback(log.close)  # first, since its readers hold the listeners' threads
        here, for_phones = f"http://{LOOPBACK}:{listener.port}/", phones.admit() if phone else []
        stack.enter_context(announcing(here))
        _invite(here, [f"{at}#camera" if app.cameras.name == PHONE else at for at in for_phones])
        if (always_opens or sys.stdout.isatty()) and this_system().has_desktop:
            threading.Thread(target=webbrowser.open, args=(here,), daemon=True).start()
        yield here


def open_running_page() -> bool:
    """Opens the page of a cardref that is running already. Returns whether there is one."""
    if address := running_page():
        note(tr("terminal.running", address=address))
        if this_system().has_desktop:  # or Python would start a text browser in this terminal
            webbrowser.open(address)
    return bool(address)


def _invite(here: str, for_phones: list[str]) -> None:
    """The phones' address stays out of the log, since it holds the token."""
    note(tr("terminal.page_at", address=here))
    if for_phones:
        segno.make(for_phones[0]).terminal(code := io.StringIO(), compact=True)
        addresses = tr("list.or").join(for_phones)
        note_privately(
            *code.getvalue().splitlines(), tr("terminal.on_a_phone", addresses=addresses)
        )
