"""Serves the page: to this computer, and on request to the home network."""

import io
import logging
import re
import sys
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import closing, contextmanager
from ipaddress import IPv4Address
from secrets import token_urlsafe

import ifaddr
import segno
from cheroot import wsgi

from cardref.catalogue import tr
from cardref.console import note, note_privately
from cardref.errors import InputError
from cardref.live.app import App
from cardref.storage.locks import announcing, running_page
from cardref.system import this_system
from cardref.web import computer, decks, history, play, room, setup, stream
from cardref.web.site import make_site
from cardref.web.uploads import Uploads

LOOPBACK, EVERYWHERE = "127.0.0.1", "0.0.0.0"
USUAL_PORT = 8752
THREADS, TIME_OUT = 32, 20
"""Each page that is open holds a few, and a client may be silent for so many seconds."""
VIRTUAL_ADAPTER = re.compile(
    r"^(docker|br-|bridge|veth|virbr|vmnet|vbox|utun|tun|tap|wg|zt)"
    r"|virtual|vmware|vpn|wireguard|wintun|zerotier",
    re.IGNORECASE,
)


@contextmanager
def serving(app: App, *, phone: bool = False, always_opens: bool = False) -> Iterator[str]:
    """Yields the page's address on this computer. A browser opens it, if there is a terminal."""
    with closing(_Site(app)) as site:
        here, *elsewhere = site.for_phones() if phone else site.listen([])
        with announcing(here):
            _invite(here, elsewhere)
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


class _Server(wsgi.Server):
    keep_alive_conn_limit = 0  # to keep one, cheroot reads a refused upload into memory

    def error_log(self, msg: str = "", level: int = logging.INFO, traceback: bool = False) -> None:
        """Flask logs the routes' faults. What is left is a client's, such as going away."""
        logging.getLogger(__name__).debug(msg, exc_info=traceback and level > logging.INFO)


class _Site:
    def __init__(self, app: App) -> None:
        self._lock, self._uploads, self._log = threading.Lock(), Uploads(), stream.EventLog()
        self._phone_addresses: list[str] = []
        self._servers: list[_Server] = []
        app.announcer.listeners.append(self._log.add)
        self._screens = [
            stream.routes(self._log),
            *(screen.routes(app) for screen in (play, setup, decks)),
            *(screen.routes(app, self._uploads) for screen in (history, room)),
            computer.routes(app, lambda: self.for_phones()[1]),
        ]

    def for_phones(self) -> list[str]:
        """Opens the page to the home network, once."""
        with self._lock:
            if not self._phone_addresses:
                if not (addresses := home_addresses()):
                    raise InputError(tr("network.no_phone"), tr("network.none"))
                self._phone_addresses = self.listen(addresses)
            return self._phone_addresses

    def listen(self, home: list[str]) -> list[str]:
        """Returns its address here, and at each `home` address. Those need a token."""
        token, host = (token_urlsafe(16), EVERYWHERE) if home else ("", LOOPBACK)
        site = make_site(self._screens, {LOOPBACK, "localhost", *home}, token)
        server = _Server((host, USUAL_PORT), site, THREADS, timeout=TIME_OUT, shutdown_timeout=1)
        server.request_queue_size = THREADS
        try:
            server.prepare()
        except OSError:
            server.bind_addr = host, 0
            server.prepare()
        self._servers.append(server)
        threading.Thread(target=server.serve, daemon=True).start()
        port = server.bind_addr[1]
        return [f"http://{at}:{port}/{token}{'/' * bool(token)}" for at in (LOOPBACK, *home)]

    def close(self) -> None:
        self._log.close()
        for server in self._servers:
            server.stop()
        self._uploads.close()


def home_addresses() -> list[str]:
    """This computer's private addresses, the likeliest first."""
    found = []
    for adapter in ifaddr.get_adapters():
        for ip in adapter.ips:
            # On Windows an adapter has its maker's description, and its address the familiar name.
            is_virtual = any(map(VIRTUAL_ADAPTER.search, (adapter.nice_name, ip.nice_name)))
            if isinstance(ip.ip, str) and _is_home(IPv4Address(ip.ip)):
                found.append((is_virtual, not ip.ip.startswith("192.168."), ip.ip))
    return [address for *_, address in sorted(found)]


def _is_home(address: IPv4Address) -> bool:
    return address.is_private and not address.is_loopback and not address.is_link_local


def _invite(here: str, elsewhere: list[str]) -> None:
    note(tr("terminal.page_at", address=here))
    if elsewhere:
        segno.make(elsewhere[0]).terminal(code := io.StringIO(), compact=True)
        note_privately(*code.getvalue().splitlines())
        note(tr("terminal.on_a_phone", addresses=tr("list.or").join(elsewhere)))
