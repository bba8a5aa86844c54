"""Serves the page: to this computer, and on request to the home network."""

import io
import logging
import re
import socket
import sys
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from ipaddress import IPv4Address
from secrets import token_urlsafe

import ifaddr
import segno
from werkzeug.serving import make_server

from cardref.live.station import Station
from cardref.messages.console import note, note_privately
from cardref.messages.errors import InputError
from cardref.page import computer, decks, events, history, play, setup
from cardref.page.app import make_app
from cardref.page.uploads import Uploads
from cardref.storage.running import announcing, running_page
from cardref.system.traits import this_system

LOOPBACK, EVERYWHERE = "127.0.0.1", "0.0.0.0"
USUAL_PORT = 8752
VIRTUAL_ADAPTER = re.compile(
    r"^(docker|br-|bridge|veth|virbr|vmnet|vbox|utun|tun|tap|wg|zt)"
    r"|virtual|vmware|vpn|wireguard|wintun|zerotier",
    re.IGNORECASE,
)


@contextmanager
def serving(station: Station, *, phone: bool = False, always_opens: bool = False) -> Iterator[str]:
    """Yields the page's address on this computer. A browser opens it, if there is a terminal."""
    logging.getLogger("werkzeug").setLevel(logging.CRITICAL)
    with ExitStack() as stack:
        server = _Server(station, stack)
        here, *elsewhere = server.for_phones() if phone else server.listen([])
        stack.enter_context(announcing(here))
        _invite(here, elsewhere)
        if always_opens or sys.stdout.isatty():
            _open_browser(here)
        yield here


class _Server:
    def __init__(self, station: Station, stack: ExitStack) -> None:
        self._stack, self._lock = stack, threading.Lock()
        self._phone_addresses: list[str] = []
        uploads = stack.enter_context(closing(Uploads()))
        log = stack.enter_context(closing(events.EventLog()))
        station.announcer.listeners.append(log.add)
        self._screens = [
            events.routes(log),
            play.routes(station),
            setup.routes(station),
            history.routes(station, uploads),
            decks.routes(station),
            computer.routes(station, lambda: self.for_phones()[1]),
        ]

    def for_phones(self) -> list[str]:
        """Opens the page to the home network, once."""
        with self._lock:
            if not self._phone_addresses:
                if not (addresses := home_addresses()):
                    raise InputError(
                        "No phone can be let in", "this computer is on no home network"
                    )
                self._phone_addresses = self.listen(addresses)
            return self._phone_addresses

    def listen(self, home: list[str]) -> list[str]:
        """Returns its address here, and at each `home` address. Those need a token."""
        token = token_urlsafe(16) if home else ""
        app = make_app(self._screens, {LOOPBACK, "localhost", *home}, token)
        listener = self._stack.enter_context(_listening(EVERYWHERE if home else LOOPBACK))
        host, port = listener.getsockname()
        server = make_server(host, port, app, threaded=True, fd=listener.fileno())
        threading.Thread(target=server.serve_forever, args=(0.25,), daemon=True).start()
        self._stack.callback(server.shutdown)
        return [f"http://{at}:{port}/{token}{'/' * bool(token)}" for at in (LOOPBACK, *home)]


def home_addresses() -> list[str]:
    """This computer's private addresses, the likeliest first."""
    found = [
        (_is_virtual(adapter.nice_name, ip.nice_name), not ip.ip.startswith("192.168."), ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and _is_home(IPv4Address(ip.ip))
    ]
    return [address for *_, address in sorted(found)]


def _is_virtual(*names: str) -> bool:
    """On Windows an adapter has its maker's description, and its address the familiar name."""
    return any(map(VIRTUAL_ADAPTER.search, names))


def _is_home(address: IPv4Address) -> bool:
    return address.is_private and not address.is_loopback and not address.is_link_local


def _listening(host: str) -> socket.socket:
    try:
        return socket.create_server((host, USUAL_PORT))
    except OSError:
        return socket.create_server((host, 0))


def _invite(here: str, elsewhere: list[str]) -> None:
    note(f"The live page is at {here}")
    if elsewhere:
        code = io.StringIO()
        segno.make(elsewhere[0]).terminal(code, compact=True)
        note_privately(*code.getvalue().splitlines())
        note(f"On a phone, scan that or open {' or '.join(elsewhere)}")


def open_running_page() -> bool:
    """Opens the page of a cardref that is running already. Returns whether there is one."""
    if not (address := running_page()):
        return False
    note(f"cardref is running already. Its page is at {address}")
    if this_system().has_desktop:
        webbrowser.open(address)
    return True


def _open_browser(address: str) -> None:
    if this_system().has_desktop:  # or Python would start a text browser in this terminal
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
