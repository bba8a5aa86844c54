"""A stream's address. Any part of it but the host may be a password, so only that is shown."""

import os
import re
from contextlib import suppress
from urllib.parse import quote, urlsplit

from cardref.errors import printable

_WITHOUT_SCHEME = re.compile(
    r"""[^/\\:]+:(?![/\\]).*@.+                  # ann:secret@host, and not C:\me@home
    | (\d+\.){3}\d+(:\d+)?([/?].*)?              # 192.168.1.20/video
    | [\w.-]{2,}(:\d+([/?].*)?|(/.*)?\?.*=.*)    # host:8080, or host/video?key=secret
    """,
    re.VERBOSE | re.DOTALL,
)
_LOGIN = re.compile(r"(?<=://)([^:/?#]*):(?!\d+(?:[/?]|$))(.*)(?=@)", re.DOTALL)
_URL = re.compile(r"\b\w+://\S+")


def is_address(text: str) -> bool:
    """With or without its scheme. A file that exists is never taken for one."""
    looks_like_one = "://" in text or _WITHOUT_SCHEME.fullmatch(text)
    return bool(looks_like_one) and not os.path.exists(text)  # noqa: PTH110 - takes any text


def as_url(address: str) -> str:
    """With a scheme, and with a password's `#`, `/` and `@` escaped."""
    url = address if "://" in address else f"http://{address}"
    return _LOGIN.sub(lambda login: ":".join(map(_escaped, login.groups())), url, count=1)


def host_of(address: str) -> str | None:
    """With its port. None if it cannot be told from the password."""
    with suppress(ValueError):
        parts = urlsplit(as_url(address))
        is_plain = "@" not in parts.path + parts.query + parts.fragment
        if is_plain and parts.hostname:
            return f"{parts.hostname}:{parts.port}" if parts.port else parts.hostname
    return None


def without_secrets(address: str) -> str:
    return f"the stream at {host}" if (host := host_of(address)) else "a stream"


def scrubbed(text: str, typed: list[str]) -> str:
    """Without the secrets of any address among the words that were `typed`."""
    values = (word.partition("=")[2] if word.startswith("--") else word for word in typed)
    for address in sorted(filter(is_address, values), key=len, reverse=True):
        for spelling in (
            address,
            repr(address)[1:-1],
            printable(address),
            address.replace("//", "/"),
        ):
            text = text.replace(spelling, without_secrets(address))
    return text


def without_urls(text: str) -> str:
    return _URL.sub(lambda url: f"<{host_of(url[0]) or 'an address'}>", text)


def _escaped(text: str) -> str:
    return quote(text, safe="%", errors="surrogateescape")
