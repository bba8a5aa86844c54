"""Serves the live page while a game runs."""

import io
import logging
import os
import socket
import sys
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import IPv4Address
from secrets import token_urlsafe

import ifaddr
import segno
from werkzeug.serving import make_server

from cardref.console import note
from cardref.errors import InputError
from cardref.live_game import LiveGame
from cardref.page.app import make_app

LOOPBACK, EVERYWHERE = "127.0.0.1", "0.0.0.0"
USUAL_PORT = 8752
VIRTUAL_ADAPTERS = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "utun", "vEthernet")


@contextmanager
def serving(live: LiveGame, *, phone: bool = False) -> Iterator[str]:
    """Yields the page's address on this computer."""
    addresses = home_addresses() if phone else []
    if phone and not addresses:
        raise InputError("--phone", "this computer is on no home network")
    token = token_urlsafe(16) if phone else ""
    app = make_app(live, {LOOPBACK, "localhost", *addresses}, token)
    logging.getLogger("werkzeug").setLevel(logging.CRITICAL)
    with _listening(EVERYWHERE if phone else LOOPBACK) as listener:
        host, port = listener.getsockname()
        server = make_server(host, port, app, threaded=True, fd=listener.fileno())
        threading.Thread(target=server.serve_forever, args=(0.25,), daemon=True).start()
        here, *elsewhere = (
            f"http://{at}:{port}/{token}{'/' * phone}" for at in (LOOPBACK, *addresses)
        )
        _invite(here, elsewhere)
        try:
            yield here
        finally:
            server.shutdown()


def home_addresses() -> list[str]:
    """This computer's private addresses, the likeliest first."""
    found = [
        (adapter.nice_name.startswith(VIRTUAL_ADAPTERS), not ip.ip.startswith("192.168."), ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and _is_home(IPv4Address(ip.ip))
    ]
    return [address for *_, address in sorted(found)]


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
        for line in code.getvalue().splitlines():
            note(line)
        note(f"On a phone, scan that or open {' or '.join(elsewhere)}")
    # Without a desktop, Python would start a text browser in this terminal.
    desktop = sys.platform != "linux" or "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ
    if desktop and sys.stdout.isatty():
        threading.Thread(target=webbrowser.open, args=(here,), daemon=True).start()
