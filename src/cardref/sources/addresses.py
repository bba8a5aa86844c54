"""A stream's address. Any part of it but the host may be a password, so only that is shown."""

import os
import re
from contextlib import suppress
from urllib.parse import quote, urlsplit

from cardref.messages.errors import printable

_HOST = r"(?:(?:\d+\.){3}\d+|\[[\da-f:]+\]|(?=[\w.-]*[a-z])[\w.-]{2,})"
_WITHOUT_SCHEME = re.compile(
    rf"""[^/\\:]{{2,}}:.*@.+            # ann:secret@host, and not C:\me@home
    | [^/\\]+@{_HOST}(:\d+)?/.*         # token@host/video
    | {_HOST}:\d+([/?].*)?              # host:8080/video
    | {_HOST}[/?].*=.*                  # host/video?key=secret
    | (\d+\.){{3}}\d+([/?].*)?          # 192.168.1.20/video
    | (localhost|[\w-]+\.(local|lan))[/?].*
    """,
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_STREAM_SCHEME = re.compile(r"(https?|rtsps?|rtmps?)([:;]/*|//+)", re.IGNORECASE)
_PLAIN_HOST = re.compile(r"([\w-]+(\.[\w-]+)+|localhost|\[[\da-fA-F:]+\])(:\d+)?([/?]|$)")
_HOST_AND_PORT = re.compile(r"[\w-]+(:\d+)?([/?]|$)")
_URL = re.compile(r"\b\w+://\S+")


def is_address(text: str) -> bool:
    """With or without its scheme. A file, or a name in a folder that exists, is never one."""
    if "://" in text:
        return True
    scheme, rest = _split(text)
    first = re.split(r"[/\\]", text)[0]
    is_on_disk = any(map(os.path.exists, (first, text)))
    return bool(scheme or _WITHOUT_SCHEME.fullmatch(rest)) and not is_on_disk


def as_url(address: str) -> str:
    """With a scheme, and with the `#`, `/` and `@` of a login escaped."""
    scheme, rest = _split(address)
    end = _end_of_login(rest) or 0
    return f"{scheme or 'http'}://{quote(rest[:end], safe='%:', errors='replace')}{rest[end:]}"


def host_of(address: str) -> str | None:
    """With its port. None if it cannot be told from the password."""
    with suppress(ValueError):
        parts = urlsplit(as_url(address))
        if parts.hostname and "@" not in parts.path + parts.query + parts.fragment:
            return parts.netloc.rpartition("@")[2] if parts.port else parts.hostname
    return None


def without_secrets(address: str) -> str:
    return f"the stream at {host}" if (host := host_of(address)) else "a stream"


def scrubbed(text: str, typed: list[str]) -> str:
    """Without the secrets of any address among the words that were `typed`."""
    values = (word.partition("=")[2] if word.startswith("--") else word for word in typed)
    shown = {
        spelling: without_secrets(address)
        for address in filter(is_address, values)
        if address != host_of(address)
        for spelling in (
            address,
            repr(address)[1:-1],
            printable(address),
            address.replace("//", "/"),
        )
    }
    longest_first = "|".join(map(re.escape, sorted(shown, key=len, reverse=True)))
    return re.sub(longest_first, lambda found: shown[found[0]], text) if shown else text


def without_urls(text: str) -> str:
    return _URL.sub(lambda url: f"<{host_of(url[0]) or 'an address'}>", text)


def _split(address: str) -> tuple[str, str]:
    """Its scheme, if it has one, and the rest, without the slips of pasting and typing."""
    address = address.strip().removeprefix("//")
    if start := _STREAM_SCHEME.match(address):
        return start[1].lower(), address[start.end() :]
    scheme, sign, rest = address.partition("://")
    return (scheme.lower(), rest) if sign else ("", address)


def _end_of_login(rest: str) -> int | None:
    """Where the `@` before the host is. A password or a query may have others."""
    if _PLAIN_HOST.match(rest):
        return None
    query = re.search(r"\?\w+=", rest)
    signs = [sign.start() for sign in re.finditer("@", rest[: query.start() if query else None])]
    plain = next((at for at in signs if _PLAIN_HOST.match(rest, at + 1)), None)
    if plain is not None or not signs:
        return plain
    return None if _HOST_AND_PORT.match(rest) else signs[-1]
